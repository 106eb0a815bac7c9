//! `--expect`: compares outputs with values, and says where they differ.

use crate::text::Digits;
use crate::value::describe_shape;
use crate::{Error, ErrorKind, Number, Result, Tensor};

/// How far an element may be from the expected one. As in `numpy.isclose`, the two add up.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Tolerance {
    /// The error that --expect allows, relative to the expected value [default: 0]
    #[arg(long, value_name = "ERROR", requires = "expect")]
    rtol: Option<f64>,

    /// The absolute error that --expect allows [default: 0]
    #[arg(long, value_name = "ERROR", requires = "expect")]
    atol: Option<f64>,
}

impl Tolerance {
    /// Fails at the first output that is not as expected.
    pub fn check(&self, outputs: &[&Tensor], expected: &[Tensor]) -> Result<()> {
        (1..).zip(outputs.iter().zip(expected)).try_for_each(|(position, (output, expected))| {
            let fail =
                |difference| Err(Error::new(ErrorKind::Check, format!("output {position} {difference}")));
            self.difference(output, expected).map_or(Ok(()), fail)
        })
    }

    fn difference(&self, output: &Tensor, expected: &Tensor) -> Option<String> {
        if output.shape() != expected.shape() {
            let (found, wanted) = (describe_shape(output.shape()), describe_shape(expected.shape()));
            return Some(format!("differs in shape: expected {wanted}, got {found}"));
        }
        let pairs = output.view().numbers().zip(expected.view().numbers()).enumerate();
        let mut misses = pairs.filter(|&(_, (found, wanted))| !self.accepts(found, wanted));
        let (first, (found, wanted)) = misses.next()?;
        let (found, wanted) = (Digits(output.dtype(), found), Digits(output.dtype(), wanted));
        if output.shape().is_empty() {
            return Some(format!("differs: expected {wanted}, got {found}"));
        }
        let (index, count, total) =
            (index_of(first, output.shape()), 1 + misses.count(), output.view().len());
        Some(format!(
            "differs at {index:?}: expected {wanted}, got {found} ({count} of {total} elements differ)"
        ))
    }

    /// A NaN is as expected where one is expected.
    fn accepts(&self, found: Number, wanted: Number) -> bool {
        let allowed = |wanted: f64| self.atol.unwrap_or(0.0) + self.rtol.unwrap_or(0.0) * wanted.abs();
        let is_near = |found: f64, wanted: f64| {
            let within = wanted.is_finite() && (found - wanted).abs() <= allowed(wanted);
            found == wanted || (found.is_nan() && wanted.is_nan()) || within
        };
        match (found, wanted) {
            (Number::Integer(found), Number::Integer(wanted)) => {
                found.abs_diff(wanted) as f64 <= allowed(wanted as f64)
            }
            _ => is_near(found.parts().0, wanted.parts().0) && is_near(found.parts().1, wanted.parts().1),
        }
    }
}

/// The index of the element at a position in row-major order.
fn index_of(position: usize, shape: &[usize]) -> Vec<usize> {
    (0..shape.len())
        .map(|axis| position / shape[axis + 1..].iter().product::<usize>() % shape[axis])
        .collect()
}

//! Numbers known at compile time, which have no type until they meet a tensor.

use std::ops::Neg;

/// One number, as each kind of element would hold it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Number {
    pub double: f64,
    /// A literal's digits are rounded straight to `f32`: going through `f64` would round twice.
    pub single: f32,
    /// Exact even past 2^53.
    pub whole: Option<i128>,
}

impl Number {
    /// Reads a number token.
    pub fn parse(text: &str) -> Self {
        let rounded = Self::from(text.parse().unwrap_or(f64::NAN));
        Self {
            single: text.parse().unwrap_or(f32::NAN),
            whole: text.parse().ok().or(rounded.whole),
            ..rounded
        }
    }

    /// The result of an `mg` op on numbers, if it is exactly what the op would give at run time.
    pub fn fold(op: &str, operands: &[Self]) -> Option<Self> {
        let wholes = |x: Self, y: Self, exact: fn(i128, i128) -> Option<i128>| exact(x.whole?, y.whole?);
        let (double, whole) = match (op, operands) {
            ("mg.neg", &[x]) => return Some(-x),
            ("mg.sqrt", &[x]) => (x.double.sqrt(), None),
            ("mg.add", &[x, y]) => (x.double + y.double, wholes(x, y, i128::checked_add)),
            ("mg.sub", &[x, y]) => (x.double - y.double, wholes(x, y, i128::checked_sub)),
            ("mg.mul", &[x, y]) => (x.double * y.double, wholes(x, y, i128::checked_mul)),
            ("mg.div", &[x, y]) => (x.double / y.double, None),
            ("mg.pow", &[x, y]) => {
                let power = wholes(x, y, |x, y| x.checked_pow(y.try_into().ok()?))?;
                (power != 0 && power as f64 as i128 == power).then_some((power as f64, None))?
            }
            _ => return None,
        };
        let rounded = Self::from(double);
        Some(Self { whole: whole.or(rounded.whole), ..rounded })
    }
}

impl From<f64> for Number {
    fn from(double: f64) -> Self {
        let is_whole = double.fract() == 0.0 && double.abs() < i128::MAX as f64;
        Self { double, single: double as f32, whole: is_whole.then_some(double as i128) }
    }
}

impl Neg for Number {
    type Output = Self;

    fn neg(self) -> Self {
        Self { double: -self.double, single: -self.single, whole: self.whole.map(i128::saturating_neg) }
    }
}

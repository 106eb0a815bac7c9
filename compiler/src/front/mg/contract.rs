//! Builds a tensor contraction from the dialect's ops.

use itertools::Itertools;
use mgcc_dialect::shape::{self, Shape, Size};

use super::elementwise::{self, Truth, from_end, matmul, reduce};
use super::term::{Tensor, Term};
use super::views::{permute, reshape};
use super::{Outcome, invalid, op_info};
use crate::ir::Builder;

/// Sums products over the paired axes, and leaves `lhs`'s free axes, then `rhs`'s.
pub(super) fn contract<'c>(
    b: &Builder<'c>,
    (lhs, lhs_axes): (Tensor<'c>, &[i64]),
    (rhs, rhs_axes): (Tensor<'c>, &[i64]),
) -> Outcome<Tensor<'c>> {
    let (mut lhs, mut rhs) = (Side::new(lhs, lhs_axes)?, Side::new(rhs, rhs_axes)?);
    let paired = pair(b, &mut lhs, &mut rhs)?;
    let (lhs_free, rhs_free) = (lhs.sizes(&lhs.free), rhs.sizes(&rhs.free));
    let mut result = [&lhs_free[..], &rhs_free].concat();
    if result.is_empty() {
        result = vec![Some(1); 2];
    }
    let left = permute(b, lhs.tensor, &[&lhs.free[..], &lhs.paired].concat())?;

    // One matrix product does it, if each reshape can be written and merging hides no `?` from its check.
    let (m, k, n) = (merged(&lhs_free)?, merged(&paired)?, merged(&rhs_free)?);
    let right_shape = [&paired[..], &rhs_free].concat();
    let reshapes = [(&left.shape()[..], &[m, k][..]), (&right_shape, &[k, n]), (&[m, n], &result)];
    if (paired.len() == 1 || (paired.len() > 1 && k.is_some()))
        && reshapes.iter().all(|(from, to)| shape::reshape(from, to).is_ok())
    {
        let right = permute(b, rhs.tensor, &[&rhs.paired[..], &rhs.free].concat())?;
        return reshape(b, matmul(b, reshape(b, left, &[m, k])?, reshape(b, right, &[k, n])?)?, &result);
    }

    // Otherwise multiply with broadcasting, and sum.
    let left = reshape(b, left, &[&lhs_free[..], &vec![Some(1); rhs_free.len()], &paired].concat())?;
    let right = permute(b, rhs.tensor, &[&rhs.free[..], &rhs.paired].concat())?;
    let factors = [left, right].map(Term::Tensor);
    let product = elementwise::apply(b, op_info("mg.mul"), &factors, Truth::Numeric)?.tensor(b)?;
    let sum = (1..=paired.len() as i64).try_fold(product, |x, axis| reduce(b, x, "sum", Some(-axis)))?;
    reshape(b, sum, &result)
}

/// One operand, and its two groups of axes.
struct Side<'c> {
    tensor: Tensor<'c>,
    free: Vec<i64>,
    paired: Vec<i64>,
}

impl<'c> Side<'c> {
    fn new(tensor: Tensor<'c>, axes: &[i64]) -> Outcome<Self> {
        let all = 0..tensor.shape().len() as i64;
        let paired = axes.iter().map(|&axis| from_end(axis, tensor)).collect_vec();
        if !paired.iter().all(|axis| all.contains(axis)) || !paired.iter().all_unique() {
            let (axes, tensor) = (axes.iter().join(", "), Term::Tensor(tensor));
            return Err(invalid(format!("({axes}) are not distinct axes of {tensor}")));
        }
        Ok(Self { tensor, free: all.filter(|axis| !paired.contains(axis)).collect(), paired })
    }

    fn sizes(&self, axes: &[i64]) -> Shape {
        let shape = self.tensor.shape();
        axes.iter().map(|&axis| shape[axis as usize]).collect()
    }
}

/// The paired sizes. A `?` whose partner is static is made static, so that it is checked and nothing repeats.
fn pair<'c>(b: &Builder<'c>, lhs: &mut Side<'c>, rhs: &mut Side<'c>) -> Outcome<Shape> {
    let (left, right) = (lhs.sizes(&lhs.paired), rhs.sizes(&rhs.paired));
    if !shape::compatible(&left, &right) {
        let [lhs, rhs, left, right] =
            [lhs.tensor.shape(), rhs.tensor.shape(), left, right].map(|it| shape::show(&it));
        let message =
            format!("cannot contract shapes {lhs} and {rhs}: the paired sizes are {left} and {right}");
        return Err(invalid(message));
    }
    let paired: Shape = left.iter().zip(right).map(|(left, right)| left.or(right)).collect();
    for side in [lhs, rhs] {
        let mut shape = side.tensor.shape();
        for (&axis, &size) in side.paired.iter().zip(&paired) {
            shape[axis as usize] = size;
        }
        if shape != side.tensor.shape() {
            side.tensor = Tensor::build(side.tensor.op(b, "mg.cast"), &shape, side.tensor.element())?;
        }
    }
    Ok(paired)
}

/// The size of several axes as one.
fn merged(sizes: &[Size]) -> Outcome<Size> {
    Ok(if sizes.contains(&None) { None } else { Some(shape::static_count(sizes)?) })
}

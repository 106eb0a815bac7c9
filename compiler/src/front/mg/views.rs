//! Builds the ops that rearrange one tensor's elements.

use mgcc_dialect::shape::{self, Shape, Size};

use super::term::{Tensor, Term};
use super::tree::Subscript;
use super::{Outcome, invalid};
use crate::ir::Builder;

pub(super) fn transpose<'c>(b: &Builder<'c>, x: Tensor<'c>) -> Outcome<Tensor<'c>> {
    let shape = shape::transpose(&x.shape())?;
    Tensor::build(x.op(b, "mg.transpose"), &shape, x.element())
}

pub(super) fn permute<'c>(b: &Builder<'c>, x: Tensor<'c>, axes: &[i64]) -> Outcome<Tensor<'c>> {
    let shape = shape::permute(&x.shape(), axes)?;
    if axes.is_sorted() {
        return Ok(x);
    }
    Tensor::build(x.op(b, "mg.permute").attr("permutation", axes), &shape, x.element())
}

pub(super) fn reshape<'c>(b: &Builder<'c>, x: Tensor<'c>, sizes: &[Size]) -> Outcome<Tensor<'c>> {
    let shape = shape::reshape(&x.shape(), sizes)?;
    if shape == x.shape() {
        return Ok(x);
    }
    Tensor::build(x.op(b, "mg.reshape"), &shape, x.element())
}

/// `x[subscripts]`, where `bounds` are the numbers written in them. A single index drops its axis.
pub(super) fn index<'c>(
    b: &Builder<'c>,
    x: Tensor<'c>,
    subscripts: &[Subscript],
    bounds: &[Term<'c>],
) -> Outcome<Tensor<'c>> {
    let input = x.shape();
    if subscripts.len() > input.len() {
        let (count, x) = (subscripts.len(), Term::Tensor(x));
        return Err(invalid(format!("there are {count} subscripts, but {x} has rank {}", input.len())));
    }
    let mut bounds = bounds.iter().map(|bound| bound.integer("a subscript"));
    let subscript = |axis| subscripts.get(axis).copied().unwrap_or(Subscript::Range([false; 3]));
    let (mut starts, mut stops, mut steps) = (Vec::new(), Vec::new(), Vec::new());
    for (axis, size) in input.iter().enumerate() {
        let mut take = |written: bool| written.then(|| bounds.next()).flatten().transpose();
        let (start, stop, step) = match subscript(axis) {
            Subscript::Range([start, stop, step]) => (take(start)?, take(stop)?, take(step)?.unwrap_or(1)),
            Subscript::Point => {
                let index = take(true)?.unwrap_or_default();
                if let Some(size) = size.filter(|size| !(-size..*size).contains(&index)) {
                    return Err(invalid(format!(
                        "index {index} is out of range for axis {axis}, of size {size}"
                    )));
                }
                (Some(index), (index != -1).then_some(index.saturating_add(1)), 1)
            }
        };
        starts.push(start.unwrap_or(if step > 0 { 0 } else { i64::MAX }));
        stops.push(stop.unwrap_or(if step > 0 { i64::MAX } else { i64::MIN }));
        steps.push(step);
    }

    // Declaring a single index's axis as 1 has the index checked at run time, where the size is `?`.
    let is_point = |axis| matches!(subscript(axis), Subscript::Point);
    let sizes = shape::slice(&input, &starts, &stops, &steps)?.into_iter().enumerate();
    let sliced: Shape =
        sizes.clone().map(|(axis, size)| if is_point(axis) { Some(1) } else { size }).collect();
    let kept: Shape = sizes.filter(|&(axis, _)| !is_point(axis)).map(|(_, size)| size).collect();
    let op = x.op(b, "mg.slice").attr("start", &starts[..]).attr("stop", &stops[..]).attr("step", &steps[..]);
    reshape(b, Tensor::build(op, &sliced, x.element())?, &kept)
}

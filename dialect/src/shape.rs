//! The shape rules, as plain functions that the verifier, the `.mg` language and the lowering share.
//!
//! A rule refuses only what the static sizes show to be wrong. The rest is checked at run time.

use itertools::{EitherOrBoth, Itertools};

use crate::{Invalid, require};

/// The size of an axis, or `None` for `?`.
pub type Size = Option<i64>;
pub type Shape = Vec<Size>;

type Result<T> = std::result::Result<T, Invalid>;

/// A shape as messages show it: `2x?x3`, or `[]` for rank 0.
pub fn show(shape: &[Size]) -> String {
    match shape {
        [] => "[]".into(),
        _ => shape.iter().map(|size| size.map_or("?".into(), |size| size.to_string())).join("x"),
    }
}

/// Whether the two shapes can be the same at run time.
pub fn compatible(lhs: &[Size], rhs: &[Size]) -> bool {
    lhs.len() == rhs.len() && lhs.iter().zip(rhs).all(|(&lhs, &rhs)| can_equal(lhs, rhs))
}

fn can_equal(lhs: Size, rhs: Size) -> bool {
    lhs.is_none() || rhs.is_none() || lhs == rhs
}

/// The product of the static sizes.
pub fn static_count(shape: &[Size]) -> Result<i64> {
    if shape.contains(&Some(0)) {
        return Ok(0);
    }
    let count = shape.iter().flatten().try_fold(1_i64, |count, &size| count.checked_mul(size));
    count.ok_or_else(|| Invalid(format!("the number of elements of shape {} overflows 64 bits", show(shape))))
}

/// The shape of an elementwise op's result. Axes line up from the last; a missing axis or a static 1 repeats.
pub fn broadcast(lhs: &[Size], rhs: &[Size]) -> Result<Shape> {
    let mut shape = Shape::new();
    for pair in lhs.iter().rev().copied().zip_longest(rhs.iter().rev().copied()) {
        shape.push(match pair {
            EitherOrBoth::Left(size) | EitherOrBoth::Right(size) => size,
            EitherOrBoth::Both(Some(1), size) | EitherOrBoth::Both(size, Some(1)) => size,
            EitherOrBoth::Both(Some(left), Some(right)) if left != right => {
                let (lhs, rhs) = (show(lhs), show(rhs));
                let message =
                    format!("shapes {lhs} and {rhs} do not broadcast: sizes {left} and {right} differ");
                return Err(Invalid(message));
            }
            EitherOrBoth::Both(left, right) => left.or(right),
        });
    }
    shape.reverse();
    Ok(shape)
}

/// [`broadcast`] for any number of operands.
pub fn broadcast_all<'a>(shapes: impl IntoIterator<Item = &'a [Size]>) -> Result<Shape> {
    shapes.into_iter().try_fold(Shape::new(), |all, shape| broadcast(&all, shape))
}

/// Checks that `mg.broadcast` can take `input` to `result`.
pub fn broadcast_to(input: &[Size], result: &[Size]) -> Result<()> {
    let fits = |pair| match pair {
        EitherOrBoth::Right(&to) | EitherOrBoth::Both(&Some(1), &to) => Size::is_some(&to),
        EitherOrBoth::Both(&from, &to) => can_equal(from, to),
        EitherOrBoth::Left(_) => false,
    };
    require!(
        input.iter().rev().zip_longest(result.iter().rev()).all(fits),
        "shape {} does not broadcast to {}: only a static size 1 repeats, and only to a static size",
        show(input),
        show(result)
    );
    Ok(())
}

pub fn transpose(input: &[Size]) -> Result<Shape> {
    require!(
        input.len() == 2,
        "transpose takes a matrix, but shape {} has rank {}",
        show(input),
        input.len()
    );
    Ok(vec![input[1], input[0]])
}

/// Result axis `i` is input axis `permutation[i]`.
pub fn permute(input: &[Size], permutation: &[i64]) -> Result<Shape> {
    require!(
        permutation.iter().copied().sorted().eq(0..input.len() as i64),
        "{permutation:?} is not a permutation of the {} axes of shape {}",
        input.len(),
        show(input)
    );
    Ok(permutation.iter().map(|&axis| input[axis as usize]).collect())
}

/// Whether a reshape only adds or drops static 1s, so that the other axes map in order.
pub fn only_changes_ones(input: &[Size], result: &[Size]) -> bool {
    let kept = |size: &&Size| **size != Some(1);
    input.iter().filter(kept).eq(result.iter().filter(kept))
}

/// Checks a reshape, and returns `result` with its `?` filled in if `input` is static.
pub fn reshape(input: &[Size], result: &[Size]) -> Result<Shape> {
    if only_changes_ones(input, result) {
        return Ok(result.to_vec());
    }
    let refuse =
        |why: String| Err(Invalid(format!("cannot reshape {} to {}: {why}", show(input), show(result))));
    let (have, want) = (static_count(input)?, static_count(result)?);
    let input_known = have == 0 || !input.contains(&None);
    match result.iter().filter(|size| size.is_none()).count() {
        0 if input_known && have != want => refuse(format!("{have} elements are not {want}")),
        0 if !input_known && want % have != 0 => {
            refuse(format!("{want} elements are not a multiple of {have}"))
        }
        0 => Ok(result.to_vec()),
        1 if want == 0 => refuse("beside a size 0, the `?` could be anything".into()),
        1 if !input_known => Ok(result.to_vec()),
        1 if have % want != 0 => refuse(format!("{have} elements are not a multiple of {want}")),
        1 => Ok(result.iter().map(|size| size.or(Some(have / want))).collect()),
        _ => refuse("the result may have only one `?`, unless only static 1s are added or dropped".into()),
    }
}

/// The first index and the length of Python's `start:stop:step` on an axis of `size`. `step` is not 0.
pub fn slice_axis(size: i64, start: i64, stop: i64, step: i64) -> (i64, i64) {
    let (low, high) = if step > 0 { (0, size) } else { (-1, size - 1) };
    let index = |bound: i64| if bound < 0 { bound + size } else { bound }.clamp(low, high);
    let distance = (index(stop) - index(start)) * step.signum();
    (index(start), distance.max(0).unsigned_abs().div_ceil(step.unsigned_abs()) as i64)
}

/// Each of `start`, `stop` and `step` has one entry an axis.
pub fn slice(input: &[Size], start: &[i64], stop: &[i64], step: &[i64]) -> Result<Shape> {
    for (name, entries) in [("start", start), ("stop", stop), ("step", step)] {
        require!(
            entries.len() == input.len(),
            "`{name}` has {} entries, but shape {} has {} axes",
            entries.len(),
            show(input),
            input.len()
        );
    }
    require!(!step.contains(&0), "a slice's step cannot be 0");
    let axes = itertools::izip!(input, start, stop, step);
    Ok(axes
        .map(|(size, &start, &stop, &step)| size.map(|size| slice_axis(size, start, stop, step).1))
        .collect())
}

/// The reduced axis stays, with size 1. Without `axis`, every axis is reduced.
pub fn reduce(input: &[Size], axis: Option<i64>) -> Result<Shape> {
    let Some(axis) = axis else { return Ok(vec![Some(1); input.len()]) };
    require!(
        (0..input.len() as i64).contains(&axis),
        "axis {axis} is out of range for shape {}, which has rank {}",
        show(input),
        input.len()
    );
    let mut shape = input.to_vec();
    shape[axis as usize] = Some(1);
    Ok(shape)
}

/// `batch x m x k` times `batch x k x n`, where the batch axes broadcast.
pub fn matmul(lhs: &[Size], rhs: &[Size]) -> Result<Shape> {
    let refuse =
        |why: String| Invalid(format!("cannot multiply matrices {} and {}: {why}", show(lhs), show(rhs)));
    let ([lhs_batch @ .., rows, lhs_inner], [rhs_batch @ .., rhs_inner, columns]) = (lhs, rhs) else {
        return Err(refuse("each needs at least two axes".into()));
    };
    if !can_equal(*lhs_inner, *rhs_inner) {
        return Err(refuse(format!(
            "inner sizes {} and {} differ",
            show(&[*lhs_inner]),
            show(&[*rhs_inner])
        )));
    }
    let mut shape = broadcast(lhs_batch, rhs_batch).map_err(|error| refuse(format!("the batch {error}")))?;
    shape.extend([*rows, *columns]);
    Ok(shape)
}

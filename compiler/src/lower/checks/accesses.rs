//! The indices that loads and stores use. Masked lanes touch nothing, and may be anywhere.

use melior::ir::TypeLike;

use super::{check_unless, out_of_bounds};
use crate::ir::{Builder, Compare, Op, TypeExt, Value};
use crate::lower::descriptor::is_plain;
use crate::lower::masks::Transfer;

/// The run of `lanes` elements from `index` that an op touches on one axis of a memref.
#[derive(Clone, Copy)]
pub struct Access<'c> {
    pub op: Op<'c>,
    pub array: Value<'c>,
    pub axis: usize,
    pub index: Value<'c>,
    pub lanes: i64,
}

/// The accesses that `op` makes whenever it runs. Those that depend on a mask, it checks on the spot.
pub fn indices(op: Op<'_>) -> Vec<Access<'_>> {
    let b = &Builder::before(op);
    let at = match op.name() {
        "memref.load" | "memref.generic_atomic_rmw" | "vector.load" | "vector.transfer_read" => 0,
        "vector.maskedload" | "vector.maskedstore" | "vector.expandload" | "vector.compressstore" => 0,
        "vector.gather" | "vector.scatter" => 0,
        "memref.store" | "memref.atomic_rmw" | "vector.store" | "vector.transfer_write" => 1,
        "vector.extract" | "vector.insert" => return positions(b, op),
        _ => return Vec::new(),
    };
    let (operands, array) = (op.operands(), op.operand(at));
    let (indices, rest) = operands[at + 1..].split_at(array.ty().sizes().len());
    let access = |(axis, &index)| Access { op, array, axis, index, lanes: 1 };
    let mut accesses: Vec<_> = indices.iter().enumerate().map(access).collect();
    match op.name() {
        "vector.transfer_read" | "vector.transfer_write" => return transfer(b, op, accesses),
        "vector.gather" | "vector.scatter" => scattered(b, &accesses, b.flatten(rest[0]), b.flatten(rest[1])),
        "vector.maskedload" | "vector.maskedstore" => masked(b, &accesses, b.flatten(rest[0])),
        "vector.expandload" | "vector.compressstore" => masked(b, &accesses, packed(b, b.flatten(rest[0]))),
        "vector.load" | "vector.store" if !array.ty().element().is_vector() => {
            let vector = if at == 0 { op.result(0) } else { operands[0] };
            accesses
                .last_mut()
                .into_iter()
                .for_each(|last| last.lanes = vector.ty().sizes().iter().product());
            return accesses;
        }
        _ => return accesses,
    }
    Vec::new()
}

/// By now it has one dimension at most.
fn transfer<'c>(b: &Builder<'c>, op: Op<'c>, mut accesses: Vec<Access<'c>>) -> Vec<Access<'c>> {
    let Some(Transfer { array, axis: along, index, lanes, stops }) = Transfer::of(op) else {
        return accesses;
    };
    let mask = op.operand_groups().last().and_then(|mask| mask.first().copied());
    match mask {
        None if !stops => accesses[along].lanes = lanes,
        None => {
            b.check(Compare::Ge, index, 0, &format!("`{}` starts at index {{0}} on axis {along}", op.name()));
            accesses.remove(along);
        }
        Some(mut mask) => {
            if stops {
                let reached = b.add(b.splat(index, lanes), b.steps(lanes));
                mask = b.and(mask, b.compare(Compare::Lt, reached, b.splat(b.dim(array, along), lanes)));
            }
            let last = accesses.remove(along);
            accesses.push(last);
            masked(b, &accesses, mask);
            accesses.clear();
        }
    }
    accesses
}

/// Lanes that follow each other along the axis of the last access.
fn masked<'c>(b: &Builder<'c>, accesses: &[Access<'c>], mask: Value<'c>) {
    let Some((last, others)) = accesses.split_last() else { return };
    let (lanes, size) = (mask.ty().sizes()[0], b.dim(last.array, last.axis));
    let ends_fit = b.and(last.fits(b), b.compare(Compare::Below, b.add(last.index, lanes - 1), size));
    let all_fit = others.iter().fold(ends_fit, |all, access| b.and(all, access.fits(b)));
    b.when(b.not(all_fit), |b| {
        check_start(b, others, mask);
        check_lanes(b, [last.index, size], b.steps(lanes), mask, &out_of_bounds(last.op, last.axis));
    });
}

/// Lanes at these distances from a start. In a row-major array, they may be in any row.
fn scattered<'c>(b: &Builder<'c>, accesses: &[Access<'c>], offsets: Value<'c>, mask: Value<'c>) {
    let Some((last, others)) = accesses.split_last() else { return };
    check_start(b, others, mask);
    let (mut start, mut size) = (last.index, b.dim(last.array, last.axis));
    let mut message = out_of_bounds(last.op, last.axis);
    for outer in others.iter().rev().filter(|_| is_plain(last.array.ty())) {
        start = b.add(start, b.mul(outer.index, size));
        size = b.mul(size, b.dim(outer.array, outer.axis));
        message = format!("`{}` is out of bounds: element {{0}} of {{1}}", last.op.name());
    }
    let offsets = b.index_cast(offsets, offsets.ty().with_element(b.index_type()));
    check_lanes(b, [start, size], offsets, mask, &message);
}

fn check_start<'c>(b: &Builder<'c>, accesses: &[Access<'c>], mask: Value<'c>) {
    for &Access { op, array, axis, index, .. } in accesses {
        let is_idle = b.not(b.any(mask));
        check_unless(b, is_idle, Compare::Below, [index, b.dim(array, axis)], &out_of_bounds(op, axis));
    }
}

fn check_lanes<'c>(
    b: &Builder<'c>,
    [start, size]: [Value<'c>; 2],
    offsets: Value<'c>,
    mask: Value<'c>,
    message: &str,
) {
    let lanes = mask.ty().sizes()[0];
    let indices = b.add(b.splat(start, lanes), offsets);
    let is_outside = b.and(mask, b.compare(Compare::AtLeast, indices, b.splat(size, lanes)));
    b.when(b.any(is_outside), |b| {
        b.check(Compare::Below, b.reduce("maxui", b.select(is_outside, indices, 0)), size, message);
    });
}

/// A mask with as many lanes set, all at the start.
fn packed<'c>(b: &Builder<'c>, mask: Value<'c>) -> Value<'c> {
    let count = b.reduce("add", b.convert("arith.extui", mask, mask.ty().with_integers(32)));
    b.convert("vector.create_mask", b.index_cast(count, b.index_type()), mask.ty())
}

/// The positions inside a vector that are not constants.
fn positions<'c>(b: &Builder<'c>, op: Op<'c>) -> Vec<Access<'c>> {
    let (operands, at) = (op.operands(), usize::from(op.name() == "vector.insert"));
    if operands.len() == at + 1 {
        return Vec::new();
    }
    let access = |(axis, index)| Access { op, array: operands[at], axis, index, lanes: 1 };
    b.mixed(op, "static_position", &operands[at + 1..]).into_iter().enumerate().map(access).collect()
}

impl<'c> Access<'c> {
    fn fits(&self, b: &Builder<'c>) -> Value<'c> {
        b.compare(Compare::Below, self.index, b.dim(self.array, self.axis))
    }
}

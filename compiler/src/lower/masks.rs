//! Cheap masks for the ends of arrays.
//!
//! MLIR compares lanes with a bound either in 32 bits, which is wrong for a long array, or in 64, which is slow.

use crate::ir::{Attr, AttributeExt, Builder, Compare, Mapping, Op, TypeExt, Value};

pub fn simplify(op: Op) {
    match op.name() {
        "vector.create_mask"
            if op.result(0).ty().sizes().len() == 1 && op.operand(0).as_integer().is_none() =>
        {
            narrow(op)
        }
        "vector.transfer_read" | "vector.transfer_write" => split(op),
        _ => {}
    }
}

fn narrow(op: Op) {
    let (b, lanes) = (&Builder::before(op), op.result(0).ty().sizes()[0]);
    let count = b.index_cast(b.max(b.min(op.operand(0), lanes), 0), b.int_type(32));
    op.replace(&[b.lanes_below(count, lanes)]);
}

/// Gives a transfer that may pass the end of its axis a second form, with no mask, for when it does not.
fn split<'c>(op: Op<'c>) {
    let Some(Transfer { array, axis, index, lanes, stops: true }) = Transfer::of(op) else { return };
    let b = &Builder::before(op);
    let whole = |b: &Builder<'c>| {
        let copy = b.copy(op, &mut Mapping::default());
        copy.set_attribute("in_bounds", vec![true.attribute(b.context())]);
        copy.results()
    };
    let fits = b.compare(Compare::Le, index, b.sub(b.dim(array, axis), lanes));
    op.replace(&b.branch(fits, whole, |b| b.copy(op, &mut Mapping::default()).results()));
}

/// A `vector.transfer_read` or `transfer_write` of one dimension, along an axis.
pub struct Transfer<'c> {
    pub array: Value<'c>,
    pub axis: usize,
    pub index: Value<'c>,
    pub lanes: i64,
    /// Whether it stops at the end of the axis, or else is promised to be `in_bounds`.
    pub stops: bool,
}

impl<'c> Transfer<'c> {
    pub fn of(op: Op<'c>) -> Option<Self> {
        let at = usize::from(op.name() == "vector.transfer_write");
        let vector = if at == 0 { op.result(0) } else { op.operand(0) };
        let [lanes] = vector.ty().sizes()[..] else { return None };
        let along =
            op.attribute("permutation_map")?.affine_map()?.result(0).ok().filter(|along| along.is_dim())?;
        let (axis, promise) =
            (along.dim_position(), op.attribute("in_bounds")?.elements()?.first()?.integer());
        Some(Self {
            array: op.operand(at),
            axis,
            index: op.operand(at + 1 + axis),
            lanes,
            stops: promise != Some(1),
        })
    }
}

//! Checks that a slice lies inside its array.

use super::{Span, out_of_bounds};
use crate::ir::{Builder, Compare, DYNAMIC, Op, TypeExt};

/// Returns whether `op` takes a slice.
pub fn check<'c>(b: &Builder<'c>, op: Op<'c>) -> bool {
    // No other op may stand beside a `parallel_insert_slice`: it is checked once it is a subview.
    let whole = match op.name() {
        "memref.subview" | "tensor.extract_slice" => 0,
        "tensor.insert_slice" => 1,
        _ => return false,
    };
    let groups = op.operand_groups();
    let part = |name, at: usize| b.mixed(op, name, &groups[whole + at]);
    let (offsets, sizes, strides) =
        (part("static_offsets", 1), part("static_sizes", 2), part("static_strides", 3));
    for (axis, (offset, size, stride)) in itertools::izip!(offsets, sizes.clone(), strides).enumerate() {
        super::shapes::check_not_negative(b, op, size);
        let (span, is_empty) =
            (Span::at(offset).sweep(b, stride, b.sub(size, 1)), b.compare(Compare::Eq, size, 0));
        span.check(b, b.dim(op.operand(whole), axis), is_empty, &out_of_bounds(op, axis));
    }
    if whole == 1 {
        // The source may lack axes of size 1, but its `?`s are those of the slice, in order.
        let axes = op.operand(0).ty().sizes().into_iter().enumerate().filter(|&(_, size)| size == DYNAMIC);
        for ((axis, _), &size) in axes.zip(&groups[3]) {
            let message =
                format!("`{}` puts size {{0}} on axis {axis} into a slice of size {{1}}", op.name());
            b.check(Compare::Eq, b.dim(op.operand(0), axis), size, &message);
        }
    }
    true
}

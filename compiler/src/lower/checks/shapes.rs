//! Checks on the ops that make an array, copy it, or give it another type or shape.

use std::ops::Range;

use melior::ir::TypeLike;

use super::{check_unless, distance};
use crate::ir::{Builder, Compare, DYNAMIC, Op, TypeExt, Value, mark};
use crate::lower::descriptor::{is_plain, is_unranked, stored_bytes};
use crate::lower::memory::saturating_product;

/// Returns whether `op` is one of those.
pub fn check<'c>(b: &Builder<'c>, op: Op<'c>) -> bool {
    match op.name() {
        "memref.alloc" | "memref.alloca" | "memref.realloc" | "tensor.empty" | "tensor.generate" => {
            fresh(b, op)
        }
        "bufferization.alloc_tensor" => fresh(b, op),
        "memref.dim" | "tensor.dim" if known_axis(op.operand(0), op.operand(1)).is_none() => {
            let message = format!("`{}` asks for axis {{0}} of an array of rank {{1}}", op.name());
            b.check(Compare::Below, op.operand(1), rank(b, op.operand(0)), &message);
        }
        "memref.cast" | "tensor.cast" => cast(b, op),
        "memref.copy" | "bufferization.materialize_in_destination" => copy(b, op),
        "memref.expand_shape" | "tensor.expand_shape" => expand(b, op),
        "memref.collapse_shape" if !is_plain(op.operand(0).ty()) => collapse(&Builder::after(op), op),
        "memref.reshape" | "tensor.reshape" => reshape(b, op),
        "memref.view" => view(b, op),
        _ => return false,
    }
    true
}

pub fn check_not_negative<'c>(b: &Builder<'c>, op: Op<'c>, size: Value<'c>) {
    b.check(Compare::Ge, size, 0, &format!("`{}` is given the negative size {{0}}", op.name()));
}

fn fresh<'c>(b: &Builder<'c>, op: Op<'c>) {
    let dynamic = op.result(0).ty().sizes().into_iter().filter(|&size| size == DYNAMIC).count();
    let sizes = op.operands().into_iter().filter(|size| size.ty() == b.index_type());
    sizes.take(dynamic).for_each(|size| check_not_negative(b, op, size));
}

fn cast<'c>(b: &Builder<'c>, op: Op<'c>) {
    let (name, mut source, to) = (op.name(), op.operand(0), op.result(0).ty());
    if is_unranked(to) {
        return;
    }
    if is_unranked(source.ty()) {
        let message = format!("`{name}` is given rank {{0}}, but its result has rank {{1}}");
        b.check(Compare::Eq, rank(b, source), to.sizes().len() as i64, &message);
        let any = vec![DYNAMIC; to.sizes().len()];
        let any = if op.dialect() == "tensor" {
            to.element().tensor(&any)
        } else {
            to.element().strided_memref(&any)
        };
        source = b.op(name).operands([source]).attr(mark::CHECKED, ()).value(any);
    }
    for (axis, wanted) in to.sizes().into_iter().enumerate().filter(|&(_, size)| size != DYNAMIC) {
        let message = format!("`{name}` is given size {{0}} on axis {axis}, but its result has size {{1}}");
        b.check(Compare::Eq, b.dim(source, axis), wanted, &message);
    }
    let Some((strides, offset)) = to.strides().filter(|_| !is_plain(source.ty()) || !is_plain(to)) else {
        return;
    };
    if !is_plain(to) && offset == DYNAMIC && strides.iter().all(|&stride| stride == DYNAMIC) {
        return;
    }
    let found = Layout::of(b, source);
    if offset != DYNAMIC {
        let message = format!("`{name}` is given offset {{0}}, but its result has offset {{1}}");
        check_unless(b, found.is_empty, Compare::Eq, [found.offset, b.index(offset)], &message);
    }
    let message =
        |axis| format!("`{name}` is given stride {{0}} on axis {axis}, but its result has stride {{1}}");
    if is_plain(to) {
        return found.check_dense(b, 0..strides.len(), b.index(1), message);
    }
    for (axis, &stride) in strides.iter().enumerate().filter(|&(_, &stride)| stride != DYNAMIC) {
        found.check_stride(b, axis, b.index(stride), &message(axis));
    }
}

fn copy<'c>(b: &Builder<'c>, op: Op<'c>) {
    let (name, sides) = (op.name(), [op.operand(0), op.operand(1)]);
    let ranks = sides.map(|side| rank(b, side));
    b.check(Compare::Eq, ranks[0], ranks[1], &format!("`{name}` copies rank {{0}} to rank {{1}}"));
    fold_axes(b, ranks[0], ranks[0], |b, axis, unused| {
        let place = axis.as_integer().map(|axis| format!(" on axis {axis}")).unwrap_or_default();
        let [from, to] = sides.map(|side| size_at(b, side, axis));
        b.check(Compare::Eq, from, to, &format!("`{name}` copies size {{0}} to size {{1}}{place}"));
        unused
    });
}

fn expand<'c>(b: &Builder<'c>, op: Op<'c>) {
    let sizes = b.mixed(op, "static_output_shape", &op.operands()[1..]);
    // Where the type has a number, that is the size, whatever the operand says.
    let typed = sizes.into_iter().zip(op.result(0).ty().sizes());
    let sizes: Vec<_> =
        typed.map(|(given, size)| if size == DYNAMIC { given } else { b.index(size) }).collect();
    sizes.iter().for_each(|&size| check_not_negative(b, op, size));
    for (axis, group) in op.reassociation().into_iter().enumerate() {
        let product = group.fold(b.index(1), |product, at| saturating_product(b, product, sizes[at]));
        let message = format!("`{}` splits size {{0}} on axis {axis} into {{1}} elements", op.name());
        b.check(Compare::Eq, b.dim(op.operand(0), axis), product, &message);
    }
}

/// The stride of the result is the lowering's choice, so this is checked after the op.
fn collapse<'c>(b: &Builder<'c>, op: Op<'c>) {
    let (source, result) = (Layout::of(b, op.operand(0)), Layout::of(b, op.result(0)));
    for (group, stride) in
        op.reassociation().into_iter().zip(result.strides).filter(|(group, _)| group.len() > 1)
    {
        let message = |axis| format!("`{}` is given stride {{0}} on axis {axis}, but needs {{1}}", op.name());
        source.check_dense(b, group, stride, message);
    }
}

fn reshape<'c>(b: &Builder<'c>, op: Op<'c>) {
    let (name, source, shape) = (op.name(), op.operand(0), op.operand(1));
    let (read, fixed) =
        (if op.dialect() == "tensor" { "tensor.extract" } else { "memref.load" }, op.result(0).ty().sizes());
    let wanted = fold_axes(b, b.dim(shape, 0), b.index(1), |b, axis, product| {
        let size =
            b.index_cast(b.op(read).operands([shape, axis]).value(shape.ty().element()), b.index_type());
        check_not_negative(b, op, size);
        if let Some(&fixed) =
            axis.as_integer().and_then(|axis| fixed.get(axis as usize)).filter(|&&size| size != DYNAMIC)
        {
            b.check(
                Compare::Eq,
                size,
                fixed,
                &format!("`{name}` is given size {{0}} where its result has size {{1}}"),
            );
        }
        saturating_product(b, product, size)
    });
    let found = fold_axes(b, rank(b, source), b.index(1), |b, axis, product| {
        b.mul(product, size_at(b, source, axis))
    });
    b.check(Compare::Eq, found, wanted, &format!("`{name}` turns {{0}} elements into {{1}}"));
}

fn view<'c>(b: &Builder<'c>, op: Op<'c>) {
    let (source, shift, ty) = (op.operand(0), op.operand(1), op.result(0).ty());
    let (element, sizes) =
        (stored_bytes(ty.element()).unwrap_or(1), b.fill_in(&ty.sizes(), &op.operands()[2..]));
    sizes.iter().for_each(|&size| check_not_negative(b, op, size));
    let bytes = sizes.into_iter().fold(b.index(element), |bytes, size| distance(b, bytes, size));
    let message = "`memref.view` is out of bounds: it reaches byte {0} of a buffer of {1}";
    b.check(Compare::Ge, shift, 0, "`memref.view` starts at the negative offset {0}");
    b.check(Compare::Le, shift, b.dim(source, 0), message);
    b.check(Compare::Le, b.add(shift, bytes), b.dim(source, 0), message);
    if ty.element().is_vector() {
        let start = b.convert("memref.extract_aligned_pointer_as_index", source, b.index_type());
        let past = b.and(b.add(start, shift), element.isolate_lowest_one() - 1);
        b.check(Compare::Eq, past, 0, "`memref.view` of vectors starts {0} bytes past an aligned address");
    }
}

/// Where a memref's elements are.
struct Layout<'c> {
    offset: Value<'c>,
    sizes: Vec<Value<'c>>,
    strides: Vec<Value<'c>>,
    is_empty: Value<'c>,
}

impl<'c> Layout<'c> {
    fn of(b: &Builder<'c>, memref: Value<'c>) -> Self {
        let (ty, sizes) = (memref.ty(), b.dims(memref));
        let words = vec![b.index_type(); 1 + 2 * sizes.len()];
        let parts =
            b.op("memref.extract_strided_metadata").operands([memref]).results([ty.with_default_layout(&[])]);
        let parts = parts.results(words).build().results();
        let is_empty =
            sizes.iter().fold(b.bool(false), |any, &size| b.or(any, b.compare(Compare::Eq, size, 0)));
        Self { offset: parts[1], strides: parts[2 + sizes.len()..].to_vec(), sizes, is_empty }
    }

    fn check_stride(&self, b: &Builder<'c>, axis: usize, wanted: Value<'c>, message: &str) {
        let is_unused = b.or(self.is_empty, b.compare(Compare::Eq, self.sizes[axis], 1));
        check_unless(b, is_unused, Compare::Eq, [self.strides[axis], wanted], message);
    }

    /// Checks that these axes walk through memory as one axis of this stride would.
    fn check_dense(
        &self,
        b: &Builder<'c>,
        axes: Range<usize>,
        mut stride: Value<'c>,
        message: impl Fn(usize) -> String,
    ) {
        for axis in axes.rev() {
            self.check_stride(b, axis, stride, &message(axis));
            stride = b.mul(stride, self.sizes[axis]);
        }
    }
}

fn rank<'c>(b: &Builder<'c>, array: Value<'c>) -> Value<'c> {
    match is_unranked(array.ty()) {
        true if array.ty().is_tensor() => b.convert("tensor.rank", array, b.index_type()),
        true => b.convert("memref.rank", array, b.index_type()),
        false => b.index(array.ty().sizes().len() as i64),
    }
}

fn size_at<'c>(b: &Builder<'c>, array: Value<'c>, axis: Value<'c>) -> Value<'c> {
    known_axis(array, axis).map_or_else(|| b.dim_at(array, axis), |axis| b.dim(array, axis))
}

/// The value of `axis`, if it is a constant below the rank in the array's type.
pub fn known_axis(array: Value, axis: Value) -> Option<usize> {
    Some(axis.as_integer()? as usize).filter(|&axis| axis < array.ty().sizes().len())
}

/// Folds over `0..rank`, with no loop if that is known.
fn fold_axes<'c>(
    b: &Builder<'c>,
    rank: Value<'c>,
    initial: Value<'c>,
    step: impl Fn(&Builder<'c>, Value<'c>, Value<'c>) -> Value<'c>,
) -> Value<'c> {
    match rank.as_integer() {
        Some(rank) => (0..rank).fold(initial, |state, axis| step(b, b.index(axis), state)),
        None => b.fold((0, rank, 1), &[initial], |b, axis, state| vec![step(b, axis, state[0])])[0],
    }
}

//! Copies between arrays of any rank and strides, through one generated function an element size.
//!
//! MLIR would call `memrefCopy`, which a plain link lacks.

use mgcc_runtime::limits;

use super::descriptor::{Descriptor, slot};
use super::failure::{Fault, require};
use super::memory::{allocate, saturating_product};
use crate::ir::{Builder, Compare, Operand, Value};

/// Copies the elements of `from` to `to`, which has the same sizes.
pub fn copy<'c>(b: &Builder<'c>, from: Descriptor<'c>, to: Descriptor<'c>) {
    copy_to(b, from, to.first(b), to.stride_words(b));
}

/// A fresh buffer with the elements of `from` in row-major order.
pub fn compact<'c>(b: &Builder<'c>, from: Descriptor<'c>) -> Value<'c> {
    let bytes = from.fold_axes(b, &[b.i64(from.element_bytes)], |b, axis, bytes| {
        vec![saturating_product(b, bytes[0], from.size(b, axis))]
    });
    let most = limit_rank(b, from);
    let (buffer, strides) = (allocate(b, bytes[0]), b.stack(b.int_type(64), most, 8));
    from.write_row_major_strides(b, strides);
    copy_to(b, from, buffer, strides);
    buffer
}

/// Checks the rank of an unranked array, and gives the most that an array's rank can then be.
pub fn limit_rank<'c>(b: &Builder<'c>, array: Descriptor<'c>) -> i64 {
    let most = array.rank.as_integer().unwrap_or(limits::MAX_RANK as i64);
    let message = format!("an unranked array has rank {{0}}, and the limit is {most}");
    require(b, b.compare(Compare::Le, array.rank, most), Fault::Check, &message, &[array.rank]);
    most
}

fn copy_to<'c>(b: &Builder<'c>, from: Descriptor<'c>, to: Value<'c>, to_strides: Value<'c>) {
    let name = define(b, from.element_bytes);
    // An empty array can still have outer sizes that would take for ever to count through.
    b.when(b.compare(Compare::Gt, from.least_size(b), 0), |b| {
        b.call(
            &name,
            &[from.rank, from.size_words(b), from.first(b), from.stride_words(b), to, to_strides],
            &[],
        );
    });
}

/// Adds the function for elements of this many bytes, if it is not there, and returns its name.
fn define<'c>(b: &Builder<'c>, bytes: i64) -> String {
    let name = format!("mg.copy.{bytes}");
    let (word, pointer) = (b.int_type(64), b.pointer_type());
    let inputs = [word, pointer, pointer, pointer, pointer, pointer];
    let function = b.declare(&name, &inputs, &[]);
    if !function.blocks().is_empty() {
        return name;
    }
    function.set_attribute("no_inline", ());
    let b = &b.inside(function, 0, &inputs);
    let [rank, sizes, from, from_strides, to, to_strides] =
        std::array::from_fn(|index| b.block().argument(index));

    let along_first_axis = |b: &Builder<'c>| {
        let size = b.load(word, sizes);
        let [from_step, to_step] =
            [from_strides, to_strides].map(|strides| b.mul(b.load(word, strides), bytes));
        let each = |b: &Builder<'c>, visit: &dyn Fn(&Builder<'c>, Value<'c>, Value<'c>)| {
            b.each((0, size, 1), |b, index| {
                let at = |start, step| b.advance(start, b.int_type(8), b.mul(index, step));
                visit(b, at(from, from_step), at(to, to_step));
            });
        };
        let row = |b: &Builder<'c>| {
            b.either(
                b.and(b.compare(Compare::Eq, from_step, bytes), b.compare(Compare::Eq, to_step, bytes)),
                |b| move_bytes(b, from, to, b.mul(size, bytes)),
                |b| each(b, &|b, from, to| move_bytes(b, from, to, bytes)),
            );
        };
        b.either(b.compare(Compare::Eq, rank, 1), row, |b| {
            let [sizes, from_strides, to_strides] =
                [sizes, from_strides, to_strides].map(|words| slot(b, words, 1));
            each(b, &|b, from, to| {
                b.call(&name, &[b.sub(rank, 1), sizes, from, from_strides, to, to_strides], &[]);
            });
        });
    };
    b.either(b.compare(Compare::Eq, rank, 0), |b| move_bytes(b, from, to, bytes), along_first_axis);
    b.ret(&[]);
    name
}

pub fn move_bytes<'c>(b: &Builder<'c>, from: Value<'c>, to: Value<'c>, count: impl Operand<'c>) {
    let count = count.like(b, b.int_type(64));
    b.op("llvm.intr.memmove").operands([to, from, count]).attr("isVolatile", false).build();
}

//! Ops that only move elements.

use mgcc_dialect::shape::{self, Shape};

use super::site::Site;
use crate::ir::{Access, Attr, Attribute, Builder, Compare, DYNAMIC, Size, Type, TypeExt, Value};

pub fn broadcast<'c>(site: &Site<'_, 'c>) -> Value<'c> {
    let value = site.operands[0];
    let (from, to) = (value.ty().sizes(), site.declared.sizes());
    let loops = to.len() - from.len()..;
    let axes = loops.zip(from).map(|(axis, size)| (size != 1 || to[axis] == 1).then_some(axis));
    copy(&site.b, Access { value, axes: axes.collect() }, &to)
}

pub fn permute<'c>(site: &Site<'_, 'c>, permutation: &[i64]) -> Value<'c> {
    let value = site.operands[0];
    let axes = (0..permutation.len() as i64).map(|axis| permutation.iter().position(|&from| from == axis));
    copy(&site.b, Access { value, axes: axes.collect() }, &site.declared.sizes())
}

pub fn reshape<'c>(site: &Site<'_, 'c>) -> Value<'c> {
    let (b, input) = (&site.b, site.operands[0]);
    let from = shape_of(input.ty());
    let to = shape::reshape(&from, &shape_of(site.declared)).expect("the verifier accepts the shapes");
    if shape::only_changes_ones(&from, &to) {
        return change_ones(b, input, &to);
    }
    let count = count(site);
    let known = shape::static_count(&to).expect("the verifier refuses a count that overflows");
    let mut unknown = count;
    if !to.contains(&None) {
        site.require_equal(count, Size::Static(known), "cannot make {1} elements of {0}");
    } else if known > 1 {
        let quotient = b.binary("arith.divui", count.value(b), known);
        let message = format!("{{0}} elements are not a multiple of {known}");
        site.require_equal(count, Size::Dynamic(b.mul(quotient, known)), &message);
        unknown = Size::Dynamic(quotient);
    }
    let sizes = Vec::from_iter(to.iter().map(|size| size.map_or(unknown, Size::Static)));
    if known == 0 {
        return b.empty(site.element(), &sizes);
    }

    let flat_type = |count| site.element().tensor(&Size::split(&[count]).0);
    let mut flat = input;
    if from.len() > 1 {
        let collapse = b.op("tensor.collapse_shape").operands([flat]);
        flat = collapse.attr("reassociation", one_group(b, from.len())).value(flat_type(count));
    }
    if from.contains(&None) && !to.contains(&None) {
        flat = b.convert("tensor.cast", flat, flat_type(Size::Static(known)));
    }
    match (to.len(), Size::split(&sizes)) {
        (0, _) => change_ones(b, flat, &to),
        (1, _) => flat,
        (rank, (numbers, values)) => {
            let expand = b.op("tensor.expand_shape").operands([flat]).operands(values);
            let expand = expand.attr("reassociation", one_group(b, rank));
            expand.attr("static_output_shape", &numbers[..]).value(site.element().tensor(&numbers))
        }
    }
}

/// The number of the operand's elements, checked to fit in an `index`.
fn count<'c>(site: &Site<'_, 'c>) -> Size<'c> {
    let (b, shape) = (&site.b, shape_of(site.operands[0].ty()));
    let known = shape::static_count(&shape).expect("the verifier refuses a count that overflows");
    let unknown = (0..shape.len()).filter(|&axis| known > 0 && shape[axis].is_none());
    unknown.fold(Size::Static(known), |count, axis| {
        let size = b.size(site.operands[0], axis);
        if count == Size::Static(1) {
            return size;
        }
        let count = count.value(b);
        let most = Size::Dynamic(b.div(b.index(i64::MAX), b.max(count, 1)));
        site.require(Compare::Le, size, most, "with a size of {0}, the number of elements overflows 64 bits");
        Size::Dynamic(b.mul(count, size))
    })
}

fn change_ones<'c>(b: &Builder<'c>, value: Value<'c>, to: &Shape) -> Value<'c> {
    let mut kept = (0..to.len()).filter(|&axis| to[axis] != Some(1));
    let axes = value.ty().sizes().into_iter().map(|size| if size == 1 { None } else { kept.next() });
    copy(b, Access { value, axes: axes.collect() }, &vec![1; to.len()])
}

/// The `reassociation` that joins all axes.
fn one_group<'c>(b: &Builder<'c>, rank: usize) -> Vec<Attribute<'c>> {
    let axes = Vec::from_iter((0..rank as i64).map(|axis| axis.attribute(b.context())));
    vec![axes.attribute(b.context())]
}

pub fn slice<'c>(site: &Site<'_, 'c>) -> Value<'c> {
    let (b, input) = (&site.b, site.operands[0]);
    let [start, stop, step] = ["start", "stop", "step"].map(|name| site.integers(name));
    let mut ranges = Vec::new();
    for (size, start, stop, step) in itertools::izip!(b.sizes(input), start, stop, step) {
        let (offset, length) = match size {
            Size::Dynamic(size) => slice_axis(b, size, start, stop, step),
            Size::Static(size) => {
                let (offset, length) = shape::slice_axis(size, start, stop, step);
                (Size::Static(offset), Size::Static(length))
            }
        };
        // A huge step is almost never taken, and would overflow a stride.
        let step = match length {
            Size::Static(..=1) => Size::Static(1),
            Size::Dynamic(length) if i32::try_from(step).is_err() => {
                Size::Dynamic(b.select(b.compare(Compare::Gt, length, 1), b.index(step), 1))
            }
            _ => Size::Static(step),
        };
        ranges.push([offset, length, step]);
    }
    let sizes = Vec::from_iter(ranges.iter().map(|&[_, size, _]| size));
    if sizes.contains(&Size::Static(0)) { b.empty(site.element(), &sizes) } else { b.slice(input, &ranges) }
}

/// [`shape::slice_axis`] at run time. The first index of an empty slice is from 0 to `size`.
fn slice_axis<'c>(
    b: &Builder<'c>,
    size: Value<'c>,
    start: i64,
    stop: i64,
    step: i64,
) -> (Size<'c>, Size<'c>) {
    // Going backwards, an index may be -1, so each is counted here from 1.
    let shift = i64::from(step < 0);
    let place = |bound: i64| match bound {
        i64::MIN => b.index(0),
        i64::MAX => size,
        0.. if bound + shift == 0 => b.index(0),
        0.. => b.min(size, bound + shift),
        _ if bound + shift == 0 => size,
        _ => b.max(b.add(size, bound + shift), 0),
    };
    let (first, last) = (place(start), place(stop));
    let (low, high) = if step < 0 { (last, first) } else { (first, last) };
    let distance = if low.as_integer() == Some(0) { high } else { b.max(b.sub(high, low), 0) };
    let length = match step.saturating_abs() {
        1 => distance,
        stride => b.binary("arith.divui", b.add(distance, stride - 1), stride),
    };
    let offset = if step < 0 { b.max(b.sub(first, 1), 0) } else { first };
    (
        if offset.as_integer() == Some(0) { Size::Static(0) } else { Size::Dynamic(offset) },
        Size::Dynamic(length),
    )
}

/// A copy of `input`. An axis that runs over none of the input's has its size from `repeats`.
fn copy<'c>(b: &Builder<'c>, input: Access<'c>, repeats: &[i64]) -> Value<'c> {
    let size = |(axis, &repeat)| match input.axes.iter().position(|&other| other == Some(axis)) {
        Some(own) => b.size(input.value, own),
        None => Size::Static(repeat),
    };
    let (element, sizes) = (input.value.ty().element(), Vec::from_iter(repeats.iter().enumerate().map(size)));
    b.map(&[input], element, &sizes, |_, x| x[0])
}

fn shape_of(ty: Type) -> Shape {
    ty.sizes().into_iter().map(|size| (size != DYNAMIC).then_some(size)).collect()
}

//! Moves a slice before the maps that make its tensor. Fusion cannot see through a slice, and would store them.

use itertools::Itertools;

use crate::ir::{Access, Builder, Mapping, Op, Size, TypeExt, Value, mark};
use crate::kernel::describe::{Nest, SIMPLE, op_cost};

/// The most that each of some slices that may overlap computes again, such as a cast before a stencil.
const MAX_COST: i64 = 2 * SIMPLE;
/// The most slices that are compared, and the most maps that one moves before. They keep the pass linear.
const MAX_SLICES: usize = 8;
const MAX_MAPS: usize = 24;

/// The offset, size and step along each axis.
type Ranges<'c> = [[Size<'c>; 3]];

/// What a `tensor.extract_slice` gives, as maps of slices.
pub fn sink<'c>(b: &Builder<'c>, slice: Op<'c>) -> Option<Value<'c>> {
    let (whole, ty) = (slice.operand(0), slice.result(0).ty());
    let nest = plain_map(whole).filter(|_| ty.sizes().len() == whole.ty().sizes().len())?;
    let slices = readers(whole);
    if !slices.iter().all(|user| user.name() == "tensor.extract_slice") {
        return None;
    }
    let are_apart = |(x, y): (&Op<'c>, &Op<'c>)| are_apart(&x.ranges(), &y.ranges());
    let is_cheap =
        nest.reads().count() == 1 && nest.ops.iter().copied().map(op_cost).sum::<i64>() <= MAX_COST;
    let mut more = match slices.len() <= MAX_SLICES && slices.iter().tuple_combinations().all(are_apart) {
        true => MAX_MAPS,
        false => is_cheap.then_some(0)?,
    };
    Some(part(b, &nest, &slice.ranges(), &mut more))
}

/// A part of a map's result, from parts of its inputs. Up to `more` maps before it are taken in parts too.
fn part<'c>(b: &Builder<'c>, nest: &Nest<'c>, ranges: &Ranges<'c>, more: &mut usize) -> Value<'c> {
    let mut inputs = Vec::new();
    for input in nest.reads().map(|at| &nest.operands[at]) {
        let axes = Vec::from_iter(input.axes.iter().map(|axis| nest.outputs()[0].axis_of((*axis)?)));
        let range = |axis: &Option<usize>| axis.map_or([0, 1, 1].map(Size::Static), |axis| ranges[axis]);
        let ranges = Vec::from_iter(axes.iter().map(range));
        let is_own = |earlier: &Nest| earlier.view().is_some() || readers(input.value) == [nest.op];
        let value = match plain_map(input.value).filter(|earlier| *more > 0 && is_own(earlier)) {
            _ if ranges.is_empty() => input.value,
            Some(earlier) => {
                *more -= 1;
                part(b, &earlier, &ranges, more)
            }
            None => checked(b.slice(input.value, &ranges)),
        };
        inputs.push(Access { value, axes });
    }
    let (result, sizes) = (nest.results[0].0, Vec::from_iter(ranges.iter().map(|&[_, size, _]| size)));
    checked(b.at(nest.op.location()).map(&inputs, result.ty(), &sizes, |b, elements| {
        let mut values: Mapping =
            nest.reads().map(|at| nest.elements[at]).zip(elements.iter().copied()).collect();
        nest.ops.iter().for_each(|&op| _ = b.copy(op, &mut values));
        values.get(&result).copied().unwrap_or(result)
    }))
}

/// The op that makes a tensor, if it is a map with one result that does not depend on its indices.
fn plain_map(tensor: Value<'_>) -> Option<Nest<'_>> {
    let nest = Nest::of(tensor.definition()?).ok()?;
    (matches!(nest.results[..], [(_, None)]) && nest.indices.is_empty()).then_some(nest)
}

/// The ops that use more of a tensor than its sizes.
fn readers(tensor: Value<'_>) -> Vec<Op<'_>> {
    tensor
        .uses()
        .into_iter()
        .map(|(user, _)| user)
        .filter(|user| user.name() != "tensor.dim")
        .dedup()
        .collect()
}

/// Whether it is plain that two slices share no element.
fn are_apart<'c>(x: &Ranges<'c>, y: &Ranges<'c>) -> bool {
    let ends_before = |first: &[Size; 3], second: &[Size; 3]| match (*first, *second) {
        (
            [Size::Static(start), Size::Static(size), Size::Static(1)],
            [Size::Static(next), _, Size::Static(1..)],
        ) => start.saturating_add(size) <= next,
        _ => false,
    };
    x.iter().zip(y).any(|(x, y)| ends_before(x, y) || ends_before(y, x))
}

fn checked(value: Value<'_>) -> Value<'_> {
    value.definition().inspect(|op| op.set_attribute(mark::CHECKED, ()));
    value
}

//! Moves a slice before a cheap map, such as a cast. Fusion cannot see through a slice, and would store the map.

use crate::ir::{Access, Builder, Mapping, Op, Size, TypeExt, Value, mark};
use crate::kernel::describe::{Nest, SIMPLE, op_cost};

/// The most that each slice of a map computes again.
const MAX_COST: i64 = 2 * SIMPLE;

/// What a `tensor.extract_slice` gives, as a map of a slice.
pub fn sink<'c>(b: &Builder<'c>, slice: Op<'c>) -> Option<Value<'c>> {
    let (whole, ty) = (slice.operand(0), slice.result(0).ty());
    let nest = Nest::of(whole.definition()?).ok()?;
    let ([read], [(result, None)]) = (&Vec::from_iter(nest.reads())[..], &nest.results[..]) else {
        return None;
    };
    let is_only_sliced =
        || whole.uses().iter().all(|(user, _)| matches!(user.name(), "tensor.extract_slice" | "tensor.dim"));
    if nest.ops.iter().copied().map(op_cost).sum::<i64>() > MAX_COST
        || !nest.indices.is_empty()
        || ty.sizes().len() != whole.ty().sizes().len()
        || !is_only_sliced()
    {
        return None;
    }

    let (input, ranges) = (&nest.operands[*read], slice.ranges());
    let axes = Vec::from_iter(input.axes.iter().map(|axis| nest.outputs()[0].axis_of((*axis)?)));
    let range = |axis: &Option<usize>| axis.map_or([0, 1, 1].map(Size::Static), |axis| ranges[axis]);
    let part = b.slice(input.value, &Vec::from_iter(axes.iter().map(range)));
    let sizes = Vec::from_iter(ranges.iter().map(|&[_, size, _]| size));
    let map = b.map(&[Access { value: part, axes }], ty.element(), &sizes, |b, elements| {
        let mut values = Mapping::from_iter([(nest.elements[*read], elements[0])]);
        nest.ops.iter().for_each(|&op| _ = b.copy(op, &mut values));
        values.get(result).copied().unwrap_or(*result)
    });
    [part, map]
        .iter()
        .filter_map(|value| value.definition())
        .for_each(|op| op.set_attribute(mark::CHECKED, ()));
    Some(map)
}

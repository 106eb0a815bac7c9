//! Moves a slice before the maps that make its tensor. Fusion cannot see through a slice, and would store them.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Run;
use crate::ir::{Access, Builder, Mapping, Op, Size, TypeExt, Value, mark};
use crate::kernel::describe::{Nest, SIMPLE, op_cost};

/// The most that each of some slices that may overlap computes again, such as a cast before a stencil.
const MAX_COST: i64 = 2 * SIMPLE;
/// The most uses that are looked at, slices that are compared, and maps that one moves before.
/// They keep the pass linear.
const MAX_USES: usize = 256;
const MAX_SLICES: usize = 8;
const MAX_MAPS: usize = 24;

/// The offset, size and step along each axis.
type Ranges<'c> = Vec<[Size<'c>; 3]>;

/// What a `tensor.extract_slice` gives, as maps of slices.
pub fn sink<'c>(b: &Builder<'c>, slice: Op<'c>, run: &Run<'c>) -> Option<Value<'c>> {
    let (whole, ty) = (slice.operand(0), slice.result(0).ty());
    let nest = plain_map(whole, run).filter(|_| ty.sizes().len() == whole.ty().sizes().len())?;
    let slices = readers(whole).filter(|all| all.iter().all(|user| user.name() == "tensor.extract_slice"))?;
    let are_apart = |[x, y]: [&Op<'c>; 2]| are_apart(&x.ranges(), &y.ranges());
    let is_cheap =
        nest.reads().count() == 1 && nest.ops.iter().copied().map(op_cost).sum::<i64>() <= MAX_COST;
    let more = match slices.len() <= MAX_SLICES && slices.iter().array_combinations().all(are_apart) {
        true => MAX_MAPS,
        false => is_cheap.then_some(0)?,
    };
    Some(Cutter { b, run, more, parts: FxHashMap::default() }.of_map(&nest, &slice.ranges()))
}

/// Builds parts of tensors, for one slice.
struct Cutter<'a, 'c> {
    b: &'a Builder<'c>,
    run: &'a Run<'c>,
    /// How many more maps may be computed in part.
    more: usize,
    parts: FxHashMap<(Value<'c>, Ranges<'c>), Value<'c>>,
}

impl<'c> Cutter<'_, 'c> {
    /// A part of a map's result, from parts of its inputs.
    fn of_map(&mut self, nest: &Nest<'c>, ranges: &Ranges<'c>) -> Value<'c> {
        let cut = |input: &Access<'c>| {
            let axes = Vec::from_iter(input.axes.iter().map(|axis| nest.outputs()[0].axis_of((*axis)?)));
            let range = |axis: &Option<usize>| axis.map_or([0, 1, 1].map(Size::Static), |axis| ranges[axis]);
            Access { value: self.of_input(nest.op, input.value, axes.iter().map(range).collect()), axes }
        };
        let inputs = nest.reads().map(|at| &nest.operands[at]).map(cut).collect_vec();
        let (result, sizes) = (nest.results[0].0, Vec::from_iter(ranges.iter().map(|&[_, size, _]| size)));
        checked(self.b.at(nest.op.location()).map(&inputs, result.ty(), &sizes, |b, elements| {
            let mut values: Mapping =
                nest.reads().map(|at| nest.elements[at]).zip(elements.iter().copied()).collect();
            nest.ops.iter().for_each(|&op| _ = b.copy(op, &mut values));
            values.get(&result).copied().unwrap_or(result)
        }))
    }

    /// A part of what `user` reads. A map that others read too is stored anyway, so it is only sliced.
    fn of_input(&mut self, user: Op<'c>, tensor: Value<'c>, ranges: Ranges<'c>) -> Value<'c> {
        let key = (tensor, ranges.clone());
        if let Some(known) = self.parts.get(&key).copied().or(ranges.is_empty().then_some(tensor)) {
            return known;
        }
        let is_own = |nest: &Nest| nest.view().is_some() || readers(tensor).is_some_and(|all| all == [user]);
        let part = match plain_map(tensor, self.run).filter(|nest| self.more > 0 && is_own(nest)) {
            Some(nest) => {
                self.more -= 1;
                self.of_map(&nest, &ranges)
            }
            None => checked(self.b.slice(tensor, &ranges)),
        };
        *self.parts.entry(key).or_insert(part)
    }
}

/// The op that makes a tensor, if it may move here, and is a map with one result that ignores its indices.
fn plain_map<'c>(tensor: Value<'c>, run: &Run<'c>) -> Option<Nest<'c>> {
    let nest = Nest::of(tensor.definition().filter(|op| run.contains(op))?).ok()?;
    (matches!(nest.results[..], [(_, None)]) && nest.indices.is_empty()).then_some(nest)
}

/// The ops that use more of a tensor than its sizes, unless they are too many.
fn readers(tensor: Value<'_>) -> Option<Vec<Op<'_>>> {
    let uses = Some(tensor.first_uses(MAX_USES)).filter(|uses| uses.len() < MAX_USES)?;
    Some(uses.into_iter().map(|(user, _)| user).filter(|user| user.name() != "tensor.dim").dedup().collect())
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

//! Puts a reduction next to the map that alone reads it. Fusion keeps them apart, but the sizes of a call may
//! show the reduction to be so short that they can be one loop.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::ir::{Builder, Op, mark};
use crate::kernel::describe::Nest;
use crate::tensor::simplify::is_pure;

/// By the op of each map, its loop for each of its reduction's. The reduced one has none.
pub type Pairs<'c> = FxHashMap<Op<'c>, Vec<Option<usize>>>;

pub fn find<'c>(function: Op<'c>) -> Pairs<'c> {
    // A reduction moves past nothing that writes memory, and no other kernel.
    let is_passed = |op: &Op| op.name() != "linalg.generic" && (is_pure(*op) || op.name() == "cf.assert");
    let pair = |(first, second): (Op<'c>, Op<'c>)| {
        let is_alone =
            |op: Op| !op.has(mark::FOLLOWS) && !op.next().is_some_and(|next| next.has(mark::FOLLOWS));
        let [reduction, map] = [first, second].map(|op| Nest::of(op).ok().filter(|_| is_alone(op)));
        let loops = loops(&reduction?, &map?)?;
        Builder::before(second).insert(first);
        Some((second, loops))
    };
    function.body().ops().into_iter().filter(|op| !is_passed(op)).tuple_windows().filter_map(pair).collect()
}

fn loops<'c>(reduction: &Nest<'c>, map: &Nest<'c>) -> Option<Vec<Option<usize>>> {
    let ([result], [output]) = (&reduction.op.results()[..], reduction.outputs()) else { return None };
    let [(user, at)] = result.uses()[..] else { return None };
    let read = map.operands.get(at).filter(|_| user == map.op && at < map.first_output())?;
    let loops =
        (0..reduction.reduced.len()).map(|position| read.axes[output.axis_of(position)?]).collect_vec();
    let count = map.reduced.len();
    let covers = count > 0 && loops.iter().flatten().count() == count && loops.len() == count + 1;
    let is_plain = reduction.is_reduction() && !reduction.is_product && Nest::fill_of(output.value).is_some();
    (covers && is_plain && !map.is_reduction()).then_some(loops)
}

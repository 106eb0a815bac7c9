//! Checks indices outside the loops that sweep them, so that the loops stay free of branches.
//!
//! An access that runs on every iteration, at an index that is linear in the loops' counters, is in bounds
//! exactly if it is so at the corners. Its failure then comes before the loop instead of part of the way.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::accesses::Access;
use super::shapes::known_axis;
use super::{Span, linalg, out_of_bounds};
use crate::ir::{AttributeExt, Builder, Compare, DYNAMIC, Mapping, Op, TypeExt, Value, mark};
use crate::lower::failure::CHECK;

/// How many ops of one index are looked at, which keeps compile time linear.
const FUEL: usize = 64;

/// Ops that cannot fail, and so can be computed early.
const HARMLESS: [&str; 10] = [
    "arith.constant",
    "arith.addi",
    "arith.subi",
    "arith.muli",
    "arith.minsi",
    "arith.maxsi",
    "arith.index_cast",
    "arith.index_castui",
    "arith.extsi",
    "arith.extui",
];

/// One dimension of a loop.
#[derive(Clone)]
pub struct Counter<'c> {
    /// The values that hold it inside the loop.
    holders: Vec<Value<'c>>,
    start: Value<'c>,
    end: Value<'c>,
    pub step: Value<'c>,
}

/// Tells the loops in which nothing shows how far they have come: no call, print or assertion.
pub struct Quiet<'c>(FxHashSet<Op<'c>>);

impl<'c> Quiet<'c> {
    pub fn among(ops: &[Op<'c>]) -> Self {
        let is_heard = |op: &&Op| match op.name() {
            "func.call" => op.attribute("callee").and_then(|name| name.text()) != Some(CHECK),
            "cf.assert" => !op.has(mark::ASSERTION),
            name => matches!(name, "func.call_indirect" | "llvm.call" | "vector.print"),
        };
        Self(ops.iter().filter(is_heard).flat_map(|op| op.ancestors()).collect())
    }
}

pub fn check<'c>(accesses: impl Iterator<Item = Access<'c>>, quiet: &Quiet<'c>) {
    let mut known = FxHashMap::default();
    let mut groups: IndexMap<_, (Nest, Vec<_>)> = IndexMap::new();
    let mut seen = FxHashSet::default();
    for access in accesses {
        let Access { op, array, axis, index, lanes } = access;
        if !seen.insert((op.block(), array, axis, index, lanes)) {
            continue;
        }
        let mut nest = Nest { outermost: op, counters: Vec::new() };
        for around in op.ancestors().take_while(|around| !quiet.0.contains(around)) {
            let Some(counters) = known.entry(around).or_insert_with(|| counters(around)) else { break };
            let wider = Nest { outermost: around, counters: [&nest.counters[..], counters].concat() };
            if around.has("unsignedCmp") || !wider.can_check(access) {
                break;
            }
            nest = wider;
        }
        groups.entry((op.block(), nest.outermost)).or_insert((nest, Vec::new())).1.push(access);
    }
    groups.values().for_each(|(nest, accesses)| nest.check(accesses));
}

/// The dimensions of a counted loop.
pub fn counters(op: Op<'_>) -> Option<Vec<Counter<'_>>> {
    let (b, groups) = (&Builder::before(op), op.operand_groups());
    let bounds = match op.name() {
        "scf.for" => [0, 1, 2].map(|at| vec![op.operand(at)]),
        "scf.parallel" => [0, 1, 2].map(|at| groups[at].clone()),
        "scf.forall" => [(0, "staticLowerBound"), (1, "staticUpperBound"), (2, "staticStep")]
            .map(|(at, name)| b.mixed(op, name, &groups[at])),
        _ => {
            let (sizes, inside) = (linalg::loop_sizes(b, op)?, op.body().ops());
            let counter = |(dim, end)| {
                let holds = |op: &&Op| {
                    op.name() == "linalg.index"
                        && op.attribute("dim").and_then(|at| at.integer()) == Some(dim)
                };
                let holders = inside.iter().filter(holds).map(|op| op.result(0)).collect();
                Counter { holders, start: b.index(0), end, step: b.index(1) }
            };
            return Some((0..).zip(sizes).map(counter).collect());
        }
    };
    let [starts, ends, steps] = bounds;
    let counters = itertools::izip!(op.body().arguments(), starts, ends, steps);
    Some(
        counters
            .map(|(holder, start, end, step)| Counter { holders: vec![holder], start, end, step })
            .collect(),
    )
}

/// Loops directly inside each other; or, with no counters, just an access.
struct Nest<'c> {
    outermost: Op<'c>,
    counters: Vec<Counter<'c>>,
}

impl<'c> Nest<'c> {
    fn can_check(&self, access: Access<'c>) -> bool {
        let degree = |value| self.degree(value, &mut { FUEL });
        let mut bounds = self.counters.iter().flat_map(|counter| [counter.start, counter.end, counter.step]);
        (access.array.ty().sizes()[access.axis] != DYNAMIC || self.is_outside(access.array))
            && bounds.all(|bound| bound.ty().bits() <= 64 && degree(bound) == Some(0))
            && degree(access.index).is_some()
    }

    fn is_outside(&self, value: Value<'c>) -> bool {
        let owner = value.block().and_then(|block| block.parent());
        std::iter::successors(owner, |op| op.parent()).all(|op| op != self.outermost)
    }

    /// The counter that `value` is, perhaps as a wider type.
    fn counter(&self, value: Value<'c>) -> Option<usize> {
        let widened = value.defined_by("arith.index_cast").filter(|_| value.ty().bits() == 64);
        let holder = widened.map_or(value, |cast| cast.operand(0));
        self.counters.iter().position(|counter| counter.holders.contains(&holder))
    }

    /// 0 if `value` is the same throughout, 1 if it is linear in the counters, and else nothing.
    fn degree(&self, value: Value<'c>, fuel: &mut usize) -> Option<u8> {
        *fuel = fuel.checked_sub(1)?;
        if self.is_outside(value) {
            return Some(0);
        } else if self.counter(value).is_some() {
            return (value.ty().bits() == 64).then_some(1);
        }
        let op = value.definition()?;
        let degrees: Vec<_> =
            op.operands().into_iter().map(|x| self.degree(x, fuel)).collect::<Option<_>>()?;
        let is_size = op.name() == "memref.dim" && known_axis(op.operand(0), op.operand(1)).is_some();
        match (op.name(), degrees.iter().sum()) {
            (name, 0) => (is_size || HARMLESS.contains(&name)).then_some(0),
            ("arith.addi" | "arith.subi", _) | ("arith.muli", 1) => Some(1),
            _ => None,
        }
    }

    fn check(&self, accesses: &[Access<'c>]) {
        let b = &Builder::before(self.outermost);
        let mut early = Mapping::default();
        let mut word = |bound| b.index_cast(self.compute(b, bound, &mut early), b.index_type());
        let bounds: Vec<_> =
            self.counters.iter().map(|it| [it.start, it.end, it.step].map(&mut word)).collect();
        let runs = |[start, end, step]: [Value<'c>; 3]| {
            b.and(b.compare(Compare::Lt, start, end), b.compare(Compare::Gt, step, 0))
        };
        b.when(bounds.iter().fold(b.bool(true), |all, &one| b.and(all, runs(one))), |b| {
            let counts: Vec<_> =
                self.counters.iter().zip(&bounds).map(|(it, &bounds)| steps_taken(b, it, bounds)).collect();
            for &Access { op, array, axis, index, lanes } in accesses {
                let b = &b.at(op.location());
                let (first, slopes) = self.line(b, index, &bounds, &mut early);
                let span = Span { low: first, high: b.add(first, lanes - 1) };
                let span =
                    slopes.into_iter().fold(span, |span, (at, slope)| span.sweep(b, slope, counts[at]));
                span.check(b, b.dim(array, axis), b.bool(false), &out_of_bounds(op, axis));
            }
        });
    }

    /// A value of degree 0, computed before the loops.
    fn compute(&self, b: &Builder<'c>, value: Value<'c>, early: &mut Mapping<'c>) -> Value<'c> {
        match (early.get(&value), value.definition()) {
            (Some(&done), _) => done,
            (None, Some(op)) if !self.is_outside(value) => {
                op.operands().into_iter().for_each(|operand| _ = self.compute(b, operand, early));
                b.copy(op, early).result(0)
            }
            _ => value,
        }
    }

    /// An index on the first iteration, and what a step of each counter adds to it.
    fn line(
        &self,
        b: &Builder<'c>,
        index: Value<'c>,
        bounds: &[[Value<'c>; 3]],
        early: &mut Mapping<'c>,
    ) -> (Value<'c>, IndexMap<usize, Value<'c>>) {
        if let Some(at) = self.counter(index) {
            return (bounds[at][0], IndexMap::from([(at, bounds[at][2])]));
        }
        let Some(op) = index.definition().filter(|_| self.degree(index, &mut { FUEL }) == Some(1)) else {
            return (self.compute(b, index, early), IndexMap::new());
        };
        let [(x, mut slopes), (y, others)] = [0, 1].map(|at| self.line(b, op.operand(at), bounds, early));
        if op.name() == "arith.muli" {
            let (slopes, factor) = if slopes.is_empty() { (others, x) } else { (slopes, y) };
            return (b.mul(x, y), slopes.into_iter().map(|(at, slope)| (at, b.mul(slope, factor))).collect());
        }
        let combine = |x, y| if op.name() == "arith.addi" { b.add(x, y) } else { b.sub(x, y) };
        for (at, other) in others {
            let slope = slopes.entry(at).or_insert_with(|| b.index(0));
            *slope = combine(*slope, other);
        }
        (combine(x, y), slopes)
    }
}

/// How many steps a counter takes after its start. One that would wrap round before its end is a failure.
fn steps_taken<'c>(b: &Builder<'c>, counter: &Counter<'c>, [start, end, step]: [Value<'c>; 3]) -> Value<'c> {
    let room = b.sub(b.sub(end, 1), start);
    if step.as_integer() == Some(1) {
        return room;
    }
    let count = match room.as_integer() {
        Some(0..) => b.div(room, step),
        _ => b.binary("arith.divui", room, step),
    };
    let greatest = b.index(i64::MAX >> (64 - counter.end.ty().bits()));
    let message = "the counter of a loop around this op overflows in the step after {0}";
    b.check(Compare::Le, b.add(start, b.mul(count, step)), b.sub(greatest, step), message);
    count
}

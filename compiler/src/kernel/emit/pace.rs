//! How many elements a step along a run takes, and the loops of such steps.

use super::Lanes;
use crate::ir::{Builder, Value};
use crate::job::Isa;
use crate::kernel::describe::{Cursor, Stage};

/// The widths of the two loops that sweep a run.
#[derive(Clone, Copy)]
pub struct Pace {
    pub isa: Isa,
    /// The elements in a step of the masked loop.
    pub lanes: i64,
    /// How many of those make a step of the main loop. With none, the masked loop does everything.
    pub unroll: i64,
}

/// Up to this cost a body is unrolled, since the loop's own instructions would show.
const LIGHT: i64 = 12;
/// From this cost on, AVX-512's masks cost nothing beside a body, and a second copy would cost compile time.
const HEAVY: i64 = 24;
/// With less than this for each array that it reads, the masks and prefetches of its loads would show.
const COST_A_READ: i64 = 8;
/// A heavy body takes up to four registers at once, so that their long chains of latencies overlap, while
/// they cost this much together. Four make `exp` 18% faster than one does with AVX-512, and 45% with AVX2.
const INTERLEAVED_COST: i64 = 200;

impl Pace {
    pub fn of(stage: &Stage, isa: Isa) -> Self {
        let reads = stage.cursors.iter().filter(|cursor| cursor.is_source() && !cursor.is_uniform());
        let cost = stage.cost();
        let is_heavy = cost >= HEAVY.max(COST_A_READ * reads.count() as i64);
        let interleaved = |budget: i64, most| 1 << (budget / cost).clamp(1, most).ilog2();
        let (registers, unroll) = match isa {
            Isa::Avx512 if cost <= LIGHT => (1, 2),
            // Wide steps would be wasted on short rows.
            Isa::Avx512 if is_heavy => {
                (interleaved(INTERLEAVED_COST, if is_one_run(stage) { 4 } else { 2 }), 0)
            }
            Isa::Avx512 => (1, 1),
            _ if cost <= LIGHT => (1, 4),
            _ if is_heavy => (1, interleaved(2 * INTERLEAVED_COST, 4)),
            _ => (1, 2),
        };
        let lanes = (registers * stage.lanes(isa)).min(64);
        Self { isa, lanes, unroll }
    }

    /// Folds `step` over a run of `length` elements. It gets the position of its first lane.
    pub fn sweep<'c>(
        self,
        b: &Builder<'c>,
        length: Value<'c>,
        initial: &[Value<'c>],
        step: impl Fn(&Builder<'c>, Lanes<'c>, Value<'c>, &[Value<'c>]) -> Vec<Value<'c>>,
    ) -> Vec<Value<'c>> {
        let wide = self.lanes * self.unroll;
        let whole = b.and(length, -wide);
        let state = b.fold((0, whole, wide), initial, |b, at, state| step(b, Lanes::all(wide), at, state));
        b.fold((whole, length, self.lanes), &state, |b, at, state| {
            let divides = length.as_integer().is_some_and(|length| length % self.lanes == 0);
            let left = if divides { length } else { b.sub(length, at) };
            step(b, Lanes::first(self.isa, self.lanes, left), at, state)
        })
    }
}

/// Whether it is a map whose rows may all merge.
fn is_one_run(stage: &Stage) -> bool {
    let across = stage.inner().saturating_sub(1);
    let merges = |cursor: &Cursor| {
        let is_one_row = stage.loops[across].size.as_integer() == Some(1);
        cursor.local.is_none() && (is_one_row || cursor.repeats_along(across) == cursor.is_uniform())
    };
    stage.reductions().next().is_none() && stage.cursors.iter().all(merges)
}

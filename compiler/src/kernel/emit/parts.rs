//! Long reductions: running totals, and the cut into parts that threads can share.

use super::{Emitter, Grid, apply};
use crate::ir::{Builder, Compare, Value};
use crate::job::Isa;
use crate::kernel::describe::{Combiner, Cursor, Role, Stage};

/// A part has at least this many elements for each result, so that merging parts is a small serial step.
pub const PART_ELEMENTS: i64 = 8192;
const MAX_PARTS: i64 = 64;
/// From this many results on, threads share those instead.
const MANY_RESULTS: i64 = 1024;

/// The combination of the blocks so far. A float sum carries its rounding error into the next block
/// (Kahan), so its error is that of one block, however many there are.
#[derive(Clone, Copy)]
pub struct Total<'c> {
    pub value: Value<'c>,
    pub error: Value<'c>,
}

impl<'c> Total<'c> {
    pub fn new(b: &Builder<'c>, combiner: Combiner, value: Value<'c>) -> Self {
        Self { value, error: combiner.identity(b, value.ty()) }
    }

    pub fn add(self, b: &Builder<'c>, isa: Isa, combiner: Combiner, block: Value<'c>) -> Self {
        if !combiner.is_float_sum() {
            return Self { value: apply(b, isa, combiner.name, self.value, block), ..self };
        }
        let block = b.add(block, self.error);
        let value = b.add(self.value, block);
        let error = b.sub(block, b.sub(value, self.value));
        Self { value, error: b.select(b.compare(Compare::Lt, b.abs(error), f64::INFINITY), error, -0.0) }
    }

    /// Folds `blocks` over a range, for each of a stage's reductions, and stores the results.
    /// `blocks` gives a scalar for each.
    pub fn run(
        b: &Builder<'c>,
        (stage, isa): (&Stage<'c>, Isa),
        (begin, end): (Value<'c>, Value<'c>),
        blocks: impl FnOnce(&Builder<'c>, Value<'c>) -> Vec<Value<'c>>,
    ) {
        let start = |(cursor, combiner): (&Cursor<'c>, _)| {
            Self::new(b, combiner, cursor.start(b, |b| b.load_element(cursor.element, cursor.pointer), |x| x))
        };
        let flatten = |total: Self| [total.value, total.error];
        let initial: Vec<_> = stage.reductions().map(start).flat_map(flatten).collect();
        let totals = b.fold((begin, end, 1), &initial, |b, number, totals| {
            let totals = totals.chunks(2).map(|pair| Self { value: pair[0], error: pair[1] });
            let each = itertools::izip!(stage.reductions(), totals, blocks(b, number));
            each.flat_map(|((_, combiner), total, block)| flatten(total.add(b, isa, combiner, block)))
                .collect()
        });
        for ((cursor, _), &total) in stage.reductions().zip(totals.iter().step_by(2)) {
            b.store_element(total, cursor.pointer);
        }
    }
}

impl<'c> Cursor<'c> {
    /// What a reduction starts from: what `held` loads from its array, or its scalar, made wider by `widen`.
    pub fn start(
        &self,
        b: &Builder<'c>,
        held: impl FnOnce(&Builder<'c>) -> Value<'c>,
        widen: impl FnOnce(Value<'c>) -> Value<'c>,
    ) -> Value<'c> {
        let Role::Reduce { start, resumes, .. } = self.role else {
            unreachable!("the cursor is a reduction's")
        };
        let start = widen(start);
        b.branch(resumes, |b| vec![held(b)], |_| vec![start])[0]
    }
}

/// A cut of a stage's reduced loops. The number of parts depends on sizes alone.
pub struct Part<'c> {
    pub count: Value<'c>,
    /// The number of results of each reduction.
    results: Value<'c>,
    /// Holds 8 bytes for each reduction, part and result, if there are several parts.
    partials: Value<'c>,
}

impl<'c> Part<'c> {
    /// Has `body` compute the parts, and merges them.
    pub fn cut(emitter: &Emitter<'_, 'c>, b: &Builder<'c>, stage: &Stage<'c>, body: impl FnOnce(&Self)) {
        let parallel = stage.positions(false);
        let results = stage.count(b, parallel.clone());
        let worthwhile = b.min(b.div(stage.count(b, stage.positions(true)), PART_ELEMENTS), MAX_PARTS);
        let count =
            b.select(b.compare(Compare::Lt, results, MANY_RESULTS), b.max(b.and(worthwhile, -2), 1), 1);
        let is_cut = b.compare(Compare::Gt, count, 1);
        let bytes = b.mul(b.mul(results, count), 8 * stage.reductions().count() as i64);
        emitter.with_buffer(b, b.select(is_cut, bytes, 0), |partials| {
            let cut = Self { count, results, partials };
            body(&cut);
            b.when(is_cut, |b| {
                let grid = Grid::new(b, stage, &parallel, &[]);
                b.each((0, results, 1), |b, result| {
                    let one = stage.window(b, &grid.tile(b, result));
                    Total::run(b, (&one, emitter.isa), (b.i64(0), count), |b, part| {
                        let load = |(at, (cursor, _)): (_, (&Cursor<'c>, _))| {
                            b.load_element(
                                cursor.element,
                                b.advance(cut.partial(b, at, part), cursor.element, result),
                            )
                        };
                        (0..).zip(stage.reductions()).map(load).collect()
                    });
                });
            });
        });
    }

    /// No cut at all.
    pub fn whole(b: &Builder<'c>) -> Self {
        Self { count: b.i64(1), results: b.i64(0), partials: b.i64(0) }
    }

    /// Splits the number of a unit of work into that of a tile and that of a part.
    pub fn of_unit(&self, b: &Builder<'c>, unit: Value<'c>) -> (Value<'c>, Value<'c>) {
        self.if_cut(b, |b| vec![b.div(unit, self.count), b.rem(unit, self.count)], [unit, b.i64(0)])
    }

    /// A part's share of `blocks`, which are at least as many as the parts.
    pub fn range(&self, b: &Builder<'c>, part: Value<'c>, blocks: Value<'c>) -> (Value<'c>, Value<'c>) {
        let bounds =
            |b: &Builder<'c>| [part, b.add(part, 1)].map(|at| b.div(b.mul(blocks, at), self.count)).into();
        self.if_cut(b, bounds, [b.i64(0), blocks])
    }

    /// Spares a short reduction the divisions.
    fn if_cut(
        &self,
        b: &Builder<'c>,
        cut: impl FnOnce(&Builder<'c>) -> Vec<Value<'c>>,
        whole: [Value<'c>; 2],
    ) -> (Value<'c>, Value<'c>) {
        let pair = b.branch(b.compare(Compare::Gt, self.count, 1), cut, |_| whole.into());
        (pair[0], pair[1])
    }

    /// The stage, with its reductions sent to a part's own memory if there are several parts.
    pub fn redirect(&self, b: &Builder<'c>, stage: &Stage<'c>, part: Value<'c>) -> Stage<'c> {
        let (mut redirected, is_cut) = (stage.clone(), b.compare(Compare::Gt, self.count, 1));
        if is_cut.as_integer() == Some(0) {
            return redirected;
        }
        let reductions =
            redirected.cursors.iter_mut().filter(|cursor| matches!(cursor.role, Role::Reduce { .. }));
        for (at, cursor) in (0..).zip(reductions) {
            if let Role::Reduce { combiner, start, resumes } = &mut cursor.role {
                *start = b.select(is_cut, combiner.identity(b, cursor.element), *start);
                *resumes = b.and(*resumes, b.not(is_cut));
            }
            cursor.pointer = b.select(is_cut, self.partial(b, at, part), cursor.pointer);
            let mut span = b.i64(1);
            for position in stage.positions(false).into_iter().rev() {
                cursor.strides[position] = b.select(is_cut, span, cursor.strides[position]);
                span = b.mul(span, stage.loops[position].size);
            }
        }
        redirected
    }

    fn partial(&self, b: &Builder<'c>, reduction: i64, part: Value<'c>) -> Value<'c> {
        b.advance(
            self.partials,
            b.int_type(64),
            b.mul(b.add(b.mul(self.count, reduction), part), self.results),
        )
    }
}

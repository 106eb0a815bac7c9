//! A stage's scalar body, on vectors.

use super::extremes::{apply, clamp};
use super::lanes::is_narrow;
use super::{Lanes, Pace};
use crate::ir::{Builder, Compare, Mapping, Op, TypeExt, Value};
use crate::job::Isa;
use crate::kernel::describe::{Cursor, Role, Stage};

/// How far ahead of each load its memory is asked for. Past the L2 cache, that makes plain loads 5 to 20% faster
/// on Zen 5, and masked ones three times as fast. On Zen 3 only reductions gain, by a tenth.
const AHEAD_BYTES: i64 = 2048;
/// So few loads in a step are not worth a second copy without masks.
const MASKED_LOADS: i64 = 2;
/// Stores bypass the cache only in whole lines. With three results, half lines take ten times as long.
const LINE_BYTES: i64 = 64;

/// One run of a stage's inner loop, along which each array repeats or is contiguous.
pub struct Row<'a, 'c> {
    stage: &'a Stage<'c>,
    isa: Isa,
    pace: Pace,
    /// Where its scalars end, outside the inner loop.
    outside: Builder<'c>,
    /// The values that do not change along it, computed once.
    scalars: Mapping<'c>,
    varying: Vec<Op<'c>>,
    /// For each cursor, whether this row's stores bypass the cache.
    streams: Vec<Value<'c>>,
}

impl<'a, 'c> Row<'a, 'c> {
    /// Emits what does not change along the row.
    pub fn new(b: &Builder<'c>, stage: &'a Stage<'c>, isa: Isa) -> Self {
        let (varying, changing) = stage.varying();
        let read = |cursor: &Cursor<'c>| match cursor.role {
            Role::Index => (cursor.value, b.index_cast(cursor.pointer, cursor.element)),
            _ => (cursor.value, b.load_element(cursor.element, cursor.pointer)),
        };
        let uniform = stage.cursors.iter().filter(|cursor| cursor.is_source() && cursor.is_uniform());
        let mut scalars: Mapping = uniform.map(read).collect();
        for &op in stage.ops.iter().filter(|op| !changing.contains(&op.result(0))) {
            b.copy(op, &mut scalars);
        }
        let pace = Pace::of(stage, isa);
        let streams = |cursor: &Cursor<'c>| match cursor.role {
            Role::Write { streams }
                if streams.as_integer() != Some(0) && cursor.element.bytes() == stage.widest() =>
            {
                b.and(streams, fills_lines(b, stage, cursor))
            }
            _ => b.bool(false),
        };
        let streams = stage.cursors.iter().map(streams).collect();
        let outside = Builder::before(b.bool(false).definition().expect("a constant is an op"));
        Self { stage, isa, pace, outside, scalars, varying, streams }
    }

    /// Stores the results of a stage that has no loops.
    pub fn store_scalars(&self, b: &Builder<'c>) {
        for cursor in self.stage.cursors.iter().filter(|cursor| !cursor.is_source()) {
            b.store_element(self.scalar(cursor.value), cursor.pointer);
        }
    }

    /// Loads, computes and stores the elements from `at` on. Returns what each reduction is to combine.
    pub fn step(&self, b: &Builder<'c>, lanes: Lanes<'c>, at: Value<'c>) -> Vec<Value<'c>> {
        self.step_with(b, lanes, at, Mapping::default())
    }

    /// As [`Self::step`], but does not load the values that `vectors` has already.
    pub fn step_with(
        &self,
        b: &Builder<'c>,
        lanes: Lanes<'c>,
        at: Value<'c>,
        mut vectors: Mapping<'c>,
    ) -> Vec<Value<'c>> {
        let cursors = &self.stage.cursors;
        let sources = cursors.iter().filter(|cursor| cursor.is_source() && !cursor.is_uniform());
        let sources = Vec::from_iter(sources.filter(|cursor| !vectors.contains_key(&cursor.value)));
        b.when(self.stage.is_distant, |b| {
            sources.iter().for_each(|cursor| self.prefetch(b, cursor, lanes, at))
        });
        let load = |b: &Builder<'c>, lanes| sources.iter().map(|cursor| load(b, cursor, lanes, at)).collect();
        let pieces: i64 = sources.iter().map(|cursor| cursor.step().map_or(1, i64::abs)).sum();
        let is_costly = pieces > MASKED_LOADS || sources.iter().any(|cursor| is_narrow(cursor.element));
        let loaded = if is_costly { lanes.unmasked_if_full(b, load) } else { load(b, lanes) };
        vectors.extend(sources.iter().map(|cursor| cursor.value).zip(loaded));
        let vector = |vectors: &mut Mapping<'c>, value| {
            *vectors.entry(value).or_insert_with(|| self.outside.splat(self.scalar(value), lanes.count))
        };
        for &op in &self.varying {
            let (b, old) = (&b.at(op.location()), op.operands());
            let operands: Vec<_> = old.iter().map(|&operand| vector(&mut vectors, operand)).collect();
            let constant = |side: usize| Some((side, self.scalar(old[side]).as_float()?));
            let result = match op.name() {
                name @ ("arith.maximumf" | "arith.minimumf") => match constant(0).or_else(|| constant(1)) {
                    Some((side, bound)) if self.isa != Isa::Neon && !bound.is_nan() => {
                        clamp(b, name == "arith.maximumf", operands[1 - side], bound)
                    }
                    _ => apply(b, self.isa, name, operands[0], operands[1]),
                },
                name => b
                    .op(name)
                    .operands(operands)
                    .attrs(op.attributes())
                    .value(op.result(0).ty().vector_of(lanes.count)),
            };
            vectors.insert(op.result(0), result);
        }
        let written = cursors.iter().filter(|cursor| matches!(cursor.role, Role::Write { .. }));
        let results = Vec::from_iter(written.map(|cursor| vector(&mut vectors, cursor.value)));
        let is_main_step = !lanes.is_masked() || self.pace.unroll == 0;
        let streams = is_main_step && lanes.count * self.stage.widest() >= LINE_BYTES;
        lanes.unmasked_if_full(b, |b, lanes| {
            self.store(b, lanes, at, &results, streams);
            Vec::new()
        });
        let terms = |(cursor, _): (&Cursor<'c>, _)| {
            cursor.extend(b, vector(&mut vectors, cursor.value), self.stage.partial(b, cursor))
        };
        self.stage.reductions().map(terms).collect()
    }

    /// `results` has a vector for each cursor that writes.
    fn store(
        &self,
        b: &Builder<'c>,
        lanes: Lanes<'c>,
        at: Value<'c>,
        results: &[Value<'c>],
        may_stream: bool,
    ) {
        let cursors = self.stage.cursors.iter().zip(&self.streams);
        let written = cursors.filter(|(cursor, _)| matches!(cursor.role, Role::Write { .. }));
        let mut fields = Vec::new();
        for ((cursor, &streams), &result) in written.zip(results) {
            let (step, streams) = (cursor.step().unwrap_or(1), b.and(streams, b.bool(may_stream)));
            fields.push(result);
            if fields.len() as i64 == step {
                lanes.weave(b, &std::mem::take(&mut fields), |lanes, vector, start| {
                    let pointer = cursor.ahead(b, b.add(b.mul(at, step), start));
                    lanes.stream(b, vector, pointer, streams, self.isa.vector_bytes());
                });
            }
        }
    }

    fn prefetch(&self, b: &Builder<'c>, cursor: &Cursor<'c>, lanes: Lanes<'c>, at: Value<'c>) {
        let step = cursor.step().unwrap_or(1);
        let pays =
            self.isa == Isa::Avx512 || (self.isa == Isa::Avx2 && self.stage.reductions().next().is_some());
        let usual = || pays.then(|| b.i64(AHEAD_BYTES * step.signum()));
        let is_first_read =
            matches!(cursor.role, Role::Read) && cursor.local.is_none() && cursor.field.unwrap_or(0) == 0;
        let Some(distance) = cursor.prefetch.or_else(usual).filter(|_| is_first_read) else { return };
        let pointer = cursor.ahead(b, b.mul(at, step));
        for line in (0..lanes.count * step.abs() * cursor.element.bytes()).step_by(64) {
            b.prefetch(b.advance(pointer, b.int_type(8), b.add(distance, line)), 1);
        }
    }

    /// What stands for a value that does not change: one from outside the body stands for itself.
    fn scalar(&self, value: Value<'c>) -> Value<'c> {
        self.scalars.get(&value).copied().unwrap_or(value)
    }
}

/// Whether a row starts on a line, and is long or has neighbours that all do. Streaming the odd short row
/// makes 17 columns three times as slow.
fn fills_lines<'c>(b: &Builder<'c>, stage: &Stage<'c>, cursor: &Cursor<'c>) -> Value<'c> {
    let bytes = b.mul(stage.loops[stage.inner()].size, cursor.element.bytes());
    let is_whole = b.compare(Compare::Eq, b.and(bytes, LINE_BYTES - 1), 0);
    b.and(
        b.is_aligned(cursor.pointer, LINE_BYTES),
        b.or(is_whole, b.compare(Compare::Ge, bytes, 16 * LINE_BYTES)),
    )
}

/// A source's elements from `at` on.
fn load<'c>(b: &Builder<'c>, cursor: &Cursor<'c>, lanes: Lanes<'c>, at: Value<'c>) -> Value<'c> {
    if let Role::Index = cursor.role {
        let first = b.splat(b.index_cast(cursor.ahead(b, at), cursor.element), lanes.count);
        return b.add(first, b.steps(lanes.count));
    }
    let step = cursor.step().unwrap_or(1);
    lanes.load_stepped(b, cursor.element, cursor.ahead(b, b.mul(at, step)), (step, cursor.field))
}

//! The kernel that takes one row at a time through its stages, which reduce or map it.
//!
//! A reduction's order is the same on every CPU: element `i` of a block goes to lane `i` modulo the lanes
//! of [`LOGICAL_BYTES`], the lanes are folded by halves, and the blocks are added in order.

use super::describe::{Combiner, Cursor, NARROW_TERMS, Stage, Window};
use super::emit::{Emitter, Grid, Locals, MAX_BAND, PART_ELEMENTS, Pace, Part, Row, Total, apply};
use super::map;
use crate::ir::{Builder, TypeExt, Value};
use crate::job::Isa;

/// The accumulators of a reduction: two AVX-512 registers, or eight of SSE2 or NEON.
const LOGICAL_BYTES: i64 = 128;
/// The elements that each lane takes in a block. They are added in turn, so this bounds the error.
const BLOCK_STEPS: i64 = 32;
/// The bytes of one array in a band of rows, of which a few fit the L1 cache. At 64 x 64, bands make
/// layer norm 30% faster.
const BAND_BYTES: i64 = 8 << 10;

// The narrowest sums have lanes of two bytes.
const _: () = assert!(PART_ELEMENTS / (LOGICAL_BYTES / 2) <= NARROW_TERMS);

pub fn emit<'c>(emitter: &Emitter<'_, 'c>, b: &Builder<'c>, stages: &[Stage<'c>]) {
    let mut stages = stages.to_vec();
    stages.last_mut().into_iter().for_each(|last| emitter.stream_if_large(b, last));
    if let [only] = &stages[..] {
        let merged = only.merge(b);
        Part::cut(emitter, b, &merged, |cut| launch(emitter, b, std::slice::from_ref(&merged), cut));
    } else {
        launch(emitter, b, &stages, &Part::whole(b));
    }
}

fn launch<'c>(emitter: &Emitter<'_, 'c>, b: &Builder<'c>, stages: &[Stage<'c>], cut: &Part<'c>) {
    let outer = stages[0].positions(false);
    let (rows, across) = (stages[0].count(b, outer.clone()), outer.len() - 1);
    let time = stages.iter().fold(b.i64(0), |time, stage| b.add(time, stage.nanoseconds(b, emitter.isa)));
    let workers = emitter.workers(b, b.mul(rows, cut.count), time);
    let height = if rows.as_integer() == Some(1) { rows } else { emitter.grain(b, rows, workers) };
    let grid = Grid::new(b, &stages[0], &outer, &[height]);
    let band = band_height(b, stages);
    let locals = Locals::of(b, stages, band);
    emitter.with_buffer(b, b.mul(locals.bytes, workers), |buffer| {
        emitter.parallel(b, (b.mul(grid.count(b), cut.count), workers), |b, unit, worker| {
            let (tile, part) = cut.of_unit(b, unit);
            let (tile, places) = (grid.tile(b, tile), locals.of_worker(b, buffer, worker));
            let in_tile = |stage| cut.redirect(b, stage, part).window(b, &tile);
            let mut stages: Vec<_> = stages.iter().map(in_tile).collect();
            prefetch_next_band(b, &mut stages, across, band);
            let rows = stages[0].loops[across].size;
            b.each((0, rows, band), |b, start| {
                let size = if band.as_integer() == Some(1) { band } else { b.min(b.sub(rows, start), band) };
                for stage in &stages {
                    let stage =
                        places.attach(b, stage.window(b, &[Window { position: across, start, size }]));
                    stage.each(b, across..across + 1, &|b, row| match row.reductions().next() {
                        Some(_) => reduce(emitter, b, row, (cut, part)),
                        None => map::block(emitter, b, row),
                    });
                }
            });
        });
    });
}

/// How many rows each stage takes before the next one does. Within a row all waits for its reductions,
/// so only the other rows of a band can keep the CPU busy.
fn band_height<'c>(b: &Builder<'c>, stages: &[Stage<'c>]) -> Value<'c> {
    if stages.len() == 1 {
        return b.i64(1);
    }
    let length = stages.iter().fold(b.i64(1), |most, stage| b.max(most, stage.loops[stage.inner()].size));
    b.max(b.min(b.div(b.i64(BAND_BYTES / stages[0].widest()), length), MAX_BAND), 1)
}

/// Has the costliest of the later stages, whose rows are in the cache, ask for those of the next band.
fn prefetch_next_band<'c>(b: &Builder<'c>, stages: &mut [Stage<'c>], across: usize, band: Value<'c>) {
    let moves = |cursor: &&mut Cursor| cursor.local.is_none() && !cursor.repeats_along(across);
    let costliest = stages.iter_mut().skip(1).max_by_key(|stage| stage.cost());
    for cursor in costliest.into_iter().flat_map(|stage| &mut stage.cursors).filter(moves) {
        cursor.prefetch = Some(b.mul(b.mul(band, cursor.strides[across]), cursor.element.bytes()));
    }
}

/// Reduces one row, or a part of it.
fn reduce<'c>(
    emitter: &Emitter<'_, 'c>,
    b: &Builder<'c>,
    stage: &Stage<'c>,
    (cut, part): (&Part<'c>, Value<'c>),
) {
    let (isa, pace) = (emitter.isa, Pace::of(stage, emitter.isa));
    let width = stage.lanes(isa);
    let registers = (LOGICAL_BYTES / isa.vector_bytes()) as usize;
    let combiners: Vec<_> =
        stage.reductions().map(|(cursor, combiner)| (combiner, stage.partial(b, cursor))).collect();
    let rounds = combiners.iter().any(|(combiner, _)| combiner.rounds());
    let block = b.i64(if rounds { BLOCK_STEPS * LOGICAL_BYTES / stage.widest() } else { PART_ELEMENTS });
    let blocks = Grid::new(b, stage, &stage.positions(true), &[block]);
    Total::run(b, (stage, isa), cut.range(b, part, blocks.count(b)), |b, number| {
        let idle =
            |&(combiner, element): &(Combiner, _)| combiner.identity(b, TypeExt::vector_of(element, width));
        let initial: Vec<_> = combiners.iter().flat_map(|pair| vec![idle(pair); registers]).collect();
        let sums = emitter.tiles(b, &stage.window(b, &blocks.tile(b, number)), &initial, |b, tile, sums| {
            let row = Row::new(b, tile, isa);
            pace.sweep(b, tile.loops[tile.inner()].size, sums, |b, lanes, at, sums| {
                let each = itertools::izip!(&combiners, row.step(b, lanes, at), sums.chunks(registers));
                each.flat_map(|(&(combiner, _), values, sums)| {
                    let values = lanes.blend(b, values, combiner.identity(b, values.ty()));
                    // Each register in turn takes the next lanes. Folding by halves does not see the rotation.
                    let mut sums = sums.to_vec();
                    for first in (0..lanes.count).step_by(width as usize) {
                        sums[0] = apply(b, isa, combiner.name, sums[0], pick(b, values, first, width));
                        sums.rotate_left(1);
                    }
                    sums
                })
                .collect()
            })
        });
        let total = |((cursor, combiner), sums): ((&Cursor<'c>, _), &[Value<'c>])| {
            fold(b, isa, combiner, sums.iter().map(|&sum| cursor.extend(b, sum, cursor.element)).collect())
        };
        stage.reductions().zip(sums.chunks(registers)).map(total).collect()
    });
}

/// Combines all lanes of some vectors: the first half with the second, until one is left.
fn fold<'c>(b: &Builder<'c>, isa: Isa, combiner: Combiner, mut vectors: Vec<Value<'c>>) -> Value<'c> {
    loop {
        if let [only] = vectors[..] {
            let half = only.ty().sizes()[0] / 2;
            if half == 0 {
                let lane = b.op("vector.extract").operands([only]).attr("static_position", &[0_i64][..]);
                return lane.value(only.ty().element());
            }
            vectors = vec![pick(b, only, 0, half), pick(b, only, half, half)];
        }
        let (low, high) = vectors.split_at(vectors.len() / 2);
        vectors = low.iter().zip(high).map(|(&x, &y)| apply(b, isa, combiner.name, x, y)).collect();
    }
}

/// `count` lanes of a vector, from `first` on.
fn pick<'c>(b: &Builder<'c>, vector: Value<'c>, first: i64, count: i64) -> Value<'c> {
    if vector.ty().sizes() == [count] {
        vector
    } else {
        b.shuffle(vector, vector, &Vec::from_iter(first..first + count))
    }
}

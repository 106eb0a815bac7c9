//! The kernel for a stage that reduces nothing.

use super::describe::Stage;
use super::emit::{Emitter, Grid, Pace, Row, TILE_ROWS, round_up};
use crate::ir::{Builder, Compare, Value};

/// Threads cut a row at a multiple of this many elements, so that they share no cache line.
const CUT: i64 = 64;
/// A transposed array of so few rows is taken in pieces of all its rows, which then lie together in memory.
const FLAT_ROWS: i64 = 128;
const FLAT_COLUMNS: i64 = 256;

pub fn emit<'c>(emitter: &Emitter<'_, 'c>, b: &Builder<'c>, stage: &Stage<'c>) {
    let mut stage = stage.merge(b);
    emitter.stream_if_large(b, &mut stage);
    let all = Vec::from_iter(0..stage.loops.len());
    let total = stage.count(b, all.clone());
    let workers = emitter.workers(b, b.div(total, CUT), stage.nanoseconds(b, emitter.isa));
    let [rows, columns] = [stage.inner() - 1, stage.inner()].map(|at| b.max(stage.loops[at].size, 1));
    let shared = |b: &Builder<'c>| {
        let grain = emitter.grain(b, total, workers);
        let band = b.select(stage.is_strided(b), b.i64(TILE_ROWS), 1);
        let height = b.min(rows, round_up(b, b.div(grain, columns), band));
        let width = b.select(
            b.compare(Compare::Ge, grain, b.mul(columns, band)),
            columns,
            round_up(b, b.div(grain, height), CUT),
        );
        vec![if rows.as_integer() == Some(1) { rows } else { height }, width]
    };
    let tile = b.branch(b.compare(Compare::Gt, workers, 1), shared, |_| vec![rows, columns]);
    let is_flat = b.and(stage.is_strided(b), b.compare(Compare::Le, rows, FLAT_ROWS));
    let height: Value = if rows.as_integer() == Some(1) { rows } else { b.select(is_flat, rows, tile[0]) };
    let grid = Grid::new(b, &stage, &all, &[height, b.select(is_flat, b.i64(FLAT_COLUMNS), tile[1])]);
    emitter.parallel(b, (grid.count(b), workers), |b, unit, _| {
        block(emitter, b, &stage.window(b, &grid.tile(b, unit)));
    });
}

/// Runs the last two loops of a stage on this thread. Any others run once.
pub fn block<'c>(emitter: &Emitter<'_, 'c>, b: &Builder<'c>, stage: &Stage<'c>) {
    let (pace, inner) = (Pace::of(stage, emitter.isa), stage.inner());
    emitter.tiles(b, stage, &[], |b, tile, _| {
        tile.each(b, inner - 1..inner, &|b, stage| {
            let row = Row::new(b, stage, emitter.isa);
            pace.sweep(b, stage.loops[inner].size, &[], |b, lanes, at, _| row.step(b, lanes, at));
        });
        Vec::new()
    });
}

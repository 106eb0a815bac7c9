//! The kernel that reduces across rows, with a lane for each column.
//!
//! The order is the same on every CPU: a band of rows is combined in registers, and the bands in turn
//! into the result.

use super::describe::{Cursor, NARROW_TERMS, Role, Stage, Window};
use super::emit::{Emitter, Grid, Lanes, Pace, Part, Row, TILE_ROWS, Total, apply, round_up};
use crate::ir::{Builder, Compare, TypeExt, Value};

/// Rows that are a multiple of this many bytes apart share the sets of any L1 cache.
const CLASHING_BYTES: i64 = 2048;
/// The bytes of the rounding errors of a strip of columns. They and its results stay in the L1 cache.
const STRIP_BYTES: i64 = 16 << 10;
/// How far along each row memory is asked for. One load goes down all of a band, which the CPU
/// does not foresee: this halves the time of 4001 x 1000 `f32`s.
const AHEAD_BYTES: i64 = 1024;
/// Strips are a multiple of this many columns wide.
const CUT: i64 = 16;

const _: () = assert!(TILE_ROWS <= NARROW_TERMS);

pub fn emit<'c>(emitter: &Emitter<'_, 'c>, b: &Builder<'c>, stage: &Stage<'c>) {
    let mut stage = stage.clone();
    emitter.stream_if_large(b, &mut stage);
    let across = stage.inner() - 1;
    for cursor in stage.cursors.iter_mut().filter(|cursor| !cursor.repeats_along(across)) {
        cursor.prefetch = Some(b.i64(AHEAD_BYTES));
    }
    let (parallel, columns) = (stage.positions(false), stage.loops[stage.inner()].size);
    let bytes = stage.reductions().map(|(cursor, _)| cursor.element.bytes()).fold(stage.widest(), i64::max);
    let widest = STRIP_BYTES / bytes / stage.reductions().count().next_power_of_two() as i64;
    let bands = Grid::new(b, &stage, &stage.positions(true), &[band_rows(b, &stage)]).never_empty(b);
    Part::cut(emitter, b, &stage, |cut| {
        let others = b.mul(stage.count(b, parallel[..parallel.len() - 1].to_vec()), cut.count);
        let most = b.mul(others, b.ceil_div(columns, CUT));
        let workers = emitter.workers(b, most, stage.nanoseconds(b, emitter.isa));
        // Wide strips read memory best, so there are only as many as the threads need.
        let sharing = b.select(b.compare(Compare::Lt, others, workers), workers, 1);
        let strips = round_up(b, b.ceil_div(columns, widest), sharing);
        let grid = Grid::new(b, &stage, &parallel, &[round_up(b, b.ceil_div(columns, strips), CUT)]);
        emitter.parallel(b, (b.mul(grid.count(b), cut.count), workers), |b, unit, _| {
            let (tile, part) = cut.of_unit(b, unit);
            let strip = with_errors(b, cut.redirect(b, &stage, part).window(b, &grid.tile(b, tile)), widest);
            let (first, end) = cut.range(b, part, bands.count(b));
            b.each((first, end, 1), |b, number| {
                emitter.tiles(b, &strip.window(b, &bands.tile(b, number)), &[], |b, band, _| {
                    let is_first = b.compare(Compare::Eq, number, first);
                    Pace::of(band, emitter.isa).sweep(
                        b,
                        band.loops[band.inner()].size,
                        &[],
                        |b, lanes, at, _| {
                            add_band(emitter, b, band, (lanes, at), is_first);
                            Vec::new()
                        },
                    )
                });
            });
        });
    });
}

/// Rows that clash in the cache are taken half as many at a time, which makes 1024 x 1024 `f64`s 25% faster.
fn band_rows<'c>(b: &Builder<'c>, stage: &Stage<'c>) -> Value<'c> {
    let clashes = |cursor: &Cursor<'c>| {
        let bytes = b.mul(cursor.strides[stage.inner() - 1], cursor.element.bytes());
        b.and(b.compare(Compare::Ne, bytes, 0), b.compare(Compare::Eq, b.and(bytes, CLASHING_BYTES - 1), 0))
    };
    let any = stage.cursors.iter().fold(b.bool(false), |any, cursor| b.or(any, clashes(cursor)));
    b.select(any, b.i64(TILE_ROWS / 2), TILE_ROWS)
}

/// Gives each reduction a spare cursor, over its columns' rounding errors.
fn with_errors<'c>(b: &Builder<'c>, mut strip: Stage<'c>, width: i64) -> Stage<'c> {
    let strides = [vec![b.i64(0); strip.inner()], vec![b.i64(1)]].concat();
    let errors = |(cursor, _): (&Cursor<'c>, _)| {
        let pointer = b.stack(b.int_type(8), width * cursor.element.bytes(), 64);
        Cursor { role: Role::Spare, pointer, strides: strides.clone(), ..cursor.clone() }
    };
    let spares: Vec<_> = strip.reductions().map(errors).collect();
    strip.cursors.extend(spares);
    strip
}

/// Combines a band's rows, in the columns from `at` on, into the results.
fn add_band<'c>(
    emitter: &Emitter<'_, 'c>,
    b: &Builder<'c>,
    band: &Stage<'c>,
    (lanes, at): (Lanes<'c>, Value<'c>),
    is_first: Value<'c>,
) {
    let (isa, across) = (emitter.isa, band.inner() - 1);
    let idle = band
        .reductions()
        .map(|(cursor, combiner)| combiner.identity(b, band.partial(b, cursor).vector_of(lanes.count)));
    let sums = b.fold((0, band.loops[across].size, 1), &Vec::from_iter(idle), |b, start, sums| {
        let row = band.window(b, &[Window { position: across, start, size: b.i64(1) }]);
        let each = itertools::izip!(band.reductions(), sums, Row::new(b, &row, isa).step(b, lanes, at));
        each.map(|((_, combiner), &sum, values)| apply(b, isa, combiner.name, sum, values)).collect()
    });
    let spares = band.cursors.iter().filter(|cursor| matches!(cursor.role, Role::Spare));
    for ((cursor, combiner), spare, sum) in itertools::izip!(band.reductions(), spares, sums) {
        let places = [cursor.ahead(b, at), spare.ahead(b, at)];
        let places = &places[..1 + usize::from(combiner.is_float_sum())];
        let load = |b: &Builder<'c>, place| lanes.load(b, cursor.element, place);
        let start = |b: &Builder<'c>| {
            let value = cursor.start(b, |b| load(b, places[0]), |start| b.splat(start, lanes.count));
            [value, Total::new(b, combiner, value).error][..places.len()].to_vec()
        };
        let before = b.branch(is_first, start, |b| places.iter().map(|&place| load(b, place)).collect());
        let sum = cursor.extend(b, sum, cursor.element);
        let total = Total { value: before[0], error: before[places.len() - 1] }.add(b, isa, combiner, sum);
        places
            .iter()
            .zip([total.value, total.error])
            .for_each(|(&place, vector)| lanes.store(b, vector, place));
    }
}

//! Decides at run time how a product is computed, and how it is cut into blocks for the caches and threads.

use super::order::{CHAIN, DOT_RUN};
use super::product::Product;
use super::routines::{Routines, SWEEP_BYTES, SWEEP_ROWS};
use crate::ir::{Builder, Compare, TypeExt, Value};
use crate::kernel::emit::{Grid, round_up};

/// A block's most rows, its bytes in a row, and the terms of one pass over it. Its sums and its part of the
/// right factor then take 384 KiB each. Measured at n = 1024 with a 1 MiB L2: half the rows cost 4%.
const BLOCK_ROWS: i64 = 512;
const BLOCK_BYTES: i64 = 768;
const PASS_TERMS: i64 = 4 * CHAIN;

/// A pass over the right factor that spans more vectors than this would evict itself from the L2 cache.
const IN_PLACE_VECTORS: i64 = 8192;

/// Sizes count elements.
pub struct Plan<'c> {
    /// Whether the sums are dot products.
    pub dots: Value<'c>,
    /// Otherwise, whether the rows are so few that the right factor is swept row by row, and not in tiles.
    pub sweeps: Value<'c>,
    /// Whether each pass first copies its part of the right factor.
    pub packs: Value<'c>,
    /// The terms of a pass.
    pub depth: Value<'c>,
    /// The terms of a segment, and the number of those.
    pub segment: Value<'c>,
    pub segments: Value<'c>,
    /// The blocks of the batch, `m` and `n`.
    pub blocks: Grid<'c>,
    /// The columns of the whole product.
    pub columns: Value<'c>,
    pub workers: Value<'c>,
    /// From one row of a block's sums to the next.
    pub pitch: Value<'c>,
    /// Whether a block keeps all its sums from pass to pass. If not, its strips use the same memory in turn.
    pub keeps_sums: Value<'c>,
    /// The room for a block's sums, and for the copy of the right factor. Each is whole cache lines.
    pub sums_size: Value<'c>,
    pub packed_size: Value<'c>,
}

impl<'c> Plan<'c> {
    pub fn new(routines: &Routines<'_, 'c>, b: &Builder<'c>, product: &Product<'c>) -> Self {
        let (emitter, lanes, bytes) = (routines.emitter, routines.lanes, product.element.bytes());
        let ([m, n, k], [_, right]) = (product.sizes(), product.factors());
        let (segment, segments) = product.segments(b);
        let (dots, sweeps) = (product.uses_dots(b), b.compare(Compare::Le, m, SWEEP_ROWS));
        let depth = b.select(dots, b.i64(DOT_RUN), PASS_TERMS);
        let terms = b.min(k, depth);

        let is_strided = b.compare(Compare::Ne, right.strides[1], 1);
        let is_ragged = b.compare(Compare::Ne, b.and(n, lanes - 1), 0);
        let is_spread =
            b.compare(Compare::Below, b.i64(IN_PLACE_VECTORS * lanes), b.mul(terms, right.strides[0]));
        let packs = b.and(b.not(dots), b.or(is_strided, b.and(b.not(sweeps), b.or(is_ragged, is_spread))));

        // A static size gives a static cut unless the product is worth threads.
        let alike = b.mul(product.finish.count(b, 0..product.rows()), segments);
        let strips = b.ceil_div(m, routines.rows);
        let most = b.mul(b.mul(alike, strips), b.ceil_div(n, BLOCK_BYTES / bytes));
        let workers = emitter.workers(b, most, product.nanoseconds(b, emitter.isa));
        let in_place_sweeps = b.and(sweeps, b.not(b.or(dots, packs)));
        let swept = |b: &Builder<'c>| vec![cut(b, n, (SWEEP_BYTES / bytes, lanes), (alike, workers))];
        let width = b.branch(in_place_sweeps, swept, |b| vec![b.i64(BLOCK_BYTES / bytes)])[0];
        let height = cut(b, m, (BLOCK_ROWS, routines.rows), (b.mul(alike, b.ceil_div(n, width)), workers));

        let pitch = b.min(width, round_up(b, n, lanes));
        let keeps_sums = b.compare(Compare::Gt, k, depth);
        let lines = |size| round_up(b, size, 64 / bytes);
        Self {
            blocks: Grid::new(b, &product.finish, &Vec::from_iter(0..product.rows() + 2), &[height, width]),
            sums_size: lines(b.mul(b.select(keeps_sums, height, routines.rows), pitch)),
            packed_size: b.select(packs, lines(b.mul(terms, round_up(b, pitch, routines.panel()))), 0),
            columns: n,
            dots,
            sweeps,
            packs,
            depth,
            segment,
            segments,
            workers,
            pitch,
            keeps_sums,
        }
    }
}

/// The length of even pieces of `size`: at most `longest`, and a multiple of `step`. Long pieces are the
/// faster, so there are only as many as it takes, with `others` units of work for each, to occupy the workers.
fn cut<'c>(
    b: &Builder<'c>,
    size: Value<'c>,
    (longest, step): (i64, i64),
    (others, workers): (Value<'c>, Value<'c>),
) -> Value<'c> {
    let wanted = b.ceil_div(b.mul(b.sub(workers, 1), 2), b.max(others, 1));
    let pieces = round_up(b, b.max(b.ceil_div(size, longest), wanted), b.min(workers, 2));
    round_up(b, b.ceil_div(size, pieces), step)
}

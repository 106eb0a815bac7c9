//! Computes a product block by block. A unit of work is one segment of the terms of one block of results.
//!
//! It takes passes over the terms. A pass goes down the block in strips of a register tile's rows, and the
//! last pass finishes each strip while its sums are in the L1 cache.

use super::order::nothing;
use super::plan::Plan;
use super::product::Product;
use super::routines::{Routines, Strip};
use crate::ir::{Builder, Compare, TypeExt, Value};
use crate::kernel::describe::{Role, Window};
use crate::kernel::emit::{Emitter, Tile};
use crate::kernel::map;

struct Unit<'a, 'c> {
    routines: &'a Routines<'a, 'c>,
    plan: &'a Plan<'c>,
    block: Product<'c>,
    sums: Value<'c>,
    packed: Value<'c>,
    /// Its range of the terms.
    begin: Value<'c>,
    end: Value<'c>,
    /// Whether it sets up the sums, and whether it takes them through the epilogue.
    starts: Value<'c>,
    finishes: Value<'c>,
}

/// If there are several segments, a second round of units, which have no terms, merges and finishes them.
pub fn emit<'c>(emitter: &Emitter<'_, 'c>, b: &Builder<'c>, product: &Product<'c>) {
    let (routines, element) = (&Routines::new(emitter, product), product.element);
    let plan = &Plan::new(routines, b, product);
    let (blocks, is_whole) = (plan.blocks.count(b), b.compare(Compare::Eq, plan.segments, 1));
    let all_packed = b.mul(plan.workers, plan.packed_size);
    let all_sums = b.mul(b.select(is_whole, plan.workers, b.mul(blocks, plan.segments)), plan.sums_size);
    emitter.with_buffer(b, b.mul(b.add(all_packed, all_sums), element.bytes()), |memory| {
        b.each((0, b.min(plan.segments, 2), 1), |b, round| {
            let merges = b.compare(Compare::Eq, round, 1);
            let shares = b.select(merges, b.i64(1), plan.segments);
            emitter.parallel(b, (b.mul(blocks, shares), plan.workers), |b, unit, worker| {
                let number = b.div(unit, shares);
                let segment = if number == unit { b.i64(0) } else { b.rem(unit, shares) };
                let place = b.select(is_whole, worker, b.add(b.mul(number, plan.segments), segment));
                let sums = b.advance(memory, element, b.add(all_packed, b.mul(place, plan.sums_size)));
                b.when(merges, |b| routines.merge(b, sums, plan.sums_size, plan.segments));
                let begin = b.mul(segment, plan.segment);
                let unit = Unit {
                    routines,
                    plan,
                    block: product.window(b, &plan.blocks.tile(b, number)),
                    sums,
                    packed: b.advance(memory, element, b.mul(worker, plan.packed_size)),
                    begin,
                    end: b.select(merges, begin, b.min(b.add(begin, plan.segment), product.sizes()[2])),
                    starts: b.not(merges),
                    finishes: b.or(is_whole, merges),
                };
                b.each((begin, b.max(unit.end, 1), plan.depth), |b, term| unit.pass(b, term));
            });
        });
    });
}

impl<'c> Unit<'_, 'c> {
    fn pass(&self, b: &Builder<'c>, term: Value<'c>) {
        let (Self { routines, plan, block, .. }, element) = (self, self.block.element);
        let ([rows, columns, _], remaining) = (block.sizes(), b.sub(self.end, term));
        let depth = b.min(remaining, plan.depth);
        let (right, spacing) = self.right(b, term, depth);
        let is_first = b.and(self.starts, b.compare(Compare::Eq, term, self.begin));
        let is_last = b.and(self.finishes, b.compare(Compare::Le, remaining, plan.depth));
        b.each((0, rows, routines.rows), |b, start| {
            let size = b.min(b.sub(rows, start), routines.rows);
            let part = block.window(b, &[Window { position: block.rows(), start, size }]);
            let pointer =
                b.advance(self.sums, element, b.mul(b.select(plan.keeps_sums, start, 0), plan.pitch));
            let sums = Tile { pointer, strides: [plan.pitch, b.i64(1)] };
            b.when(is_first, |b| self.start(b, &part, sums));
            let left = part.factors()[0].starting(b, element, b.i64(0), term);
            let strip = Strip { left, right, sums, rows: size, columns, depth };
            let tiles = |b: &Builder<'c>| routines.tiles(b, &strip, spacing, plan.columns);
            let chains = |b: &Builder<'c>| b.either(plan.sweeps, |b| routines.sweep(b, &strip), tiles);
            b.either(plan.dots, |b| routines.dots(b, &strip), chains);
            b.when(is_last, |b| {
                let mut finish = part.finish;
                finish.cursors[0].pointer = pointer;
                finish.cursors[0].strides[block.rows()] = plan.pitch;
                map::block(routines.emitter, b, &finish);
            });
        });
    }

    /// A pass's part of the right factor, packed if need be, and the distance from one panel to the next.
    fn right(&self, b: &Builder<'c>, term: Value<'c>, depth: Value<'c>) -> (Tile<'c>, Value<'c>) {
        let (Self { routines, plan, block, .. }, element) = (self, self.block.element);
        let (own, columns) = (block.factors()[1].starting(b, element, term, b.i64(0)), block.sizes()[1]);
        let panel = b.select(plan.sweeps, plan.pitch, routines.panel());
        b.when(plan.packs, |b| routines.pack(b, own, self.packed, [depth, columns], panel));
        let choose = |packed, in_place| b.select(plan.packs, packed, in_place);
        let strides = [choose(panel, own.strides[0]), choose(b.i64(1), own.strides[1])];
        (Tile { pointer: choose(self.packed, own.pointer), strides }, b.mul(choose(depth, b.i64(1)), panel))
    }

    /// The first segment's sums start from the result's own start, and the others from nothing.
    fn start(&self, b: &Builder<'c>, strip: &Product<'c>, sums: Tile<'c>) {
        let ((result, held), [rows, columns, _]) = (strip.result(), strip.sizes());
        let Role::Reduce { start, resumes, .. } = result.role else {
            unreachable!("a product is a reduction")
        };
        let is_first = b.compare(Compare::Eq, self.begin, 0);
        let start = b.select(is_first, b.index_cast(start, strip.element), nothing(b, strip.element));
        self.routines.fill(b, sums.pointer, b.mul(self.plan.pitch, self.routines.rows), start);
        b.when(b.and(is_first, resumes), |b| {
            self.routines.emitter.copy_tile(
                b,
                strip.element.bytes(),
                (held, sums),
                [rows, columns],
                b.bool(false),
            );
        });
    }
}

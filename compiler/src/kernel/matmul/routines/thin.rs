//! Products with so few rows or columns that they take as long as reading the large factor, in place.

use super::{Routines, Strip, add_to};
use crate::ir::{Builder, Compare, TypeExt, Value};
use crate::kernel::emit::Lanes;
use crate::kernel::matmul::order::{dot_chains, multiply_add, nothing};

/// The most rows, and bytes in each, of a sweep. Its sums stay in the L1 cache.
pub const SWEEP_ROWS: i64 = 3;
pub const SWEEP_BYTES: i64 = 4096;

impl<'c> Routines<'_, 'c> {
    /// Computes a strip by adding multiples of whole rows of the right factor, which it so reads in order.
    pub fn sweep(&self, b: &Builder<'c>, strip: &Strip<'c>) {
        self.on_strip(b, "sweep", strip, b.i64(0), |b, strip, _| {
            let (element, size) = (self.element, b.mul(strip.rows, strip.sums.strides[0]));
            let chains = b.stack(b.int_type(8), SWEEP_ROWS * SWEEP_BYTES, 64);
            self.each_chain(b, strip.depth, |b, begin, end| {
                self.fill(b, chains, size, nothing(b, element));
                b.each((begin, end, 1), |b, term| {
                    let ys = strip.right.at(b, element, term, b.i64(0));
                    b.each((0, strip.rows, 1), |b, row| {
                        let x = b.splat(b.load(element, strip.left.at(b, element, row, term)), self.lanes);
                        let chains = b.advance(chains, element, b.mul(row, strip.sums.strides[0]));
                        self.along_row(b, strip.columns, ys, |b, column, y| {
                            let chain = b.advance(chains, element, column);
                            b.store(multiply_add(b, x, y, b.load(self.vector(), chain)), chain);
                        });
                    });
                });
                self.add(b, strip.sums.pointer, chains, size);
            });
        });
    }

    /// Computes a strip as dot products. The terms are contiguous, and the last vector of them may reach
    /// back before the strip's first.
    pub fn dots(&self, b: &Builder<'c>, strip: &Strip<'c>) {
        self.on_strip(b, "dots", strip, strip.right.strides[1], |b, strip, spacing| {
            let (element, count) = (self.element, dot_chains(self.element));
            let (ty, whole) = (element.vector_of(count), b.and(strip.depth, -count));
            let repeated = Lanes::first(self.emitter.isa, count, b.sub(b.add(whole, count), strip.depth));
            b.each((0, strip.columns, 1), |b, column| {
                let ys = b.advance(strip.right.pointer, element, b.mul(column, spacing));
                b.each((0, strip.rows, 1), |b, row| {
                    let xs = strip.left.at(b, element, row, b.i64(0));
                    let step = |b: &Builder<'c>, term: Value<'c>, chains| {
                        let [x, y] = [xs, ys].map(|terms| b.load(ty, b.advance(terms, element, term)));
                        multiply_add(b, x, y, chains)
                    };
                    let chains = b.fold((0, whole, count), &[nothing(b, ty)], |b, term, chains| {
                        vec![step(b, term, chains[0])]
                    })[0];
                    let tail = |b: &Builder<'c>| {
                        vec![repeated.blend(b, chains, step(b, b.sub(strip.depth, count), chains))]
                    };
                    let chains = b.branch(b.compare(Compare::Lt, whole, strip.depth), tail, |_| vec![chains]);
                    add_to(b, strip.sums.at(b, element, row, column), pairwise(b, chains[0]));
                });
            });
        });
    }
}

/// The sum of a vector's lanes, by adding its halves until one is left.
fn pairwise<'c>(b: &Builder<'c>, mut vector: Value<'c>) -> Value<'c> {
    while let half @ 1.. = vector.ty().sizes()[0] / 2 {
        let [low, high] =
            [0, half].map(|first| b.shuffle(vector, vector, &Vec::from_iter(first..first + half)));
        vector = b.add(low, high);
    }
    vector
}

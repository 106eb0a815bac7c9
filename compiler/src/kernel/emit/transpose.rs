//! Copies a tile between any strides, transposing in registers where it can.

use super::{Emitter, Lanes};
use crate::ir::{Builder, Compare, Type, TypeExt, Value};

/// The most rows of a block that is transposed in registers. More would cost compile time, for little.
const MAX_BLOCK: i64 = 8;

/// How many lines ahead the array whose lines lie far apart is asked for.
const LINES_AHEAD: i64 = 64;

/// A matrix in memory.
#[derive(Clone, Copy)]
pub struct Tile<'c> {
    pub pointer: Value<'c>,
    /// From row to row, and from column to column.
    pub strides: [Value<'c>; 2],
}

impl<'c> Tile<'c> {
    /// The address of an element.
    pub fn at(self, b: &Builder<'c>, element: Type<'c>, row: Value<'c>, column: Value<'c>) -> Value<'c> {
        b.advance(self.pointer, element, b.add(b.mul(row, self.strides[0]), b.mul(column, self.strides[1])))
    }

    /// The part of it that starts at an element.
    pub fn starting(self, b: &Builder<'c>, element: Type<'c>, row: Value<'c>, column: Value<'c>) -> Self {
        Self { pointer: self.at(b, element, row, column), ..self }
    }
}

impl<'c> Emitter<'_, 'c> {
    /// Copies `size[0]` rows and `size[1]` columns of elements of `bytes`. If `streams` holds, stores may
    /// bypass the cache.
    pub fn copy_tile(
        &self,
        b: &Builder<'c>,
        bytes: i64,
        (from, to): (Tile<'c>, Tile<'c>),
        size: [Value<'c>; 2],
        streams: Value<'c>,
    ) {
        let arguments =
            [&[from.pointer, to.pointer, streams][..], &from.strides, &to.strides, &size].concat();
        self.call_shared(b, &format!("copy{bytes}"), &arguments, |b, arguments| {
            // Rows and columns change places if the target is then contiguous along a row.
            let turns =
                b.and(b.compare(Compare::Eq, arguments[5], 1), b.compare(Compare::Ne, arguments[6], 1));
            let pair = |at: usize| {
                [0, 1].map(|side| b.select(turns, arguments[at + 1 - side], arguments[at + side]))
            };
            let (from, to) = (
                Tile { pointer: arguments[0], strides: pair(3) },
                Tile { pointer: arguments[1], strides: pair(5) },
            );
            let element = b.int_type(8 * bytes as u32);
            let block = MAX_BLOCK.min(self.isa.vector_bytes() / bytes);
            Copy { from, to, element, block }.emit(b, pair(7), arguments[2]);
        });
    }
}

struct Copy<'c> {
    from: Tile<'c>,
    to: Tile<'c>,
    element: Type<'c>,
    block: i64,
}

impl<'c> Copy<'c> {
    fn emit(&self, b: &Builder<'c>, [rows, columns]: [Value<'c>; 2], streams: Value<'c>) {
        let is_unit = |stride| b.compare(Compare::Eq, stride, 1);
        let transposes = b.and(is_unit(self.from.strides[0]), is_unit(self.to.strides[1]));
        let [block_rows, block_columns] =
            [rows, columns].map(|size| b.select(transposes, b.and(size, -self.block), 0));
        let alignment = self.block * self.element.bytes();
        let second_row = self.to.at(b, self.element, b.i64(1), b.i64(0));
        let aligned = b.and(b.is_aligned(self.to.pointer, alignment), b.is_aligned(second_row, alignment));
        let streams = b.and(b.and(streams, aligned), b.bool(alignment >= 32));
        // The longer side is the one whose lines lie far apart, so each of those is taken whole, in turn.
        let is_wide = b.compare(Compare::Gt, columns, rows);
        let order = |x, y| [b.select(is_wide, y, x), b.select(is_wide, x, y)];
        let [outer, inner] = order(block_rows, block_columns);
        b.each((0, outer, self.block), |b, far| {
            b.each((0, inner, self.block), |b, near| {
                let [row, column] = [b.select(is_wide, near, far), b.select(is_wide, far, near)];
                self.transpose(b, row, column, is_wide, streams);
            });
        });

        let all_done = b.select(b.compare(Compare::Eq, block_columns, columns), block_rows, 0);
        b.each((all_done, rows, 1), |b, row| {
            let done = b.select(b.compare(Compare::Lt, row, block_rows), block_columns, 0);
            let starts = [self.from, self.to].map(|tile| tile.at(b, self.element, row, done));
            b.fold((done, columns, 1), &starts, |b, _, pointers| {
                b.store(b.load(self.element, pointers[0]), pointers[1]);
                let next =
                    |(&pointer, tile): (_, Tile<'c>)| b.advance(pointer, self.element, tile.strides[1]);
                pointers.iter().zip([self.from, self.to]).map(next).collect()
            });
        });
    }

    fn transpose(
        &self,
        b: &Builder<'c>,
        row: Value<'c>,
        column: Value<'c>,
        is_wide: Value<'c>,
        streams: Value<'c>,
    ) {
        let (lanes, count) = (Lanes::all(self.block), self.block);
        let (source, target) =
            (self.from.at(b, self.element, row, column), self.to.at(b, self.element, row, column));
        let line =
            |b: &Builder<'c>, first, stride, at: i64| b.advance(first, self.element, b.mul(stride, at));
        let (far, stride) =
            (b.select(is_wide, source, target), b.select(is_wide, self.from.strides[1], self.to.strides[0]));
        b.when(b.or(is_wide, b.not(streams)), |b| {
            (0..count).for_each(|at| b.prefetch(line(b, far, stride, LINES_AHEAD + at), 2))
        });
        let load = |at| lanes.load(b, self.element, line(b, source, self.from.strides[1], at));
        let vectors = transposed(b, (0..count).map(load).collect());
        let store = |b: &Builder<'c>, bypasses| {
            for (at, &vector) in (0..).zip(&vectors) {
                let pointer = line(b, target, self.to.strides[0], at);
                lanes.stream(b, vector, pointer, b.bool(bypasses), count * self.element.bytes());
            }
        };
        b.either(streams, |b| store(b, true), |b| store(b, false));
    }
}

/// The transpose of a square of vectors, whose side is a power of two. Each round swaps the corners of
/// squares of twice the size.
pub fn transposed<'c>(b: &Builder<'c>, mut vectors: Vec<Value<'c>>) -> Vec<Value<'c>> {
    let count = vectors.len() as i64;
    for side in (0..count.ilog2()).map(|round| 1 << round) {
        for upper in (0..count).filter(|row| row & side == 0).map(|row| row as usize) {
            let (x, y) = (vectors[upper], vectors[upper + side as usize]);
            let picks = |shift| {
                Vec::from_iter(
                    (0..count).map(|lane| shift + if lane & side == 0 { lane } else { count + lane - side }),
                )
            };
            vectors[upper] = b.shuffle(x, y, &picks(0));
            vectors[upper + side as usize] = b.shuffle(x, y, &picks(side));
        }
    }
    vectors
}

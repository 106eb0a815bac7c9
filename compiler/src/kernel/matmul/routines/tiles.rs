//! The register tile, which does nearly all the work of a large product.

use super::{Routines, Strip, TILE_VECTORS, add_to};
use crate::ir::{Builder, Value};
use crate::kernel::emit::Tile;
use crate::kernel::matmul::order::{multiply_add, nothing};

impl<'c> Routines<'_, 'c> {
    /// Computes a strip in register tiles: whole panels, which are `spacing` apart in the right factor, and
    /// then single vectors. `all_columns`, those of the product, may show that one kind is never needed.
    pub fn tiles(&self, b: &Builder<'c>, strip: &Strip<'c>, spacing: Value<'c>, all_columns: Value<'c>) {
        let all_vectors = b.ceil_div(all_columns, self.lanes).as_integer();
        let panels = b.div(b.ceil_div(strip.columns, self.lanes), TILE_VECTORS);
        let done = b.mul(panels, self.panel());
        if all_vectors.is_none_or(|vectors| vectors >= TILE_VECTORS) {
            self.tile_row(b, &Strip { columns: done, ..*strip }, TILE_VECTORS, spacing);
        }
        if all_vectors.is_none_or(|vectors| vectors % TILE_VECTORS != 0) {
            let [right, sums] =
                [(strip.right, b.mul(panels, spacing)), (strip.sums, done)].map(|(tile, passed)| Tile {
                    pointer: b.advance(tile.pointer, self.element, passed),
                    ..tile
                });
            let rest = Strip { right, sums, columns: b.sub(strip.columns, done), ..*strip };
            self.tile_row(b, &rest, 1, b.i64(self.lanes));
        }
    }

    fn tile_row(&self, b: &Builder<'c>, strip: &Strip<'c>, vectors: i64, spacing: Value<'c>) {
        self.on_strip(b, &format!("tiles{vectors}"), strip, spacing, |b, strip, spacing| {
            // Rows past the last repeat it, and their sums are never used.
            let last = b.sub(strip.rows, 1);
            let row = |row: i64| strip.left.at(b, self.element, b.min(last, row), b.i64(0));
            let rows = Vec::from_iter([strip.left.pointer].into_iter().chain((1..self.rows).map(row)));
            b.each((0, b.ceil_div(strip.columns, vectors * self.lanes), 1), |b, tile| {
                let panel = b.advance(strip.right.pointer, self.element, b.mul(tile, spacing));
                let sums = b.advance(strip.sums.pointer, self.element, b.mul(tile, vectors * self.lanes));
                let ahead = strip.left.at(b, self.element, b.add(tile, self.rows), b.i64(0));
                let none = vec![nothing(b, self.vector()); (self.rows * vectors) as usize];
                self.each_chain(b, strip.depth, |b, begin, end| {
                    let chains = b.fold((begin, end, 1), &none, |b, term, chains| {
                        let ys = b.advance(panel, self.element, b.mul(term, strip.right.strides[0]));
                        let ys =
                            Vec::from_iter((0..vectors).map(|at| b.load(self.vector(), self.nth(b, ys, at))));
                        let offset = b.mul(term, strip.left.strides[1]);
                        b.prefetch(b.advance(ahead, self.element, offset), 2);
                        let row = |(&row, chains): (_, &[Value<'c>])| {
                            let x = b.splat(
                                b.load(self.element, b.advance(row, self.element, offset)),
                                self.lanes,
                            );
                            Vec::from_iter(
                                ys.iter().zip(chains).map(|(&y, &chain)| multiply_add(b, x, y, chain)),
                            )
                        };
                        rows.iter().zip(chains.chunks(vectors as usize)).flat_map(row).collect()
                    });
                    chains.chunks(vectors as usize).fold(sums, |sums, chains| {
                        (0..).zip(chains).for_each(|(at, &chain)| add_to(b, self.nth(b, sums, at), chain));
                        b.advance(sums, self.element, strip.sums.strides[0])
                    });
                });
            });
        });
    }

    /// The address of a row's vector.
    fn nth(&self, b: &Builder<'c>, row: Value<'c>, vector: i64) -> Value<'c> {
        b.advance(row, self.element, vector * self.lanes)
    }
}

//! Copies the right factor into the order in which it is read.

use super::Routines;
use crate::ir::{Builder, Compare, TypeExt, Value};
use crate::kernel::emit::Tile;
use crate::kernel::matmul::order::nothing;

/// How many rows ahead packing asks for memory. It halves the time of packing at n = 1024.
const PACK_AHEAD: i64 = 6;

impl<'c> Routines<'_, 'c> {
    /// Copies a part of the right factor into panels of `panel` columns. If its rows are contiguous, the
    /// panels are a register tile's.
    pub fn pack(
        &self,
        b: &Builder<'c>,
        from: Tile<'c>,
        to: Value<'c>,
        size: [Value<'c>; 2],
        panel: Value<'c>,
    ) {
        let (element, [depth, columns]) = (self.element, size);
        let by_rows = |b: &Builder<'c>| {
            let arguments = [from.pointer, from.strides[0], to, depth, columns];
            self.call(b, "pack", arguments, |b, [from, stride, to, depth, columns]| {
                b.each((0, depth, 1), |b, term| {
                    let row = b.advance(from, element, b.mul(term, stride));
                    let ahead = b.advance(row, element, b.mul(stride, PACK_AHEAD));
                    self.along_row(b, columns, row, |b, column, vector| {
                        b.prefetch(b.advance(ahead, element, column), 2);
                        let panel = b.binary("arith.divui", column, self.panel());
                        let rows_before = b.add(b.mul(panel, b.sub(depth, 1)), term);
                        b.store(
                            vector,
                            b.advance(to, element, b.add(b.mul(rows_before, self.panel()), column)),
                        );
                    });
                });
            });
        };
        let by_panels = |b: &Builder<'c>| {
            b.each((0, columns, panel), |b, column| {
                let to = Tile {
                    pointer: b.advance(to, element, b.mul(column, depth)),
                    strides: [panel, b.i64(1)],
                };
                let width = b.min(b.sub(columns, column), panel);
                // What the memory held before may be subnormal, which is slow on some CPUs.
                let is_partial = b.compare(Compare::Lt, width, panel);
                b.when(is_partial, |b| self.fill(b, to.pointer, b.mul(panel, depth), nothing(b, element)));
                let from = from.starting(b, element, b.i64(0), column);
                self.emitter.copy_tile(b, element.bytes(), (from, to), [depth, width], b.bool(false));
            });
        };
        b.either(b.compare(Compare::Eq, from.strides[1], 1), by_rows, by_panels);
    }
}

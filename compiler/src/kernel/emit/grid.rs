//! Cuts loops into tiles, and numbers those.

use crate::ir::{Builder, Operand, Value};
use crate::kernel::describe::{Stage, Window};

/// The tiles of some loops, numbered with the last loop fastest.
pub struct Grid<'c>(Vec<Axis<'c>>);

struct Axis<'c> {
    position: usize,
    size: Value<'c>,
    tile: Value<'c>,
    count: Value<'c>,
}

impl<'c> Grid<'c> {
    /// The last of these loops have the tile sizes `tiles`, which are positive, and the others 1.
    pub fn new(b: &Builder<'c>, stage: &Stage<'c>, positions: &[usize], tiles: &[Value<'c>]) -> Self {
        let tiles = std::iter::repeat_n(b.i64(1), positions.len() - tiles.len()).chain(tiles.iter().copied());
        let axis = |(&position, tile): (&usize, Value<'c>)| {
            let size = stage.loops[position].size;
            Axis { position, size, tile, count: b.ceil_div(size, tile) }
        };
        Self(positions.iter().zip(tiles).map(axis).collect())
    }

    /// Makes it have a tile, an empty one, even if a loop has no iterations.
    pub fn never_empty(mut self, b: &Builder<'c>) -> Self {
        let present = self.0.iter().fold(b.i64(1), |least, axis| b.min(least, axis.size));
        for axis in &mut self.0 {
            (axis.size, axis.count) = (b.mul(axis.size, present), b.max(b.mul(axis.count, present), 1));
        }
        let last = self.0.last().map(|axis| axis.position);
        self.0
            .iter_mut()
            .filter(|axis| Some(axis.position) != last)
            .for_each(|axis| axis.size = b.max(axis.size, 1));
        self
    }

    pub fn count(&self, b: &Builder<'c>) -> Value<'c> {
        self.0.iter().fold(b.i64(1), |count, axis| b.mul(count, axis.count))
    }

    /// The tile with this number.
    pub fn tile(&self, b: &Builder<'c>, mut number: Value<'c>) -> Vec<Window<'c>> {
        let outermost = self.0.iter().position(|axis| axis.count.as_integer() != Some(1));
        let window = |(at, axis): (usize, &Axis<'c>)| {
            let mut step = b.i64(0);
            if Some(at) == outermost {
                step = number;
            } else if axis.count.as_integer() != Some(1) {
                (step, number) = (
                    b.binary("arith.remui", number, axis.count),
                    b.binary("arith.divui", number, axis.count),
                );
            }
            let start = b.mul(step, axis.tile);
            let size = if axis.tile.as_integer() == Some(1) {
                axis.tile
            } else {
                b.min(b.sub(axis.size, start), axis.tile)
            };
            Window { position: axis.position, start, size }
        };
        self.0.iter().enumerate().rev().map(window).collect()
    }
}

/// The least positive multiple of `step` that is not below `x`.
pub fn round_up<'c>(b: &Builder<'c>, x: Value<'c>, step: impl Operand<'c>) -> Value<'c> {
    b.mul(b.ceil_div(b.max(x, 1), step), step)
}

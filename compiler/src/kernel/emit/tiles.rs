//! Gives a kernel's one vector loop arrays of any strides, by passing tiles of them through the stack.

use super::Emitter;
use super::transpose::Tile;
use crate::ir::{Builder, Compare, TypeExt, Value};
use crate::kernel::describe::{Cursor, Role, Stage, Window};

/// The rows of a tile: enough for a transposed array to fill whole cache lines.
pub const TILE_ROWS: i64 = 16;
/// The bytes of all tiles of a stage, which stay in the L1 cache and fit a small stack.
const TILES_BYTES: i64 = 32 << 10;
const MAX_TILE_BYTES: i64 = 16 << 10;
/// The bytes of a tile of one row. A kernel may have one for each array of each stage.
const ROW_TILE_BYTES: i64 = 1 << 10;

impl<'c> Stage<'c> {
    /// Whether some array turns out to be neither contiguous nor repeated along the inner loop.
    pub fn is_strided(&self, b: &Builder<'c>) -> Value<'c> {
        self.cursors.iter().fold(b.bool(false), |any, cursor| b.or(any, is_strided(b, cursor)))
    }
}

fn is_strided<'c>(b: &Builder<'c>, cursor: &Cursor<'c>) -> Value<'c> {
    let stride = cursor.strides[cursor.strides.len() - 1];
    if cursor.is_uniform() || cursor.step().is_some() {
        b.bool(false)
    } else {
        b.compare(Compare::Ne, stride, 1)
    }
}

impl<'c> Emitter<'_, 'c> {
    /// Folds `body` over tiles of the last two loops, in which each array is contiguous or repeats along
    /// the inner one. If the arrays are so already, there is one tile. Up to [`TILE_ROWS`] are never cut.
    pub fn tiles(
        &self,
        b: &Builder<'c>,
        stage: &Stage<'c>,
        initial: &[Value<'c>],
        body: impl FnOnce(&Builder<'c>, &Stage<'c>, &[Value<'c>]) -> Vec<Value<'c>>,
    ) -> Vec<Value<'c>> {
        let candidates =
            stage.cursors.iter().filter(|cursor| is_strided(b, cursor).as_integer() != Some(0)).count();
        if candidates == 0 {
            return body(b, stage, initial);
        }
        let (across, inner) = (stage.inner() - 1, stage.inner());
        let (height, bytes) = match stage.loops[across].size.as_integer() {
            Some(1) => (1, ROW_TILE_BYTES),
            _ => (TILE_ROWS, (TILES_BYTES / candidates.next_power_of_two() as i64).min(MAX_TILE_BYTES)),
        };
        let width = bytes / stage.widest() / height;
        let any = stage.is_strided(b);
        let cut =
            |b: &Builder<'c>, position: usize, most: i64, state: &[Value<'c>], each: Box<Each<'_, 'c>>| {
                let size = stage.loops[position].size;
                let step = b.select(any, b.i64(most), b.max(size, 1));
                b.fold((0, b.max(size, 1), step), state, |b, start, state| {
                    each(b, Window { position, start, size: b.min(b.sub(size, start), step) }, state)
                })
            };
        let band = |b: &Builder<'c>, rows, state: &[Value<'c>]| {
            let tile = |b: &Builder<'c>, columns, state: &[Value<'c>]| {
                self.staged(b, &stage.window(b, &[rows, columns]), (height, width), |tile| {
                    body(b, tile, state)
                })
            };
            cut(b, inner, width, state, Box::new(tile))
        };
        cut(b, across, height, initial, Box::new(band))
    }

    fn staged(
        &self,
        b: &Builder<'c>,
        tile: &Stage<'c>,
        (height, width): (i64, i64),
        body: impl FnOnce(&Stage<'c>) -> Vec<Value<'c>>,
    ) -> Vec<Value<'c>> {
        let (across, inner) = (tile.inner() - 1, tile.inner());
        let (mut staged, mut stores) = (tile.clone(), Vec::new());
        for cursor in &mut staged.cursors {
            let is_staged = is_strided(b, cursor);
            if is_staged.as_integer() == Some(0) {
                continue;
            }
            let (bytes, repeats) = (cursor.element.bytes(), cursor.repeats_along(across));
            let rows = match cursor.role {
                Role::Reduce { .. } => b.i64(1),
                _ if repeats => b.min(tile.loops[across].size, 1),
                _ => tile.loops[across].size,
            };
            let size = [rows, tile.loops[inner].size];
            let own =
                Tile { pointer: cursor.pointer, strides: [cursor.strides[across], cursor.strides[inner]] };
            let room = b.stack(b.int_type(8), bytes * width * if repeats { 1 } else { height }, 64);
            let copy = Tile { pointer: room, strides: [b.i64(if repeats { 0 } else { width }), b.i64(1)] };
            let mut bypasses = b.bool(false);
            match &mut cursor.role {
                Role::Write { streams } => {
                    (bypasses, *streams) = (*streams, b.and(*streams, b.not(is_staged)))
                }
                _ => b.when(is_staged, |b| self.copy_tile(b, bytes, (own, copy), size, bypasses)),
            }
            if !cursor.is_source() {
                stores.push((is_staged, bytes, (copy, own), size, bypasses));
            }
            cursor.pointer = b.select(is_staged, room, own.pointer);
            cursor.strides[across] = b.select(is_staged, copy.strides[0], own.strides[0]);
            cursor.strides[inner] = b.i64(1);
        }
        let state = body(&staged);
        for (is_staged, bytes, tiles, size, bypasses) in stores {
            b.when(is_staged, |b| self.copy_tile(b, bytes, tiles, size, bypasses));
        }
        state
    }
}

type Each<'a, 'c> = dyn FnOnce(&Builder<'c>, Window<'c>, &[Value<'c>]) -> Vec<Value<'c>> + 'a;

//! Room for what passes between the stages of a row kernel: a band of rows or of scalars, for each worker.

use super::round_up;
use crate::ir::{Builder, TypeExt, Value};
use crate::kernel::describe::Stage;

/// The most rows in a band.
pub const MAX_BAND: i64 = 8;

pub struct Locals<'c> {
    /// Each array's number, and unless it has scalars, its offset and the elements from row to row.
    arrays: Vec<(usize, Option<[Value<'c>; 2]>)>,
    /// For one worker.
    pub bytes: Value<'c>,
}

/// One worker's arrays: the number of each, its first row, and the elements from row to row.
pub struct Places<'c>(Vec<(usize, Value<'c>, Value<'c>)>);

impl<'c> Locals<'c> {
    pub fn of(b: &Builder<'c>, stages: &[Stage<'c>], band: Value<'c>) -> Self {
        let (mut arrays, mut bytes) = (Vec::new(), b.i64(0));
        for stage in stages {
            for cursor in stage.cursors.iter().filter(|cursor| !cursor.is_source()) {
                let Some(number) = cursor.local else { continue };
                let room = (!cursor.is_uniform()).then(|| {
                    // The limit makes a row that no memory holds fail to allocate, rather than overflow.
                    let length = b.min(stage.loops[stage.inner()].size, 1 << 44);
                    let (offset, pitch) = (bytes, round_up(b, length, 128 / cursor.element.bytes()));
                    bytes = b.add(bytes, b.mul(b.mul(pitch, band), cursor.element.bytes()));
                    [offset, pitch]
                });
                arrays.push((number, room));
            }
        }
        Self { arrays, bytes }
    }

    pub fn of_worker(&self, b: &Builder<'c>, buffer: Value<'c>, worker: Value<'c>) -> Places<'c> {
        let place = |&(number, room): &(usize, Option<[Value<'c>; 2]>)| match room {
            Some([offset, pitch]) => {
                (number, b.advance(buffer, b.int_type(8), b.add(b.mul(worker, self.bytes), offset)), pitch)
            }
            None => (number, b.stack(b.int_type(64), MAX_BAND, 8), b.i64(1)),
        };
        Places(self.arrays.iter().map(place).collect())
    }
}

impl<'c> Places<'c> {
    /// A stage that covers one band, with its local arrays in their places.
    pub fn attach(&self, b: &Builder<'c>, mut stage: Stage<'c>) -> Stage<'c> {
        let across = stage.inner() - 1;
        for cursor in &mut stage.cursors {
            if let Some(&(_, place, pitch)) = self.0.iter().find(|place| Some(place.0) == cursor.local) {
                let step = b.i64((!cursor.is_uniform()).into());
                cursor.pointer = place;
                cursor.strides = [vec![b.i64(0); across], vec![pitch, step]].concat();
            }
        }
        stage
    }
}

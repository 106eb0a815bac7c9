//! Vectors of elements that lie a few apart, made by shuffling contiguous ones.

use super::Lanes;
use crate::ir::{Builder, Type, Value};

impl<'c> Lanes<'c> {
    /// Loads elements that are `step` apart. With a `field`, they are that member of groups of `step`
    /// elements, and `pointer` is to the first group. Nothing is read past the last element or group.
    pub fn load_stepped(
        self,
        b: &Builder<'c>,
        element: Type<'c>,
        pointer: Value<'c>,
        (step, field): (i64, Option<i64>),
    ) -> Value<'c> {
        let count = self.count;
        if step < 0 {
            let lowest = b.advance(pointer, element, 1 - count);
            return b.reverse(self.reversed().load(b, element, lowest));
        }
        let slack = if field.is_some() { 0 } else { step - 1 };
        let starts = Vec::from_iter((0..step).map(|piece| (piece * count).min((step - 1) * count - slack)));
        let load = |&start: &i64| {
            self.piece(b, step, start + slack).load(b, element, b.advance(pointer, element, start))
        };
        let source = |lane| {
            let at = lane * step + field.unwrap_or(0);
            let piece = (at / count) as usize;
            (piece, at - starts[piece])
        };
        gather(b, &Vec::from_iter(starts.iter().map(load)), count, source)
    }

    /// Gives `store` the contiguous vectors that interleave these fields: each with its lanes and position.
    pub fn weave(self, b: &Builder<'c>, fields: &[Value<'c>], mut store: impl FnMut(Self, Value<'c>, i64)) {
        let (step, count) = (fields.len() as i64, self.count);
        for start in (0..step).map(|piece| piece * count) {
            let source = |lane| (((start + lane) % step) as usize, (start + lane) / step);
            store(self.piece(b, step, start), gather(b, fields, count, source), start);
        }
    }
}

/// A vector whose lanes come from where `source` says: one of `vectors`, and a lane of that.
fn gather<'c>(
    b: &Builder<'c>,
    vectors: &[Value<'c>],
    count: i64,
    source: impl Fn(i64) -> (usize, i64),
) -> Value<'c> {
    (1..vectors.len()).fold(vectors[0], |so_far, next| {
        let pick = |lane| match source(lane) {
            (from, at) if from == next => count + at,
            (0, at) if next == 1 => at,
            (from, _) if from < next => lane,
            // Any lane will do, until its own vector's turn.
            _ => -1,
        };
        b.shuffle(so_far, vectors[next], &Vec::from_iter((0..count).map(pick)))
    })
}

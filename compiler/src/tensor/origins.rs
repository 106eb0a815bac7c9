//! Finds a tensor's sizes without using the tensor, which would keep it from being fused away.

use rustc_hash::FxHashMap;

use crate::ir::{Builder, Op, Size, Value};

/// For each result of a `linalg.generic`, the first tensor in its chain of outputs. It has the same shape.
#[derive(Default)]
pub struct Origins<'c>(FxHashMap<Value<'c>, Value<'c>>);

impl<'c> Origins<'c> {
    /// Takes note of an op. Ops must come in their order.
    pub fn add(&mut self, op: Op<'c>) {
        if op.name() == "linalg.generic" {
            for (result, output) in op.results().into_iter().zip(&op.operand_groups()[1]) {
                self.0.insert(result, self.of(*output));
            }
        }
    }

    pub fn of(&self, tensor: Value<'c>) -> Value<'c> {
        self.0.get(&tensor).copied().unwrap_or(tensor)
    }

    pub fn size(&self, b: &Builder<'c>, tensor: Value<'c>, axis: usize) -> Size<'c> {
        b.size(self.of(tensor), axis)
    }
}

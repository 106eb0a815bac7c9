//! Frees each buffer after the last op that uses it, through any view.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::views;
use crate::ir::{Builder, Op, Value};

pub struct Lifetimes<'c> {
    /// The position of the last op that needs each value's memory.
    ends: FxHashMap<Value<'c>, usize>,
    held: BTreeMap<usize, Vec<Value<'c>>>,
}

impl<'c> Lifetimes<'c> {
    pub fn new(ops: &[Op<'c>]) -> Self {
        let mut ends = FxHashMap::default();
        for (position, &op) in ops.iter().enumerate().rev() {
            op.results().into_iter().for_each(|result| _ = ends.entry(result).or_insert(position));
            let is_view =
                views::is_view(op) || matches!(op.name(), "bufferization.to_buffer" | "memref.cast");
            let end = if is_view { ends[&op.result(0)] } else { position };
            for operand in op.operands() {
                ends.entry(operand).and_modify(|known: &mut usize| *known = end.max(*known)).or_insert(end);
            }
        }
        Self { ends, held: BTreeMap::new() }
    }

    /// Keeps a buffer for as long as a tensor is needed, and returns it.
    pub fn hold(&mut self, tensor: Value<'c>, buffer: Value<'c>) -> Value<'c> {
        self.held.entry(self.ends[&tensor]).or_default().push(buffer);
        buffer
    }

    /// Frees what only the ops before this position needed.
    pub fn release(&mut self, b: &Builder<'c>, position: usize) {
        while let Some(first) = self.held.first_entry().filter(|first| *first.key() < position) {
            first
                .remove()
                .into_iter()
                .for_each(|buffer| _ = b.op("memref.dealloc").operands([buffer]).build());
        }
    }
}

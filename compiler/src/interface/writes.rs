//! Finds the memrefs that a program may write to, through any view, branch or call.

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::referent;
use crate::ir::{Block, Op, Value, is_memref};

/// The memrefs of a module that may be written. An op that is not known to leave one alone writes it.
pub struct Writes<'c>(FxHashSet<Node<'c>>);

/// A memref, or an op that stands for all the memrefs that pass through it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node<'c> {
    Value(Value<'c>),
    Op(Op<'c>),
}

/// What an op does with a memref operand.
enum Use<'c> {
    Reads,
    Writes,
    Passes(Node<'c>),
}

impl<'c> Writes<'c> {
    pub fn of(module: Op<'c>) -> Self {
        let functions: FxHashMap<_, _> =
            module.functions().into_iter().filter_map(|op| Some((op.symbol()?, op))).collect();
        let mut sources: FxHashMap<Node, Vec<Node>> = FxHashMap::default();
        let mut pending = Vec::new();
        for op in module.descendants() {
            let callee = referent(op).and_then(|name| functions.get(name).copied());
            for (index, operand) in
                op.operands().into_iter().enumerate().filter(|(_, value)| is_memref(value.ty()))
            {
                match use_of(op, index, callee) {
                    Use::Reads => {}
                    Use::Writes => pending.push(Node::Value(operand)),
                    Use::Passes(to) => sources.entry(to).or_default().push(Node::Value(operand)),
                }
            }
            let blocks =
                if op.name() == "func.func" { Vec::new() } else { [op.blocks(), op.successors()].concat() };
            let given = op.results().into_iter().chain(blocks.into_iter().flat_map(Block::arguments));
            for value in given.filter(|value| is_memref(value.ty())) {
                sources.entry(Node::Value(value)).or_default().push(Node::Op(callee.unwrap_or(op)));
            }
        }
        let mut written = FxHashSet::default();
        while let Some(node) = pending.pop() {
            if written.insert(node) {
                pending.extend(sources.remove(&node).unwrap_or_default());
            }
        }
        Self(written)
    }

    pub fn reach(&self, memref: Value<'c>) -> bool {
        self.0.contains(&Node::Value(memref))
    }
}

fn use_of<'c>(op: Op<'c>, index: usize, callee: Option<Op<'c>>) -> Use<'c> {
    let (dialect, name) = op.name().split_once('.').unwrap_or_default();
    let reads_if = |reads| if reads { Use::Reads } else { Use::Writes };
    match (dialect, name) {
        ("memref", "load" | "dim" | "rank" | "prefetch")
        | ("affine", "load" | "vector_load" | "prefetch")
        | ("vector", "load" | "maskedload" | "expandload" | "gather" | "transfer_read")
        | ("bufferization", "clone") => Use::Reads,
        ("memref", "copy") | ("linalg", "transpose" | "broadcast" | "softmax" | "pack" | "unpack") => {
            reads_if(index == 0)
        }
        ("linalg", "map") => reads_if(index + 1 < op.operands().len()),
        ("linalg", "reduce") => reads_if(index < op.operands().len() / 2),
        ("linalg", _) => reads_if(op.operand_groups().first().is_some_and(|inputs| index < inputs.len())),
        ("bufferization", "to_tensor") => reads_if(!op.has("writable")),
        ("func", "call") => match callee {
            Some(callee) => Use::Passes(Node::Value(callee.body().argument(index))),
            None => reads_if(referent(op).is_some_and(|name| name.starts_with("printMemref"))),
        },
        ("func", "return") | ("scf", "yield" | "condition") | ("affine", "yield") => {
            op.parent().map_or(Use::Writes, |parent| Use::Passes(Node::Op(parent)))
        }
        (
            "memref",
            "subview"
            | "view"
            | "cast"
            | "reinterpret_cast"
            | "reshape"
            | "transpose"
            | "expand_shape"
            | "collapse_shape"
            | "assume_alignment"
            | "memory_space_cast"
            | "extract_strided_metadata",
        )
        | ("arith", "select")
        | ("vector", "type_cast")
        | ("scf" | "affine" | "cf", "for" | "while" | "br" | "cond_br" | "switch") => {
            Use::Passes(Node::Op(op))
        }
        _ => Use::Writes,
    }
}

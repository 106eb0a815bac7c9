//! Hides from MLIR's deallocation the ops with regions that it refuses, behind calls that keep their buffers alive.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::ir::{AttributeExt, Block, Builder, Mapping, Op, Value};

const PREFIX: &str = "mg.parked.";

/// The hidden ops, each in a block whose arguments stand for the values that it uses.
pub struct Parked<'c>(Vec<Block<'c>>);

impl<'c> Parked<'c> {
    /// Moves them from `module` to where `outside` builds.
    pub fn take(module: Op<'c>, outside: &Builder<'c>) -> Self {
        let mut blocks = Vec::new();
        // Innermost first, so that none is visited after it has been erased.
        for op in module.descendants().into_iter().rev().filter(|&op| is_refused(op)) {
            let used = Vec::from_iter(used_values(op));
            let holder = outside.op("builtin.module").regions(1).build();
            let b = outside.inside(holder, 0, &Vec::from_iter(used.iter().map(|value| value.ty())));
            b.copy(op, &mut Mapping::from_iter(used.iter().copied().zip(b.block().arguments())));
            let name = format!("{PREFIX}{}", blocks.len());
            op.replace(&Builder::before(op).call_external(&name, &used, &op.result_types()));
            blocks.push(b.block());
        }
        Self(blocks)
    }

    pub fn put_back(self, module: Op<'c>) {
        let block = |op: Op, name| {
            self.0.get(op.attribute(name)?.text()?.strip_prefix(PREFIX)?.parse::<usize>().ok()?)
        };
        let mut pending = module.descendants();
        while let Some(op) = pending.pop() {
            if let Some(block) = block(op, "callee") {
                let mut mapping = Mapping::from_iter(block.arguments().into_iter().zip(op.operands()));
                let copy = Builder::before(op).copy(block.ops()[0], &mut mapping);
                op.replace(&copy.results());
                pending.extend(copy.descendants());
            } else if block(op, "sym_name").is_some() {
                op.erase();
            }
        }
    }
}

fn is_refused(op: Op) -> bool {
    match op.name() {
        "vector.mask" | "memref.generic_atomic_rmw" => !op.results().is_empty(),
        "scf.parallel" => op.results().len() > 1,
        _ => false,
    }
}

/// What an op, or one inside it, uses from outside.
fn used_values(op: Op<'_>) -> IndexSet<Value<'_>> {
    let ops = [vec![op], op.descendants()].concat();
    let blocks = FxHashSet::from_iter(ops.iter().flat_map(|op| op.blocks()));
    let is_outside = |value: &Value| !value.block().is_some_and(|block| blocks.contains(&block));
    ops.into_iter().flat_map(Op::operands).filter(is_outside).collect()
}

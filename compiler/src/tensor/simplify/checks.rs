//! Moves size checks to the start of their function, so that they come before anything is written.

use melior::ir::TypeLike;
use rustc_hash::FxHashSet;

use crate::ir::{Block, Builder, Op, mark};

/// Moves up each check that depends on the block's arguments alone, with the arithmetic that it needs.
pub fn hoist_checks(block: Block) {
    let (ops, mut early) = (block.ops(), FxHashSet::default());
    for &op in &ops {
        let is_scalar = op.dialect() == "arith" && !op.result(0).ty().is_shaped();
        let is_ready =
            || op.operands().iter().filter_map(|operand| operand.definition()).all(|op| early.contains(&op));
        if (is_scalar || op.name().ends_with(".dim") || is_check(op)) && is_ready() {
            early.insert(op);
        }
    }
    let mut needed = FxHashSet::default();
    for &op in ops.iter().rev().filter(|op| early.contains(op)) {
        if is_check(op) || needed.contains(&op) {
            needed.insert(op);
            needed.extend(op.operands().iter().filter_map(|operand| operand.definition()));
        }
    }
    if let Some(&first) = ops.iter().find(|op| !needed.contains(op)) {
        ops.iter().filter(|op| needed.contains(op)).for_each(|&op| Builder::before(first).insert(op));
    }
}

fn is_check(op: Op) -> bool {
    op.name() == "cf.assert" && op.has(mark::ASSERTION)
}

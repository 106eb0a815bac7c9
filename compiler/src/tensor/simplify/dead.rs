//! Removes the ops that nothing uses.

use crate::ir::{Op, is_memref};

pub fn remove_dead(function: Op) {
    for op in function.descendants().into_iter().rev() {
        if !op.results().iter().any(|result| result.is_used()) && is_pure(op) {
            op.erase();
        }
    }
}

/// Whether all that the op does is to give its results, which depend on its operands alone.
pub fn is_pure(op: Op) -> bool {
    let is_plain = |op: Op| {
        matches!(op.dialect(), "arith" | "math" | "tensor")
            && op.regions().is_empty()
            && !op.results().is_empty()
    };
    let is_in_body = |op: Op| is_plain(op) || matches!(op.name(), "linalg.index" | "linalg.yield");
    is_plain(op)
        || (op.name() == "linalg.generic"
            && !op.results().is_empty()
            && !touches_memory(op)
            && op.body().ops().into_iter().all(is_in_body))
}

fn touches_memory(op: Op) -> bool {
    op.operands().into_iter().any(|operand| is_memref(operand.ty()))
}

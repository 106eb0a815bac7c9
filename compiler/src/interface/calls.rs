//! Which functions and globals an op names.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{AttributeExt, Op};

/// The symbol that an op refers to, if it is one that calls a function or takes an address.
pub fn referent(op: Op<'_>) -> Option<&str> {
    let attribute = match op.name() {
        "func.call" | "llvm.call" | "llvm.invoke" => "callee",
        "func.constant" => "value",
        "memref.get_global" => "name",
        "llvm.mlir.addressof" => "global_name",
        _ => return None,
    };
    op.attribute(attribute)?.text()
}

/// The ops inside `op` that refer to a symbol, each with that symbol.
pub fn references(op: Op<'_>) -> Vec<(Op<'_>, &str)> {
    op.descendants().into_iter().filter_map(|op| Some((op, referent(op)?))).collect()
}

/// The function called `root`, and the functions and globals that it uses, in the module's order.
pub fn reachable<'c>(module: Op<'c>, root: &str) -> Vec<Op<'c>> {
    let mut ops = module.body().ops();
    let symbols: FxHashMap<_, _> = ops.iter().filter_map(|&op| Some((op.symbol()?, op))).collect();
    let (mut reached, mut pending) = (FxHashSet::default(), Vec::from_iter(symbols.get(root)));
    while let Some(&op) = pending.pop() {
        if reached.insert(op) {
            pending.extend(references(op).into_iter().filter_map(|(_, name)| symbols.get(name)));
        }
    }
    ops.retain(|op| reached.contains(op));
    ops
}

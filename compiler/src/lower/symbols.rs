//! The names and linkage of what a module defines.

use melior::ir::attribute::AttributeLike;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::ENTRY;
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::ir::{Attr, Attribute, AttributeExt, Builder, Op, mark};

/// Renames the program's own functions and globals, so that none is taken for the C library's.
pub fn rename(module: Op) {
    let b = Builder::at_start(module.body(), module.location());
    let mut renamed = FxHashMap::default();
    for op in module.body().ops().into_iter().filter(|&op| is_definition(op) && !op.has(mark::KERNEL)) {
        if let Some(old) = op.symbol().filter(|_| !is_llvms_own(op)) {
            let new = format!("mg.user.{}", escape(old));
            op.set_attribute("sym_name", new.as_str());
            renamed.insert(b.symbol(old).to_raw().ptr, b.symbol(&new));
        }
    }
    // MLIR's own renaming walks the whole module for each symbol.
    let lookup = |attribute: Attribute| renamed.get(&attribute.to_raw().ptr).copied();
    for op in module.descendants() {
        for name in ["callee", "value", "name", "global_name", "personality", "ctors", "dtors"] {
            let Some(old) = op.attribute(name) else { continue };
            let each = |all: Vec<_>| Vec::from_iter(all.into_iter().map(|one| lookup(one).unwrap_or(one)));
            if let Some(new) = lookup(old).or_else(|| Some(each(old.elements()?).attribute(b.context()))) {
                op.set_attribute(name, new);
            }
        }
    }
}

/// A name without the NULs that a symbol cannot hold; different names stay different.
pub fn escape(name: &str) -> String {
    name.replace('\\', "\\\\").replace('\0', "\\0")
}

/// In a module with entries, makes everything else that it defines internal.
pub fn internalize(module: Op) {
    let ops = module.body().ops();
    if !ops.iter().any(|op| op.has(ENTRY)) {
        return;
    }
    let internal =
        Builder::at_start(module.body(), module.location()).parse_attribute("#llvm.linkage<internal>");
    for op in ops.into_iter().filter(|&op| is_definition(op) && !op.has(ENTRY)) {
        if op.symbol().is_some() && !is_llvms_own(op) {
            op.set_attribute("linkage", internal);
            op.set_attribute("visibility_", 0i64);
            op.remove_attribute("comdat");
        }
    }
}

/// MLIR's lowerings declare the functions that they call, even where the program has done so.
pub fn merge_declarations(module: Op) -> Result<()> {
    let (mut names, mut typed) = (FxHashSet::default(), FxHashSet::default());
    for op in module.body().ops().into_iter().filter(|op| op.name() == "llvm.func") {
        let (name, ty) = (op.symbol().unwrap_or_default(), op.attribute("function_type"));
        match (names.insert(name), typed.insert((name, ty.map(|ty| ty.to_raw().ptr)))) {
            (true, _) => {}
            (false, false) if op.blocks().is_empty() => op.erase(),
            _ => {
                let message =
                    format!("`{name}` is declared here, and the lowering needs it with another type");
                return Err(Diagnostic::new(Kind::Lowering, message).at(op.location()).into());
            }
        }
    }
    Ok(())
}

/// Whether it is a global that LLVM knows by its name, such as `llvm.used`.
fn is_llvms_own(op: Op) -> bool {
    op.name() == "llvm.mlir.global" && op.symbol().is_some_and(|name| name.starts_with("llvm."))
}

fn is_definition(op: Op) -> bool {
    !op.blocks().is_empty() || op.has("initial_value") || op.has("value")
}

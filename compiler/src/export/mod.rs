//! What a compiled module shows to C: an executable's `main`, or a library's functions and their header.
//!
//! All of it wraps the entries of `lower::entry`, in a module that is already in the `llvm` dialect.

mod checked;
mod direct;
mod executable;
mod header;
mod names;
mod upstream;
mod wrapper;

use mgcc_runtime::Signature;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::header::{header, is_generated_header};
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::ir::{AttributeExt, Builder, Module, Op, collect_diagnostics, run_pipeline};
use crate::lower::entry;

/// What a module is compiled into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    /// Has a `main`, and is linked with the runtime.
    Executable,
    /// Has the C interface, and is linked with the runtime.
    Library,
    /// Has the C interface, and one-thread stand-ins for the runtime.
    Object,
}

/// Adds what `product` needs to a lowered module, and returns the symbols that are to stay visible.
pub fn add(module: Op, signatures: &[Signature], product: Product) -> Result<Vec<String>> {
    if product == Product::Executable {
        return Ok(vec![executable::add_main(module, signatures)]);
    }
    let b = &Builder::at_end(module.body(), module.location());
    let mut exported = Vec::new();
    for (signature, names) in signatures.iter().zip(names::of(signatures)) {
        checked::add(b, signature, &names);
        upstream::add(b, signature, &names);
        exported.extend(names.symbols());
    }
    let described: FxHashSet<_> = signatures.iter().map(|signature| &*signature.name).collect();
    for function in module.body().ops() {
        let name = function.attribute(entry::PUBLIC_NAME).and_then(|name| name.text());
        if let Some(name) = name.filter(|name| !described.contains(name)) {
            exported.extend(direct::add(b, function, name));
        }
    }
    refuse_clashes(module)?;
    include(b, include_str!("support.mlir"))?;
    if product == Product::Object {
        include(b, include_str!("fallbacks.mlir"))?;
    }
    run_pipeline(module, "symbol-dce,convert-scf-to-cf,convert-to-llvm")?;
    Ok(exported)
}

/// The program may declare an external function under a name that its C interface needs.
fn refuse_clashes(module: Op) -> Result<()> {
    let mut first = FxHashMap::default();
    for (name, op) in module.body().ops().into_iter().filter_map(|op| Some((op.symbol()?, op))) {
        if let Some(declaration) = first.insert(name, op) {
            let message = format!("`{name}` is declared here, but the C interface defines that name");
            return Err(Diagnostic::new(Kind::Invalid, message).at(declaration.location()).into());
        }
    }
    Ok(())
}

/// Moves the functions of `source` into the module, in place of any declarations of them.
///
/// They are private, so `symbol-dce` drops those that the module has no use for.
fn include(b: &Builder, source: &str) -> Result<()> {
    let included = collect_diagnostics(b.context(), Kind::Lowering, || Module::parse(b.context(), source))?;
    let ops = Op::module(&included).body().ops();
    let names: FxHashSet<_> = ops.iter().filter_map(|op| op.symbol()).collect();
    let is_replaced = |op: &Op| op.symbol().is_some_and(|name| names.contains(name));
    b.block().ops().into_iter().filter(is_replaced).for_each(Op::erase);
    for op in ops {
        b.copy(op, &mut Default::default()).set_attribute("sym_visibility", "private");
    }
    Ok(())
}

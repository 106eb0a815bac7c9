//! Reads a program, in MLIR or the `.mg` language, into a verified module; and prints one.

mod mg;
mod mlir;

use melior::ir::Module;
use mgcc_dialect::shape::Size;
use mgcc_runtime::limits::{MAX_NESTING, MAX_RANK};

use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::ir::{Context, Op};
use crate::source::{Language, Source};

/// Parses and verifies a program. Its ops are located in `source`, unless they name a `loc(...)` of their own.
pub fn read<'c>(context: &'c Context, source: &Source) -> Result<Module<'c>> {
    match source.language() {
        Language::Mlir => mlir::read(context, source),
        Language::Mg => mg::read(context, source),
    }
}

/// An op and all that is inside it as MLIR text, with `mg` ops in their custom syntax.
pub fn print(op: Op<'_>) -> String {
    mgcc_dialect::syntax::to_custom(&op.to_string())
}

fn too_deep() -> Diagnostic {
    Diagnostic::new(Kind::Limit, format!("this is nested more than {MAX_NESTING} deep, which is the limit"))
}

fn check_rank(shape: &[Size]) -> Result<(), Diagnostic> {
    match shape.len() {
        ..=MAX_RANK => Ok(()),
        rank => Err(Diagnostic::new(Kind::Limit, format!("rank {rank} is past the limit of {MAX_RANK}"))),
    }
}

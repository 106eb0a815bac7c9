//! The Mountain Goat (`mg`) dialect of MLIR: its ops, their registration, syntax, checks and shape rules.
//!
//! Everything here follows from `ops.td`. This crate knows nothing of how an op is compiled.

mod reference;
pub mod shape;
pub mod syntax;
mod table;
mod verify;

use melior::{Context, ir::Module, utility::load_irdl_dialects};

pub use reference::reference;
pub use table::{AttributeInfo, AttributeKind, Elements, OPS, OpInfo, Operand, Piece, Rule, lookup};
pub use verify::{tensor_parts, verify};

/// Registers the dialect, unless `context` already has it.
///
/// # Panics
///
/// If upstream's `irdl` dialect is not in the context's registry.
pub fn register(context: &Context) {
    if !context.is_registered_operation(OPS[0].name) {
        let irdl = Module::parse(context, include_str!(concat!(env!("OUT_DIR"), "/mg.irdl")));
        assert!(irdl.is_some_and(|irdl| load_irdl_dialects(&irdl)), "the mg dialect's IRDL must load");
    }
}

/// Why an op, or a combination of shapes, is not valid.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub String);

/// Returns an [`Invalid`] with a formatted message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Invalid(format!($($message)+)));
        }
    };
}
use require;

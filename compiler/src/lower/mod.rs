//! From any mix of upstream dialects to the `llvm` dialect: checks, loops, entries and failure.

pub mod checks;
mod copy;
pub(crate) mod descriptor;
pub mod entry;
pub(crate) mod failure;
mod frame;
pub mod loops;
mod memory;
pub mod normalize;
pub(crate) mod stock;
mod symbols;
pub mod to_llvm;

use crate::diagnostic::Result;
use crate::ir::Op;
use crate::job::Job;

type Pass = fn(Op<'_>, &Job) -> Result<()>;

/// The passes from buffers to the `llvm` dialect, in order, with their flags.
pub const PASSES: [(&str, Pass); 4] = [
    ("mg-insert-checks", checks::run),
    ("mg-lower-to-loops", loops::run),
    ("mg-add-entries", entry::run),
    ("mg-lower-to-llvm", to_llvm::run),
];

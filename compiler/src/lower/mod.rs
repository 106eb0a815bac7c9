//! From any mix of upstream dialects to the `llvm` dialect: checks, loops, entries and failure.

pub mod checks;
mod copy;
mod decompose;
pub(crate) mod descriptor;
pub mod entry;
pub(crate) mod failure;
pub(crate) mod frame;
pub mod loops;
mod masks;
pub(crate) mod memory;
pub mod normalize;
mod repairs;
pub(crate) mod sites;
mod stack;
pub(crate) mod stock;
mod symbols;
pub mod to_llvm;
mod vectors;

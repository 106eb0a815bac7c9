//! A compiler for the Mountain Goat tensor dialect of MLIR.

pub mod diagnostic;
pub mod ir;
pub mod job;

//! A compiler for the Mountain Goat tensor dialect of MLIR.

pub mod diagnostic;
pub mod front;
pub mod ir;
pub mod job;
pub mod source;
pub mod math;

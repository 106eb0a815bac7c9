//! A compiler for the Mountain Goat tensor dialect of MLIR.

pub mod buffer;
pub mod conversion;
pub mod diagnostic;
pub mod front;
pub mod ir;
pub mod job;
pub mod lower;
pub mod math;
pub mod source;

//! A compiler for the Mountain Goat tensor dialect of MLIR.
//!
//! [`compile`] takes a program's text to a [`Module`], whose [`Function`]s take `ndarray`'s arrays, slices
//! and numbers. The modules are the compiler's own parts, for those who write passes.
//!
#![doc = include_str!("../../docs/rust.md")]

mod api;
pub mod backend;
pub mod buffer;
pub mod cli;
pub mod conversion;
pub mod diagnostic;
mod export;
pub mod front;
mod interface;
pub mod ir;
pub mod job;
pub mod kernel;
pub mod lower;
pub mod math;
pub mod opt;
pub mod pipeline;
pub mod source;

pub use api::{
    Arguments, CompileError, Error, Function, Imports, Input, Module, Options, Output, Outputs, Program,
    Result, Results, Returned, Tensor, compile,
};
pub use backend::Target;
pub use mgcc_runtime as runtime;
pub use ndarray;
pub use pipeline::Stage;
pub use source::Source;
pub mod tensor;

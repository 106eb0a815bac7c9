//! What compiled code calls, and how a host calls it.
//!
//! This crate knows nothing of LLVM or MLIR's libraries, so that an executable can carry it.
//! [`abi`] is the contract with generated code, and [`call`] the one way in from a host.

pub mod abi;
mod call;
pub mod command;
mod dtype;
mod error;
pub mod file;
mod layout;
pub mod limits;
pub mod npy;
pub mod output;
pub mod pool;
mod print;
mod runner_utils;
mod signature;
mod symbols;
pub mod text;
pub mod threads;
mod value;

pub use call::{Argument, Change, Prepared, call};
pub use dtype::{Class, DType};
pub use error::{Error, ErrorKind, Location, Result};
pub use layout::{Layout, Layouts, Order};
pub use signature::{Kind, Parameter, Signature, Type};
pub use symbols::symbol;
pub use value::{Element, Number, Strides, Tensor, Value, View};

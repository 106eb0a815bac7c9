//! Reading, building and changing MLIR, over melior.
//!
//! [`Op`], [`Value`], [`Block`] and [`Region`] are copyable, hashable handles. [`Builder`] carries an
//! insertion point and a location, so that a lowering reads as the formula that it computes.

mod arithmetic;
mod attributes;
mod bridge;
mod builder;
mod control;
mod fingerprint;
mod functions;
pub mod mark;
mod shaped;
mod tensors;
mod types;
mod walk;

pub use arithmetic::{Compare, Operand};
pub use attributes::{Attr, AttributeExt};
pub use bridge::{Block, Op, Region, Value, context, run_pipeline};
pub(crate) use bridge::{collect_diagnostics, context_of};
pub use builder::{Builder, NewOp};
pub use fingerprint::Fingerprint;
pub use melior::Context;
pub use melior::ir::{Attribute, Location, Module, Type};
pub use tensors::{Access, Size};
pub use types::{DYNAMIC, TypeExt, is_memref};
pub use walk::Mapping;

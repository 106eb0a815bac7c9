//! Dialect conversion, which MLIR's C API lacks, under MLIR's names.
//!
//! A [`ConversionTarget`] says which ops may be left, a [`TypeConverter`] how types map, and a
//! [`RewritePatternSet`] how each op is rewritten. [`apply_partial_conversion`] and
//! [`apply_full_conversion`] drive them, in time linear in the module.
//!
//! ```
//! use mgcc::conversion::*;
//! use mgcc::ir::{self, Module, Op};
//!
//! let context = ir::context();
//! let text = "func.func @f(%x: i32) -> i32 { %y = math.absi %x : i32 return %y : i32 }";
//! let mut module = Module::parse(&context, text).unwrap();
//!
//! let mut target = ConversionTarget::new();
//! target.add_legal_dialect("arith").add_legal_dialect("func").add_illegal_dialect("math");
//! let mut patterns = RewritePatternSet::new();
//! patterns.add("math.absi", |op, operands, rewriter| {
//!     let b = rewriter.builder();
//!     rewriter.replace_op(op, &[b.max(operands[0], b.neg(operands[0]))]);
//!     Ok(())
//! });
//! apply_full_conversion(&mut module, &target, &TypeConverter::new(), &patterns)?;
//!
//! assert!(Op::module(&module).to_string().contains("arith.maxsi"));
//! # Ok::<(), mgcc::diagnostic::Error>(())
//! ```
//!
//! Nothing is destroyed until the driver ends, and callbacks work for any lifetime, so they cannot keep
//! a handle: no handle outlives its op. There is no rollback, so a pattern declines before it builds.

mod driver;
mod pattern;
mod rewriter;
mod target;
mod type_converter;

pub(crate) use driver::{Mode, apply_conversion};
pub use driver::{apply_full_conversion, apply_partial_conversion};
pub use pattern::{ConversionPattern, MatchFailure, MatchResult, RewritePatternSet, convert_op_types};
pub use rewriter::ConversionPatternRewriter;
pub use target::ConversionTarget;
pub use type_converter::TypeConverter;

/// The op that joins a converted value to an unconverted op, or the reverse.
pub const UNREALIZED_CAST: &str = "builtin.unrealized_conversion_cast";

//! Patterns, each of which rewrites one kind of op.

use rustc_hash::FxHashMap;

use super::ConversionPatternRewriter;
use crate::ir::{AttributeExt, Op, Value};

/// A way to rewrite an op. Any function with the signature of its method is one.
pub trait ConversionPattern {
    /// Replaces, erases or updates `op`, or declines before it has changed anything. `op` still has its
    /// old types; `operands` are its operands with converted types.
    fn match_and_rewrite<'c>(
        &self,
        op: Op<'c>,
        operands: &[Value<'c>],
        rewriter: &mut ConversionPatternRewriter<'c>,
    ) -> MatchResult;
}

/// Whether a pattern applied.
pub type MatchResult = Result<(), MatchFailure>;

/// Why a pattern declined an op. The reason is shown if no other pattern takes it.
#[derive(Clone, Debug)]
pub struct MatchFailure(pub String);

/// The patterns of a conversion. Those for an op's name are tried first, in the order of their adding.
#[derive(Default)]
pub struct RewritePatternSet<'a> {
    named: FxHashMap<&'a str, Vec<Box<dyn ConversionPattern + 'a>>>,
    any: Vec<Box<dyn ConversionPattern + 'a>>,
}

impl<'a> RewritePatternSet<'a> {
    /// A set with no patterns.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a function as a pattern for the ops of this name.
    pub fn add(
        &mut self,
        name: &'a str,
        pattern: impl for<'c> Fn(Op<'c>, &[Value<'c>], &mut ConversionPatternRewriter<'c>) -> MatchResult + 'a,
    ) -> &mut Self {
        self.add_pattern(name, pattern)
    }

    /// Adds a pattern for the ops of this name.
    pub fn add_pattern(&mut self, name: &'a str, pattern: impl ConversionPattern + 'a) -> &mut Self {
        self.named.entry(name).or_default().push(Box::new(pattern));
        self
    }

    /// Adds a pattern for ops of any name.
    pub fn add_for_any_op(&mut self, pattern: impl ConversionPattern + 'a) -> &mut Self {
        self.any.push(Box::new(pattern));
        self
    }

    /// Adds the patterns that convert the signatures of functions, and their calls and returns.
    pub fn add_function_patterns(&mut self) -> &mut Self {
        for name in ["func.func", "func.call", "func.call_indirect", "func.constant", "func.return"] {
            self.add(name, convert_op_types);
        }
        self
    }

    pub(super) fn for_op(&self, op: Op) -> impl Iterator<Item = &(dyn ConversionPattern + 'a)> {
        self.named.get(op.name()).into_iter().flatten().chain(&self.any).map(Box::as_ref)
    }
}

/// The pattern for an op that means the same on the converted types: it changes those of its operands,
/// results, block arguments and type attributes, and nothing else.
pub fn convert_op_types<'c>(
    op: Op<'c>,
    operands: &[Value<'c>],
    rewriter: &mut ConversionPatternRewriter<'c>,
) -> MatchResult {
    if rewriter.type_converter().is_op_legal(op) {
        return Err("its types need no conversion".into());
    }
    op.set_operands(operands);
    rewriter.convert_result_types(op);
    rewriter.convert_region_types(op);
    for (name, attribute) in op.attributes() {
        if let Some(ty) = attribute.as_type() {
            op.set_attribute(name, rewriter.type_converter().convert_type(ty));
        }
    }
    Ok(())
}

impl<F> ConversionPattern for F
where
    F: for<'c> Fn(Op<'c>, &[Value<'c>], &mut ConversionPatternRewriter<'c>) -> MatchResult,
{
    fn match_and_rewrite<'c>(
        &self,
        op: Op<'c>,
        operands: &[Value<'c>],
        rewriter: &mut ConversionPatternRewriter<'c>,
    ) -> MatchResult {
        self(op, operands, rewriter)
    }
}

impl<T: Into<String>> From<T> for MatchFailure {
    fn from(reason: T) -> Self {
        Self(reason.into())
    }
}

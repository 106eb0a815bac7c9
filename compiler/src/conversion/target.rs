//! Which ops may be left when a conversion ends.

use rustc_hash::FxHashMap;

use crate::ir::Op;

/// Says of each op whether it is legal, illegal or unknown.
///
/// An op's own rule wins over its dialect's, and that over the rule for unknown ops.
#[derive(Default)]
pub struct ConversionTarget<'a> {
    ops: FxHashMap<&'a str, Rule<'a>>,
    dialects: FxHashMap<&'a str, Rule<'a>>,
    unknown: Option<Rule<'a>>,
}

type Rule<'a> = Box<dyn Fn(Op) -> bool + 'a>;

impl<'a> ConversionTarget<'a> {
    /// A target to which every op is unknown.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets every op of this name stay.
    pub fn add_legal_op(&mut self, name: &'a str) -> &mut Self {
        self.add_dynamically_legal_op(name, |_| true)
    }

    /// Requires every op of this name to be converted.
    pub fn add_illegal_op(&mut self, name: &'a str) -> &mut Self {
        self.add_dynamically_legal_op(name, |_| false)
    }

    /// Lets an op of this name stay if `is_legal` holds for it, and else requires it to be converted.
    pub fn add_dynamically_legal_op(
        &mut self,
        name: &'a str,
        is_legal: impl Fn(Op) -> bool + 'a,
    ) -> &mut Self {
        self.ops.insert(name, Box::new(is_legal));
        self
    }

    /// Lets the dialect's ops stay.
    pub fn add_legal_dialect(&mut self, name: &'a str) -> &mut Self {
        self.add_dynamically_legal_dialect(name, |_| true)
    }

    /// Requires the dialect's ops to be converted.
    pub fn add_illegal_dialect(&mut self, name: &'a str) -> &mut Self {
        self.add_dynamically_legal_dialect(name, |_| false)
    }

    /// Lets an op of the dialect stay if `is_legal` holds for it, and else requires it to be converted.
    pub fn add_dynamically_legal_dialect(
        &mut self,
        name: &'a str,
        is_legal: impl Fn(Op) -> bool + 'a,
    ) -> &mut Self {
        self.dialects.insert(name, Box::new(is_legal));
        self
    }

    /// Decides about every op that no other rule covers.
    pub fn mark_unknown_op_dynamically_legal(&mut self, is_legal: impl Fn(Op) -> bool + 'a) -> &mut Self {
        self.unknown = Some(Box::new(is_legal));
        self
    }

    /// Whether the op is legal, or `None` if it is unknown.
    pub fn is_legal(&self, op: Op) -> Option<bool> {
        let rule = self.ops.get(op.name()).or_else(|| self.dialects.get(op.dialect()));
        rule.or(self.unknown.as_ref()).map(|is_legal| is_legal(op))
    }
}

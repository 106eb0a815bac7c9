//! The op being lowered, and the run-time checks on its sizes.

use itertools::Itertools;
use melior::ir::TypeLike;

use crate::ir::{
    Access, Attribute, AttributeExt, Builder, Compare, DYNAMIC, Op, Size, Type, TypeExt, Value, mark,
};

/// A verified `mg` op with one result.
pub struct Site<'a, 'c> {
    pub b: Builder<'c>,
    /// It still has its unsigned types.
    pub op: Op<'c>,
    /// With signless types.
    pub operands: &'a [Value<'c>],
    /// The result's type, signless.
    pub declared: Type<'c>,
}

impl<'c> Site<'_, 'c> {
    /// The result's element type.
    pub fn element(&self) -> Type<'c> {
        self.declared.element()
    }

    pub fn attribute(&self, name: &str) -> Attribute<'c> {
        self.op.attribute(name).expect("the verifier requires the attribute")
    }

    pub fn integers(&self, name: &str) -> Vec<i64> {
        self.attribute(name).integers().unwrap_or_default()
    }

    /// Fails the call unless the sizes are equal. In `message`, `{0}` and `{1}` stand for them.
    pub fn require_equal(&self, x: Size<'c>, y: Size<'c>, message: &str) {
        if x != y {
            self.require(Compare::Eq, x, y, message);
        }
    }

    pub fn require(&self, how: Compare, x: Size<'c>, y: Size<'c>, message: &str) {
        self.b.check(how, x.value(&self.b), y, &format!("`{}`: {message}", self.op.name()));
    }

    /// The length of a loop: the size of each axis that it runs over, which it checks to be equal; or 1.
    pub fn length(&self, inputs: &[Access<'c>], position: usize, message: &str) -> Size<'c> {
        let axis = |input: &Access<'c>| {
            Some((input.value, input.axes.iter().position(|&axis| axis == Some(position))?))
        };
        let axes = inputs.iter().filter_map(axis).unique();
        let sizes = axes.map(|(tensor, axis)| self.b.size(tensor, axis));
        let agreed = sizes.reduce(|first, next| {
            self.require_equal(first, next, message);
            if matches!(next, Size::Static(_)) { next } else { first }
        });
        agreed.unwrap_or(Size::Static(1))
    }

    /// The lengths of the first `count` loops, which run over the result's axes.
    pub fn lengths(&self, inputs: &[Access<'c>], count: usize) -> Vec<Size<'c>> {
        let length =
            |axis| self.length(inputs, axis, &format!("sizes {{0}} and {{1}} differ, on axis {axis}"));
        (0..count).map(length).collect()
    }

    /// Spares the ops that make `value` from the operands a second check on their sizes.
    pub fn vouch_for(&self, value: Value<'c>) {
        let is_new = value.ty().is_tensor() && !self.operands.contains(&value);
        if let Some(op) = value.definition().filter(|op| is_new && op.dialect() != "arith") {
            op.set_attribute(mark::CHECKED, ());
            op.operands().into_iter().for_each(|operand| self.vouch_for(operand));
        }
    }

    /// The result with its declared type, which may show more sizes than the operands do, or fewer.
    pub fn fit(&self, result: Value<'c>) -> Value<'c> {
        if result.ty() == self.declared {
            return result;
        }
        for (axis, size) in self.declared.sizes().into_iter().enumerate().filter(|axis| axis.1 != DYNAMIC) {
            let message = format!("the result has size {{0}} on axis {axis}, but its type says {{1}}");
            self.require_equal(self.b.size(result, axis), Size::Static(size), &message);
        }
        self.b.convert("tensor.cast", result, self.declared)
    }
}

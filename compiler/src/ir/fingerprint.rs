//! Keys that are equal for code that computes the same from its inputs.

use melior::ir::TypeLike;
use melior::ir::attribute::AttributeLike;
use rustc_hash::FxHashMap;

use super::{Op, Value};

/// A list of numbers that spells out some code. Names, attributes and types are unique in their context,
/// so their addresses stand for them.
#[derive(Default)]
pub struct Fingerprint<'c> {
    key: Vec<usize>,
    numbers: FxHashMap<Value<'c>, usize>,
    inputs: Vec<Value<'c>>,
}

impl<'c> Fingerprint<'c> {
    pub fn number(&mut self, number: usize) {
        self.key.push(number);
    }

    /// Adds a value that the code itself makes.
    pub fn define(&mut self, value: Value<'c>) {
        self.numbers.insert(value, self.numbers.len() + 1);
        self.key.push(value.ty().to_raw().ptr as usize);
    }

    /// Adds a use of a value. One that is neither a constant nor defined here is an input.
    pub fn value(&mut self, value: Value<'c>) {
        if let Some(constant) = value.as_constant() {
            let attribute = constant.attribute("value").map_or(0, |value| value.to_raw().ptr as usize);
            return self.key.extend([0, attribute, value.ty().to_raw().ptr as usize]);
        } else if !self.numbers.contains_key(&value) {
            self.inputs.push(value);
            self.define(value);
        }
        self.key.push(self.numbers[&value]);
    }

    /// Adds an op, with all that is inside it.
    pub fn op(&mut self, op: Op<'c>) {
        let (attributes, operands, blocks) = (op.attributes(), op.operands(), op.blocks());
        self.key.extend([op.name().as_ptr() as usize, attributes.len(), operands.len(), blocks.len()]);
        for (name, attribute) in attributes {
            self.key.extend([name.as_ptr() as usize, attribute.to_raw().ptr as usize]);
        }
        operands.into_iter().for_each(|operand| self.value(operand));
        for block in blocks {
            block.arguments().into_iter().for_each(|argument| self.define(argument));
            block.ops().into_iter().for_each(|inner| self.op(inner));
        }
        op.results().into_iter().for_each(|result| self.define(result));
    }

    /// The key, and the inputs in the order of their first use.
    pub fn finish(self) -> (Vec<usize>, Vec<Value<'c>>) {
        (self.key, self.inputs)
    }
}

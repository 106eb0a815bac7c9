//! Sums of narrow integers, such as counts of conditions. While they stay narrow, a vector has more lanes.

use super::{Cursor, Role, Stage};
use crate::ir::{Builder, Type, TypeExt, Value};

/// The most terms that an emitter adds in a lane before it widens their sum, which twice a term's bits then hold.
pub const NARROW_TERMS: i64 = 256;

impl<'c> Stage<'c> {
    /// Takes out of the body each extension that only a sum uses, and gives it to the sum's cursor.
    pub(super) fn narrow_sums(&mut self) {
        for cursor in &mut self.cursors {
            if let Role::Reduce { combiner, .. } = cursor.role
                && combiner.name == "arith.addi"
                && let Some(name) = ["arith.extsi", "arith.extui"]
                    .into_iter()
                    .find(|name| cursor.value.defined_by(name).is_some())
                && let Some(&op) = self.ops.iter().find(|op| op.result(0) == cursor.value)
                && cursor.value.uses().len() == 1
                && 4 * op.operand(0).ty().bytes() <= cursor.element.bytes()
            {
                self.ops = self.ops.iter().copied().filter(|&other| other != op).collect();
                (cursor.value, cursor.extension) = (op.operand(0), Some(name));
            }
        }
    }

    /// The type in which a lane combines a reduction's terms.
    pub fn partial(&self, b: &Builder<'c>, cursor: &Cursor<'c>) -> Type<'c> {
        let bytes = self.widest().min(cursor.element.bytes());
        cursor.extension.map_or(cursor.element, |_| b.int_type(8 * bytes as u32))
    }
}

impl<'c> Cursor<'c> {
    /// Terms of its reduction, or partial sums of those, with wider elements.
    pub fn extend(&self, b: &Builder<'c>, x: Value<'c>, element: Type<'c>) -> Value<'c> {
        let name = self.extension.filter(|_| x.ty().element() != element);
        name.map_or(x, |name| b.convert(name, x, x.ty().with_element(element)))
    }

    /// The least bytes of a lane that holds what it stores, or combines.
    pub fn lane_bytes(&self) -> i64 {
        self.value.ty().bytes() * if self.extension.is_some() { 2 } else { 1 }
    }
}

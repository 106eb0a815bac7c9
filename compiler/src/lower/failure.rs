//! Run-time checks, in a form that MLIR's passes leave alone.
//!
//! A `cf.assert` reports the operands of its comparison, which folding may swap or drop, and MLIR lowers
//! it to `abort`. So before such passes it becomes a call of [`CHECK`], which `frame` turns into a branch.

use mgcc_runtime::abi;

use crate::ir::{AttributeExt, Builder, Op, TypeExt, Value, mark};

/// Takes the condition and two `i64`s. Each call has the attributes [`FORMAT`] and [`KIND`].
pub const CHECK: &str = "mg.check";
/// The message, as a `printf` format of the two values.
pub const FORMAT: &str = "mg.format";
pub const KIND: &str = "mg.kind";

/// Whose fault a failure is, numbered as in the runtime's `Site`.
#[derive(Clone, Copy)]
#[repr(i64)]
pub enum Fault {
    Argument = abi::WRONG_ARGUMENT,
    Check = abi::FAILED_CHECK,
    Memory = abi::NO_MEMORY,
}

/// Fails the call unless `holds`. In `message`, `{0}` and `{1}` stand for `values`, which are integers.
pub fn require<'c>(b: &Builder<'c>, holds: Value<'c>, fault: Fault, message: &str, values: &[Value<'c>]) {
    if holds.as_integer() == Some(1) {
        return;
    }
    let (mut format, mut shown) = (String::new(), Vec::new());
    let escaped = message.replace('%', "%%").replace('\0', "\\0");
    let mut rest = escaped.as_str();
    while let Some(next) = rest.chars().next() {
        let slot = ["{0}", "{1}"].iter().zip(values).find(|(slot, _)| rest.starts_with(**slot));
        match slot.filter(|_| shown.len() < 2) {
            Some((slot, &value)) => {
                format += "%lld";
                shown.push(word(b, value));
                rest = &rest[slot.len()..];
            }
            None => {
                format.push(next);
                rest = &rest[next.len_utf8()..];
            }
        }
    }
    shown.resize_with(2, || b.i64(0));

    b.declare(CHECK, &[holds.ty(), shown[0].ty(), shown[1].ty()], &[]);
    let call = b.op("func.call").attr("callee", b.symbol(CHECK)).operands([holds, shown[0], shown[1]]);
    call.attr(FORMAT, format.as_str()).attr(KIND, fault as i64).build();
}

/// Turns every `cf.assert` into a call of [`CHECK`].
pub fn pin_assertions(module: Op) {
    for assertion in module.descendants().into_iter().filter(|op| op.name() == "cf.assert") {
        let holds = assertion.operand(0);
        let comparison = holds.defined_by("arith.cmpi").filter(|_| assertion.has(mark::ASSERTION));
        let values = comparison.map(Op::operands).unwrap_or_default();
        let message = assertion.attribute("msg").and_then(|message| message.text()).unwrap_or_default();
        let fault = if assertion.has(mark::OF_ARGUMENT) { Fault::Argument } else { Fault::Check };
        require(&Builder::before(assertion), holds, fault, message, &values);
        assertion.erase();
    }
}

/// An integer or index as an `i64`.
pub fn word<'c>(b: &Builder<'c>, value: Value<'c>) -> Value<'c> {
    match value.ty().bits() {
        64 => b.index_cast(value, b.int_type(64)),
        ..64 => b.convert("arith.extsi", value, b.int_type(64)),
        _ => b.convert("arith.trunci", value, b.int_type(64)),
    }
}

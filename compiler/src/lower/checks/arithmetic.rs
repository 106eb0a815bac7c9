//! Checks on integer division, and on the steps of loops.

use melior::ir::TypeLike;

use crate::ir::{Builder, Compare, Op, TypeExt, Value};

const SIGNED: [&str; 8] = [
    "arith.divsi",
    "arith.remsi",
    "arith.ceildivsi",
    "arith.floordivsi",
    "index.divs",
    "index.rems",
    "index.ceildivs",
    "index.floordivs",
];
const UNSIGNED: [&str; 6] =
    ["arith.divui", "arith.remui", "arith.ceildivui", "index.divu", "index.remu", "index.ceildivu"];

pub fn check(op: Op) {
    let (b, name) = (&Builder::before(op), op.name());
    let refuse = |is_wrong, why: &str| b.check(Compare::Eq, b.any(is_wrong), 0, &format!("`{name}` {why}"));
    if SIGNED.contains(&name) || UNSIGNED.contains(&name) {
        let (x, y) = (op.operand(0), op.operand(1));
        refuse(b.compare(Compare::Eq, y, 0), "divides by zero");
        let by_minus_one = b.compare(Compare::Eq, y, -1);
        if SIGNED.contains(&name) && by_minus_one.as_integer() != Some(0) {
            refuse(b.and(by_minus_one, is_least(b, x)), "overflows: it divides the least integer by -1");
        }
    } else if name == "math.ipowi" {
        let is_zero = b.compare(Compare::Eq, op.operand(0), 0);
        refuse(
            b.and(is_zero, b.compare(Compare::Lt, op.operand(1), 0)),
            "divides by zero: its power is negative",
        );
    } else if op.dialect() == "scf" {
        let how = if op.has("unsignedCmp") { Compare::Ne } else { Compare::Gt };
        for counter in super::nest::counters(op).unwrap_or_default() {
            b.check(how, counter.step, 0, &format!("`{name}` has the step {{0}}, which is not positive"));
        }
    }
}

/// Only zero and the least integer are their own negations.
fn is_least<'c>(b: &Builder<'c>, x: Value<'c>) -> Value<'c> {
    if x.ty().is_shaped() || x.as_integer().is_none() {
        return b.and(b.compare(Compare::Eq, x, b.neg(x)), b.compare(Compare::Ne, x, 0));
    }
    b.bool(
        x.ty().bits() == 1 && x.as_integer() == Some(1) || x.as_integer() == Some(-1 << (x.ty().bits() - 1)),
    )
}

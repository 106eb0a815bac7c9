//! What each elementwise op does to one element.

use std::cmp::Ordering;
use std::ops::Deref;

use melior::ir::TypeLike;

use crate::ir::{Builder, Compare, Op, Type, TypeExt, Value};

/// Builds an element of the result from an element of each operand.
pub type Formula = for<'c> fn(&Scalars<'c>, &[Value<'c>]) -> Value<'c>;

pub const FORMULAS: &[(&str, Formula)] = &[
    ("mg.add", |b, x| b.add(x[0], x[1])),
    ("mg.sub", |b, x| b.sub(x[0], x[1])),
    ("mg.mul", |b, x| b.mul(x[0], x[1])),
    ("mg.div", |b, x| b.div(x[0], x[1])),
    ("mg.max", |b, x| b.larger(x[0], x[1])),
    ("mg.min", |b, x| b.smaller(x[0], x[1])),
    ("mg.atan2", |b, x| b.binary("math.atan2", x[0], x[1])),
    ("mg.neg", |b, x| b.neg(x[0])),
    ("mg.relu", |b, x| b.larger(x[0], b.integer(x[0].ty(), 0))),
    ("mg.abs", |b, x| if b.is_unsigned() { x[0] } else { b.abs(x[0]) }),
    ("mg.sqrt", |b, x| b.unary("math.sqrt", x[0])),
    ("mg.exp", |b, x| b.unary("math.exp", x[0])),
    ("mg.log", |b, x| b.unary("math.log", x[0])),
    ("mg.expm1", |b, x| b.unary("math.expm1", x[0])),
    ("mg.log1p", |b, x| b.unary("math.log1p", x[0])),
    ("mg.tanh", |b, x| b.unary("math.tanh", x[0])),
    ("mg.sin", |b, x| b.unary("math.sin", x[0])),
    ("mg.cos", |b, x| b.unary("math.cos", x[0])),
    ("mg.erf", |b, x| b.unary("math.erf", x[0])),
    ("mg.floor", |b, x| b.unary("math.floor", x[0])),
    ("mg.ceil", |b, x| b.unary("math.ceil", x[0])),
    ("mg.ge", |b, x| b.test(Compare::Ge, x[0], x[1])),
    ("mg.gt", |b, x| b.test(Compare::Gt, x[0], x[1])),
    ("mg.le", |b, x| b.test(Compare::Le, x[0], x[1])),
    ("mg.lt", |b, x| b.test(Compare::Lt, x[0], x[1])),
    ("mg.eq", |b, x| b.test(Compare::Eq, x[0], x[1])),
    ("mg.ne", |b, x| b.test(Compare::Ne, x[0], x[1])),
    ("mg.and", |b, x| b.and(x[0], x[1])),
    ("mg.or", |b, x| b.or(x[0], x[1])),
    ("mg.not", |b, x| b.not(x[0])),
    ("mg.select", |b, x| b.select(x[0], x[1], x[2])),
    ("mg.cast", |b, x| b.cast(x[0])),
];

/// A builder for the body of an op, which knows the signs that its values have lost.
pub struct Scalars<'c> {
    b: Builder<'c>,
    /// The element type of the op's first operand, with its sign.
    from: Type<'c>,
    /// The element type of the op's result, with its sign.
    to: Type<'c>,
}

impl<'c> Scalars<'c> {
    pub fn new(b: &Builder<'c>, op: Op<'c>) -> Self {
        Self { b: *b, from: op.operand(0).ty().element(), to: op.result(0).ty().element() }
    }

    pub fn larger(&self, x: Value<'c>, y: Value<'c>) -> Value<'c> {
        if self.is_unsigned() { self.binary("arith.maxui", x, y) } else { self.max(x, y) }
    }

    pub fn smaller(&self, x: Value<'c>, y: Value<'c>) -> Value<'c> {
        if self.is_unsigned() { self.binary("arith.minui", x, y) } else { self.min(x, y) }
    }

    /// The least value of the result's type.
    pub fn least(&self) -> Value<'c> {
        self.extreme(f64::NEG_INFINITY, self.range().0)
    }

    /// The greatest value of the result's type.
    pub fn greatest(&self) -> Value<'c> {
        self.extreme(f64::INFINITY, self.range().1 - 1)
    }

    fn extreme(&self, float: f64, integer: i128) -> Value<'c> {
        let ty = self.result_type();
        if ty.holds_floats() { self.float(ty, float) } else { self.integer(ty, integer as i64) }
    }

    /// The least integer of the result's type, and the one past the greatest. Both are exact as floats.
    fn range(&self) -> (i128, i128) {
        let count = 1 << self.to.bits();
        if self.to.is_unsigned() { (0, count) } else { (-count / 2, count / 2) }
    }

    fn result_type(&self) -> Type<'c> {
        if self.to.holds_floats() { self.to } else { self.int_type(self.to.bits()) }
    }

    /// Whether the operands are unsigned, as an `i1` is.
    fn is_unsigned(&self) -> bool {
        self.from.is_unsigned() || self.from.bits() == 1
    }

    /// 1 if the comparison holds, and else 0.
    fn test(&self, how: Compare, x: Value<'c>, y: Value<'c>) -> Value<'c> {
        let holds = match (how, self.is_unsigned()) {
            (Compare::Lt, true) => self.compare(Compare::Below, x, y),
            (Compare::Gt, true) => self.compare(Compare::Below, y, x),
            (Compare::Ge, true) => self.compare(Compare::AtLeast, x, y),
            (Compare::Le, true) => self.compare(Compare::AtLeast, y, x),
            _ => self.compare(how, x, y),
        };
        self.zero_or_one(holds)
    }

    fn zero_or_one(&self, holds: Value<'c>) -> Value<'c> {
        let ty = self.result_type();
        match ty {
            _ if ty == holds.ty() => holds,
            _ if ty.is_integer() => self.convert("arith.extui", holds, ty),
            _ => self.select(holds, self.integer(ty, 1), 0),
        }
    }

    fn cast(&self, x: Value<'c>) -> Value<'c> {
        let (from, to) = (self.from, self.to);
        let name = match (from.holds_floats(), to.holds_floats(), from.bits().cmp(&to.bits())) {
            _ if from.bits() == 1 => return self.zero_or_one(x),
            _ if to.bits() == 1 => return self.compare(Compare::Ne, x, 0),
            (true, false, _) => return self.saturate(x),
            (false, true, _) if self.is_unsigned() => "arith.uitofp",
            (false, true, _) => "arith.sitofp",
            (_, _, Ordering::Equal) => return x,
            (true, true, Ordering::Less) => "arith.extf",
            (true, true, Ordering::Greater) => "arith.truncf",
            (false, false, Ordering::Less) if self.is_unsigned() => "arith.extui",
            (false, false, Ordering::Less) => "arith.extsi",
            (false, false, Ordering::Greater) => "arith.trunci",
        };
        self.convert(name, x, self.result_type())
    }

    /// A float as an integer: rounded toward zero, the nearest if it is out of range, and 0 if it is NaN.
    fn saturate(&self, x: Value<'c>) -> Value<'c> {
        let (least, limit) = self.range();
        let (above, below) =
            (self.compare(Compare::Ge, x, limit as f64), self.compare(Compare::Lt, x, least as f64));
        // The conversion gives poison for what does not fit, so it sees 0 instead.
        let outside = self.or(self.compare(Compare::AtLeast, x, limit as f64), below);
        let inside = self.select(outside, self.float(x.ty(), 0.0), x);
        let name = if self.to.is_unsigned() { "arith.fptoui" } else { "arith.fptosi" };
        let whole = self.convert(name, inside, self.result_type());
        self.select(above, self.greatest(), self.select(below, self.least(), whole))
    }
}

impl<'c> Deref for Scalars<'c> {
    type Target = Builder<'c>;

    fn deref(&self) -> &Builder<'c> {
        &self.b
    }
}

//! Arithmetic on scalars and vectors, of floats and integers alike.
//!
//! Integer scalars are folded as they are built, so that sizes known at compile time leave no code.
//! Floats never are.

use melior::ir::TypeLike;
use melior::ir::attribute::{DenseElementsAttribute, FloatAttribute, IntegerAttribute};

use super::{Attribute, Builder, Type, TypeExt, Value};

/// A value, or a Rust number that takes the type of the value that it meets.
pub trait Operand<'c>: Copy {
    fn like(self, b: &Builder<'c>, ty: Type<'c>) -> Value<'c>;
}

impl<'c> Operand<'c> for Value<'c> {
    fn like(self, _: &Builder<'c>, _: Type<'c>) -> Value<'c> {
        self
    }
}

impl<'c> Operand<'c> for i64 {
    fn like(self, b: &Builder<'c>, ty: Type<'c>) -> Value<'c> {
        b.integer(ty, self)
    }
}

impl<'c> Operand<'c> for f64 {
    fn like(self, b: &Builder<'c>, ty: Type<'c>) -> Value<'c> {
        b.float(ty, self)
    }
}

/// A comparison: signed on integers unless it is `Below` or `AtLeast`. On floats, `Ne`, `Below` and
/// `AtLeast` hold for a NaN and the others do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compare {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    Below,
    AtLeast,
}

impl Compare {
    /// Its number as a predicate of `arith.cmpi`, and of `arith.cmpf`.
    pub fn predicates(self) -> (i64, i64) {
        match self {
            Self::Eq => (0, 1),
            Self::Ne => (1, 13),
            Self::Lt => (2, 4),
            Self::Le => (3, 5),
            Self::Gt => (4, 2),
            Self::Ge => (5, 3),
            Self::Below => (6, 11),
            Self::AtLeast => (9, 10),
        }
    }

    fn holds(self, x: i64, y: i64) -> bool {
        match self {
            Self::Eq => x == y,
            Self::Ne => x != y,
            Self::Lt => x < y,
            Self::Le => x <= y,
            Self::Gt => x > y,
            Self::Ge => x >= y,
            Self::Below => (x as u64) < y as u64,
            Self::AtLeast => x as u64 >= y as u64,
        }
    }
}

impl<'c> Builder<'c> {
    /// An `arith.constant` of a scalar attribute, repeated to fill `ty` if that is shaped.
    pub fn constant(&self, ty: Type<'c>, scalar: Attribute<'c>) -> Value<'c> {
        let value = if ty.is_shaped() { DenseElementsAttribute::splat(ty, scalar).into() } else { scalar };
        self.op("arith.constant").attr("value", value).value(ty)
    }

    /// An integer constant, cut to the width of `ty`; or that number as a float, if `ty` holds those.
    pub fn integer(&self, ty: Type<'c>, value: i64) -> Value<'c> {
        if ty.holds_floats() {
            return self.float(ty, value as f64);
        }
        let spare = 64u32.saturating_sub(ty.bits());
        let value = if ty.bits() == 1 { value & 1 } else { value << spare >> spare };
        self.constant(ty, IntegerAttribute::new(ty.element(), value).into())
    }

    pub fn float(&self, ty: Type<'c>, value: f64) -> Value<'c> {
        self.constant(ty, FloatAttribute::new(self.context(), ty.element(), value).into())
    }

    pub fn index(&self, value: i64) -> Value<'c> {
        self.integer(self.index_type(), value)
    }

    pub fn i64(&self, value: i64) -> Value<'c> {
        self.integer(self.int_type(64), value)
    }

    pub fn bool(&self, value: bool) -> Value<'c> {
        self.integer(self.int_type(1), value.into())
    }

    /// An op of one operand whose result has the same type.
    pub fn unary(&self, name: &str, x: Value<'c>) -> Value<'c> {
        self.convert(name, x, x.ty())
    }

    /// An op of two operands whose result has their type.
    pub fn binary(&self, name: &str, x: Value<'c>, y: impl Operand<'c>) -> Value<'c> {
        self.op(name).operands([x, y.like(self, x.ty())]).value(x.ty())
    }

    /// An op of one operand whose result has another type.
    pub fn convert(&self, name: &str, x: Value<'c>, to: Type<'c>) -> Value<'c> {
        self.op(name).operands([x]).value(to)
    }

    /// `names` are the op for floats and for integers; `identity` is a right operand that changes nothing.
    fn folded(
        &self,
        names: [&str; 2],
        (x, y): (Value<'c>, impl Operand<'c>),
        identity: Option<i64>,
        fold: fn(i64, i64) -> Option<i64>,
    ) -> Value<'c> {
        let y = y.like(self, x.ty());
        let (left, right) = (x.as_integer(), y.as_integer());
        match left.zip(right).and_then(|(x, y)| fold(x, y)) {
            Some(value) => self.integer(x.ty(), value),
            None if right.is_some() && right == identity => x,
            None => self.binary(names[usize::from(!x.ty().holds_floats())], x, y),
        }
    }

    pub fn add(&self, x: Value<'c>, y: impl Operand<'c>) -> Value<'c> {
        match x.as_integer() {
            Some(0) => y.like(self, x.ty()),
            _ => self.folded(["arith.addf", "arith.addi"], (x, y), Some(0), i64::checked_add),
        }
    }

    pub fn sub(&self, x: Value<'c>, y: impl Operand<'c>) -> Value<'c> {
        self.folded(["arith.subf", "arith.subi"], (x, y), Some(0), i64::checked_sub)
    }

    pub fn mul(&self, x: Value<'c>, y: impl Operand<'c>) -> Value<'c> {
        let y = y.like(self, x.ty());
        match (x.as_integer(), y.as_integer()) {
            (Some(0), _) => x,
            (Some(1), _) | (_, Some(0)) => y,
            _ => self.folded(["arith.mulf", "arith.muli"], (x, y), Some(1), i64::checked_mul),
        }
    }

    /// On integers: signed, and rounded toward zero.
    pub fn div(&self, x: Value<'c>, y: impl Operand<'c>) -> Value<'c> {
        self.folded(["arith.divf", "arith.divsi"], (x, y), Some(1), i64::checked_div)
    }

    pub fn rem(&self, x: Value<'c>, y: impl Operand<'c>) -> Value<'c> {
        self.folded(["arith.remf", "arith.remsi"], (x, y), None, i64::checked_rem)
    }

    /// The quotient, rounded up, of an integer that is not negative by one that is positive.
    pub fn ceil_div(&self, x: Value<'c>, y: impl Operand<'c>) -> Value<'c> {
        let y = y.like(self, x.ty());
        self.div(self.add(x, self.sub(y, 1)), y)
    }

    /// Signed on integers; on floats, a NaN wins and -0 is below +0.
    pub fn min(&self, x: Value<'c>, y: impl Operand<'c>) -> Value<'c> {
        self.folded(["arith.minimumf", "arith.minsi"], (x, y), None, |x, y| Some(x.min(y)))
    }

    /// Signed on integers; on floats, a NaN wins and -0 is below +0.
    pub fn max(&self, x: Value<'c>, y: impl Operand<'c>) -> Value<'c> {
        self.folded(["arith.maximumf", "arith.maxsi"], (x, y), None, |x, y| Some(x.max(y)))
    }

    pub fn neg(&self, x: Value<'c>) -> Value<'c> {
        if x.ty().holds_floats() { self.unary("arith.negf", x) } else { self.sub(self.integer(x.ty(), 0), x) }
    }

    pub fn abs(&self, x: Value<'c>) -> Value<'c> {
        self.unary(if x.ty().holds_floats() { "math.absf" } else { "math.absi" }, x)
    }

    /// `x * y + z`, rounded once.
    pub fn fma(&self, x: Value<'c>, y: impl Operand<'c>, z: impl Operand<'c>) -> Value<'c> {
        self.op("math.fma").operands([x, y.like(self, x.ty()), z.like(self, x.ty())]).value(x.ty())
    }

    pub fn and(&self, x: Value<'c>, y: impl Operand<'c>) -> Value<'c> {
        let y = y.like(self, x.ty());
        match (x.as_integer(), y.as_integer(), x.ty().bits()) {
            (Some(0), ..) | (_, Some(1), 1) => x,
            (_, Some(0), _) | (Some(1), _, 1) => y,
            _ => self.folded(["arith.andi"; 2], (x, y), None, |x, y| Some(x & y)),
        }
    }

    /// Whether every one of these scalar conditions holds.
    pub fn all(&self, conditions: impl IntoIterator<Item = Value<'c>>) -> Value<'c> {
        conditions.into_iter().fold(self.bool(true), |all, condition| self.and(all, condition))
    }

    pub fn or(&self, x: Value<'c>, y: impl Operand<'c>) -> Value<'c> {
        let y = y.like(self, x.ty());
        match (x.as_integer(), y.as_integer(), x.ty().bits()) {
            (Some(1), _, 1) => x,
            (Some(0), ..) | (_, Some(1), 1) => y,
            _ => self.folded(["arith.ori"; 2], (x, y), Some(0), |x, y| Some(x | y)),
        }
    }

    pub fn xor(&self, x: Value<'c>, y: impl Operand<'c>) -> Value<'c> {
        self.folded(["arith.xori"; 2], (x, y), Some(0), |x, y| Some(x ^ y))
    }

    pub fn not(&self, x: Value<'c>) -> Value<'c> {
        self.xor(x, -1)
    }

    pub fn compare(&self, how: Compare, x: Value<'c>, y: impl Operand<'c>) -> Value<'c> {
        let y = y.like(self, x.ty());
        let (integer, float) = how.predicates();
        let (name, predicate) =
            if x.ty().holds_floats() { ("arith.cmpf", float) } else { ("arith.cmpi", integer) };
        match (x.as_integer(), y.as_integer()) {
            (Some(x), Some(y)) => self.bool(how.holds(x, y)),
            _ if x == y && !x.ty().is_shaped() && !x.ty().holds_floats() => self.bool(how.holds(0, 0)),
            _ => self.op(name).operands([x, y]).attr("predicate", predicate).value(x.ty().with_integers(1)),
        }
    }

    pub fn select(&self, condition: Value<'c>, yes: Value<'c>, no: impl Operand<'c>) -> Value<'c> {
        let no = no.like(self, yes.ty());
        match condition.as_integer() {
            Some(0) => no,
            None if yes != no && yes.as_integer().is_none_or(|value| Some(value) != no.as_integer()) => {
                self.op("arith.select").operands([condition, yes, no]).value(yes.ty())
            }
            _ => yes,
        }
    }

    /// Between `index` and an integer type.
    pub fn index_cast(&self, x: Value<'c>, to: Type<'c>) -> Value<'c> {
        match x.as_integer() {
            _ if x.ty() == to => x,
            Some(value) => self.integer(to, value),
            None => self.convert("arith.index_cast", x, to),
        }
    }

    /// The same bits, read as elements of another type of that width.
    pub fn bitcast(&self, x: Value<'c>, element: Type<'c>) -> Value<'c> {
        if x.ty().element() == element {
            x
        } else {
            self.convert("arith.bitcast", x, x.ty().with_element(element))
        }
    }

    /// A scalar in every lane of a vector.
    pub fn splat(&self, x: Value<'c>, lanes: i64) -> Value<'c> {
        let ty = x.ty().vector_of(lanes);
        match x.defined_by("arith.constant").and_then(|op| op.attribute("value")) {
            Some(scalar) => self.constant(ty, scalar),
            None => self.convert("vector.broadcast", x, ty),
        }
    }

    /// A vector's lanes, from the last to the first.
    pub fn reverse(&self, x: Value<'c>) -> Value<'c> {
        self.shuffle(x, x, &Vec::from_iter((0..x.ty().sizes()[0]).rev()))
    }

    /// The lanes of `x`, then `y`, that `picks` names.
    pub fn shuffle(&self, x: Value<'c>, y: Value<'c>, picks: &[i64]) -> Value<'c> {
        let ty = x.ty().element().vector_of(picks.len() as i64);
        self.op("vector.shuffle").operands([x, y]).attr("mask", picks).value(ty)
    }
}

//! A value that builds ops when Rust's operators are applied to it, so that a formula reads as one.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Shl, Shr, Sub};

use super::coefficients::{Coefficients, DOUBLE, SINGLE};
use crate::ir::{Builder, Compare, Operand, Type, TypeExt, Value};

/// A scalar or vector of floats, of integers, or of conditions.
#[derive(Clone, Copy)]
pub struct Number<'c> {
    pub b: Builder<'c>,
    pub value: Value<'c>,
    /// Whether the code being built may use AVX-512's own instructions.
    pub avx512: bool,
}

impl<'c> Number<'c> {
    pub fn new(b: Builder<'c>, value: Value<'c>, avx512: bool) -> Self {
        Self { b, value, avx512 }
    }

    /// Another value at the same place in the code.
    pub fn with(self, value: Value<'c>) -> Self {
        Self { value, ..self }
    }

    pub fn ty(self) -> Type<'c> {
        self.value.ty()
    }

    /// A constant of the same type.
    pub fn constant(self, value: impl Operand<'c>) -> Self {
        self.with(value.like(&self.b, self.ty()))
    }

    /// `single` if its elements are 32 bits wide, and else `double`.
    pub fn by_width<T>(self, single: T, double: T) -> T {
        if self.ty().bits() == 32 { single } else { double }
    }

    pub fn coefficients(self) -> &'static Coefficients {
        self.by_width(&SINGLE, &DOUBLE)
    }

    /// `self * y + z`, rounded once.
    pub fn fma(self, y: impl Operand<'c>, z: impl Operand<'c>) -> Self {
        self.with(self.b.fma(self.value, y, z))
    }

    /// Horner's rule; the lowest power's coefficient comes first.
    pub fn polynomial(self, coefficients: &[f64]) -> Self {
        let (&highest, rest) = coefficients.split_last().expect("a polynomial has a term");
        rest.iter().rfold(self.constant(highest), |sum, &coefficient| sum.fma(self, coefficient))
    }

    /// The rounded product, and what the rounding lost.
    pub fn exact_product(self, y: Self) -> (Self, Self) {
        let product = self * y;
        (product, self.fma(y, -product))
    }

    /// The rounded sum, and what the rounding lost, if `self` is 0 or no smaller than `y` in magnitude.
    pub fn exact_sum(self, y: Self) -> (Self, Self) {
        let sum = self + y;
        (sum, self - sum + y)
    }

    pub fn abs(self) -> Self {
        self.with(self.b.abs(self.value))
    }

    pub fn floor(self) -> Self {
        self.with(self.b.unary("math.floor", self.value))
    }

    /// One instruction on x86, unlike `arith.minimumf`. A NaN stays.
    pub fn at_most(self, limit: f64) -> Self {
        self.is(Compare::Gt, limit).select(self.constant(limit), self)
    }

    /// One instruction on x86, unlike `arith.maximumf`. A NaN stays.
    pub fn at_least(self, limit: f64) -> Self {
        self.is(Compare::Lt, limit).select(self.constant(limit), self)
    }

    pub fn copysign(self, sign: Self) -> Self {
        self.with(self.b.binary("math.copysign", self.value, sign))
    }

    /// Negates it where the top bit of the integer `sign` is set.
    pub fn flip_sign(self, sign: Self) -> Self {
        (self.to_bits() ^ (sign & self.by_width(i32::MIN.into(), i64::MIN))).into_float()
    }

    /// Whether its sign bit is set, as that of -0 is.
    pub fn has_sign(self) -> Self {
        self.to_bits().is(Compare::Lt, 0)
    }

    pub fn is(self, how: Compare, y: impl Operand<'c>) -> Self {
        self.with(self.b.compare(how, self.value, y))
    }

    pub fn select(self, yes: Self, no: impl Operand<'c>) -> Self {
        self.with(self.b.select(self.value, yes.value, no))
    }

    pub fn to_bits(self) -> Self {
        self.with(self.b.bitcast(self.value, self.b.int_type(self.ty().bits())))
    }

    /// The float that has this integer's bits.
    pub fn into_float(self) -> Self {
        let context = self.b.context();
        self.with(self.b.bitcast(self.value, self.by_width(Type::float32(context), Type::float64(context))))
    }

    /// An `arith` cast to another element type.
    pub fn cast(self, name: &str, element: Type<'c>) -> Self {
        self.with(self.b.convert(name, self.value, self.ty().with_element(element)))
    }
}

impl<'c> Operand<'c> for Number<'c> {
    fn like(self, _: &Builder<'c>, _: Type<'c>) -> Value<'c> {
        self.value
    }
}

impl Neg for Number<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.with(self.b.neg(self.value))
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident => $build:ident $(($name:literal))?;)*) => {$(
        impl<'c, Y: Operand<'c>> $trait<Y> for Number<'c> {
            type Output = Self;

            fn $method(self, y: Y) -> Self {
                self.with(self.b.$build($($name,)? self.value, y))
            }
        }
    )*};
}

operators! {
    Add add => add;
    Sub sub => sub;
    Mul mul => mul;
    Div div => div;
    BitAnd bitand => and;
    BitOr bitor => or;
    BitXor bitxor => xor;
    Shl shl => binary("arith.shli");
    Shr shr => binary("arith.shrui");
}

//! Taking a float's exponent out, and putting one in.
//!
//! AVX-512 has instructions for both. They give the same bits as the portable code beside them.

use super::number::Number;
use crate::ir::Compare::{Eq, Le, Lt};
use crate::ir::{Operand, TypeExt, Value};

/// A whole number, both as a float and in the low bits of an integer.
#[derive(Clone, Copy)]
pub struct Whole<'c> {
    pub float: Number<'c>,
    /// Its low bits are those of the number plus twice the exponent bias, which is positive.
    biased: Number<'c>,
}

impl<'c> Whole<'c> {
    /// The whole number nearest to `x * factor`, which is below 2^22 in `f32`, or 2^51 in `f64`.
    pub fn nearest(x: Number<'c>, factor: f64) -> Self {
        Self::from_sum(x.fma(factor, rounder(x)))
    }

    fn from_sum(sum: Number<'c>) -> Self {
        Self { float: sum - rounder(sum), biased: sum.to_bits() }
    }

    /// An integer that equals it, plus `offset`, in its low bits.
    pub fn plus(self, offset: i64) -> Number<'c> {
        self.biased + (offset - 2 * bias(self.float))
    }

    /// 2 to the power of it plus `offset`, which has to be a normal float.
    pub fn power_of_two(self, offset: i64) -> Number<'c> {
        with_exponent(self.plus(offset + bias(self.float)))
    }

    /// `x` times 2 to its power, rounded once, for an `x` near 1. It may overflow or underflow.
    pub fn scale(self, x: Number<'c>) -> Number<'c> {
        avx512("scalef", &[x, self.float], None).unwrap_or_else(|| {
            let half = self.biased >> 1;
            x * with_exponent(half) * with_exponent(self.biased - half)
        })
    }
}

/// `(m, k)` with `x = m * 2^k` and `0.75 <= m < 1.5`. Where `x` is not positive and finite, `k` is its logarithm.
pub fn split<'c>(x: Number<'c>) -> (Number<'c>, Number<'c>) {
    /// `vgetmant`'s choice of [0.75, 1.5), and of NaN for a negative number.
    const THREE_QUARTERS: i64 = 0b1111;
    if let Some(m) = avx512("getmant", &[x], Some(THREE_QUARTERS))
        && let (Some(whole), Some(rest)) = (avx512("getexp", &[x], None), avx512("getexp", &[m], None))
    {
        return (m, whole - rest);
    }
    let (digits, half) = (fraction_bits(x), 1 << (fraction_bits(x) - 1));
    let subnormal = x.is(Lt, x.by_width(f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE));
    // Adding half of the fraction's range carries into the exponent from 1.5 up.
    let bits = subnormal.select(x * (1i64 << digits), x).to_bits() + half;
    let m = ((bits & (2 * half - 1)) + ((bias(x) << digits) - half)).into_float();
    let exponent = Whole::from_sum(((bits >> digits) + x.constant(rounder(x)).to_bits()).into_float());
    let k = exponent.float - subnormal.select(x.constant(bias(x) + digits), bias(x));
    let not_positive = x.is(Eq, 0.0).select(x.constant(f64::NEG_INFINITY), f64::NAN);
    (m, x.is(Le, 0.0).select(not_positive, x.is(Lt, f64::INFINITY).select(k, x)))
}

fn fraction_bits(x: Number) -> i64 {
    x.by_width(23, 52)
}

fn bias(x: Number) -> i64 {
    x.by_width(127, 1023)
}

/// Floats this large are whole, so adding it rounds, and leaves the result in the sum's low bits.
fn rounder(x: Number) -> f64 {
    ((3 << (fraction_bits(x) - 1)) + 2 * bias(x)) as f64
}

/// The power of two whose exponent field is in the low bits of `biased`.
fn with_exponent(biased: Number) -> Number {
    (biased << fraction_bits(biased)).into_float()
}

/// Applies an AVX-512 instruction a register at a time, if there is one and the operands fill whole registers.
fn avx512<'c>(instruction: &str, operands: &[Number<'c>], immediate: Option<i64>) -> Option<Number<'c>> {
    /// The instruction's rounding operand: as the control register says.
    const CURRENT_ROUNDING: i64 = 4;
    let (x, b) = (operands[0], operands[0].b);
    let (lanes, total) = (x.by_width(16, 8), *x.ty().sizes().first()?);
    if !x.avx512 || total % lanes != 0 || !(total as u64).is_power_of_two() {
        return None;
    }
    let name = format!("llvm.x86.avx512.mask.{instruction}.{}.512", x.by_width("ps", "pd"));
    let picks = |start: i64, count: i64| Vec::from_iter(start..start + count);
    let apply = |start: i64| {
        let part = |x: &Number<'c>| b.shuffle(x.value, x.value, &picks(start, lanes));
        let mut arguments: Vec<Value> = operands.iter().map(part).collect();
        let (first, int) = (arguments[0], b.int_type(32));
        arguments.extend(immediate.map(|immediate| immediate.like(&b, int)));
        arguments.extend([first, b.integer(b.int_type(lanes as u32), -1), CURRENT_ROUNDING.like(&b, int)]);
        let call = b.op("llvm.call_intrinsic").groups(&[&arguments, &[]]).attr("intrin", name.as_str());
        call.attr("op_bundle_sizes", &[0i32; 0][..]).value(first.ty())
    };
    let mut parts: Vec<_> = (0..total).step_by(lanes as usize).map(apply).collect();
    while parts.len() > 1 {
        let both = picks(0, 2 * parts[0].ty().sizes()[0]);
        parts = parts.chunks(2).map(|pair| b.shuffle(pair[0], pair[1], &both)).collect();
    }
    Some(x.with(parts[0]))
}

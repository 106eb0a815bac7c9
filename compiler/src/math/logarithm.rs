//! `log`, `log1p` and `pow`.
//!
//! All write their argument as `2^k (1 + f)`, and use `log(1 + f) = 2 atanh s` with `s = f / (2 + f)`.

use std::f64::consts::SQRT_2;

use super::exponent::split;
use super::exponential::exp_of_sum;
use super::number::Number;
use crate::ir::Compare::{Eq, Gt, Lt, Ne};

pub fn log(x: Number) -> Number {
    log_plus(x, None)
}

pub fn log1p(x: Number) -> Number {
    let sum = x + 1.0;
    let lost = x - (sum - 1.0);
    // The test keeps 0/0 at -1, and the NaN that infinity leaves in `lost`, out of the result.
    log_plus(sum, Some(lost.abs().is(Gt, 0.0).select(lost / sum, 0.0))).copysign(x)
}

/// `log x`, plus a correction that is added before the last rounding.
fn log_plus<'c>(x: Number<'c>, correction: Option<Number<'c>>) -> Number<'c> {
    let c = x.coefficients();
    let (m, k) = split(x);
    let f = m - 1.0;
    let s = f / (m + 1.0);
    let z = s * s;
    let low = correction.map_or_else(|| k * c.ln2[1], |correction| k.fma(c.ln2[1], correction));
    // 2s is f - s f, so the leading term is exact, and the error of s touches only a smaller one.
    k.fma(c.ln2[0], f) + s.fma(z.fma(z.polynomial(c.log), -f), low)
}

pub fn pow<'c>(x: Number<'c>, y: Number<'c>) -> Number<'c> {
    let a = x.abs();
    let (log, log_low) = long_log(a);
    let (power, lost) = y.exact_product(log);
    let is_one = y.is(Eq, 0.0) | a.is(Eq, 1.0);
    let magnitude = is_one.select(x.constant(1.0), exp_of_sum(power, y.fma(log_low, lost)));

    let whole = y.floor();
    let odd = whole.is(Eq, y) & (y * 0.5).floor().is(Ne, y * 0.5);
    let undefined = x.is(Lt, 0.0) & a.is(Lt, f64::INFINITY) & whole.is(Ne, y);
    undefined.select(x.constant(f64::NAN), odd.select(magnitude.copysign(x), magnitude))
}

/// `log x` as a sum of two floats, with about 11 bits more than one holds: `pow` multiplies its error
/// by as much as the range of the exponent.
fn long_log(x: Number) -> (Number, Number) {
    let c = x.coefficients();
    let (m, k) = split(x);
    let high = m.is(Gt, SQRT_2);
    let (m, k) = (high.select(m * 0.5, m), high.select(k + 1.0, k));

    let (f, inverse) = (m - 1.0, x.constant(1.0) / (m + 1.0));
    let s = f * inverse;
    let twice = s + s;
    let s_low = s.fma(-f, f - twice) * inverse;

    // s^3 (2/3 + z P(z)), with each factor in two parts.
    let (z, z_low) = s.exact_product(s);
    let (cube, cube_low) = s.exact_product(z);
    let rest = z.polynomial(c.long_log);
    let factor = z.fma(rest, c.two_thirds[0]);
    let factor_low = z.fma(rest, x.constant(c.two_thirds[0]) - factor) + c.two_thirds[1];
    let (term, term_low) = cube.exact_product(factor);
    let term_low = s.fma(z_low, cube_low).fma(factor, cube.fma(factor_low, term_low));
    // The derivative of 2 atanh s is 2 (1 + z + z^2 + ...).
    let low = s_low.fma(z.polynomial(&[2.0; 3]), k.fma(c.ln2[1], term_low));

    let (sum, first_lost) = (k * c.ln2[0]).exact_sum(twice);
    let (sum, second_lost) = sum.exact_sum(term);
    (sum, low + (first_lost + second_lost))
}

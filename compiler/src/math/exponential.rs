//! `exp`, `expm1`, `tanh` and `erf`.

use std::f64::consts::{LN_2, LOG2_E};

use super::exponent::Whole;
use super::number::Number;
use crate::ir::Compare::{Gt, Lt};

pub fn exp(x: Number) -> Number {
    let (n, r) = reduce(x.at_least(-exp_limit(x)).at_most(exp_limit(x)));
    n.scale(exp_near_zero(n.float.fma(-x.coefficients().ln2[1], r)))
}

/// `e^(x + low)`, where `low` is a small correction. It is ignored if `x` is out of range.
pub fn exp_of_sum<'c>(x: Number<'c>, low: Number<'c>) -> Number<'c> {
    let low = x.abs().is(Lt, exp_limit(x)).select(low, 0.0);
    let (n, r) = reduce(x.at_least(-exp_limit(x)).at_most(exp_limit(x)));
    n.scale(exp_near_zero(r + n.float.fma(-x.coefficients().ln2[1], low)))
}

/// Beyond plus or minus this, `exp` is infinite or 0.
fn exp_limit(x: Number) -> f64 {
    x.by_width(105.0, 746.0)
}

/// `n`, and the exact remainder of `x` after `n` times the first part of ln 2.
fn reduce(x: Number) -> (Whole, Number) {
    let n = Whole::nearest(x, LOG2_E);
    (n, n.float.fma(-x.coefficients().ln2[0], x))
}

fn exp_near_zero(r: Number) -> Number {
    r.polynomial(r.coefficients().exp).fma(r, 1.0).fma(r, 1.0)
}

pub fn expm1(x: Number) -> Number {
    let c = x.coefficients();
    // Past these limits, the result is -1 or infinite.
    let (n, high) = reduce(x.at_least(-40.0).at_most(x.by_width(89.0, 710.0)));
    let low = n.float * -c.ln2[1];
    let r = high + low;
    let tail = (r * r).fma(r.polynomial(c.exp), low);
    // Half of 2^n (1 + high + tail) - 1, because 2^n overflows before the result does.
    let scale = n.power_of_two(-1);
    let half = scale.fma(tail, scale.fma(high, scale - 0.5));
    // Halving would lose a subnormal's last bit, and the sum loses the sign of -0.
    x.abs().is(Lt, 1e-20).select(x, half + half)
}

/// With `|x| = n ln(2)/2 + r` and `r coth r = 1 + w`, `e^2r` is `(1 + w + r) / (1 + w - r)`.
/// A large `|x|` takes `1 - 2 / (2^n e^2r + 1)`. Where that would cancel, `n` is 0 and the result is
/// `r - r w / (1 + w)`. The two share the polynomial, the denominator and the division.
pub fn tanh(x: Number) -> Number {
    let a = x.abs().at_most(20.0);
    let large = a.is(Gt, 9.0 / 16.0);
    let n = Whole::nearest(large.select(a, 0.0), 2.0 * LOG2_E);
    // One part of ln 2 is enough: its error grows as n, and matters as 2^-n.
    let r = n.float.fma(-LN_2 / 2.0, a);
    let square = r * r;
    let w = square * square.polynomial(x.coefficients().coth);
    let even = w + 1.0;
    let (above, below) = (even + r, even - r);
    let quotient = large.select(below, r * w) / n.power_of_two(0).fma(above, below);
    quotient.fma(-2.0, large.select(x.constant(1.0), a)).copysign(x)
}

/// The fourth root of `1 - erf x` falls gently enough for a polynomial, which saves an `exp`.
pub fn erf(x: Number) -> Number {
    let (c, a) = (x.coefficients(), x.abs().at_most(x.by_width(4.0, 6.0)));
    let near = a.fma((a * a).polynomial(c.erf_near), a);
    let root = (a - 1.0).polynomial(c.erf_far);
    let square = root * root;
    a.is(Gt, 1.0).select(square.fma(-square, 1.0), near).copysign(x)
}

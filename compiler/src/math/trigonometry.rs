//! `sin`, `cos` and `atan2`.

use super::angle;
use super::number::Number;
use crate::ir::Compare::{Eq, Gt};

pub fn sin(x: Number) -> Number {
    let (r, quarters) = angle::reduce(x.abs());
    sine(r, quarters).flip_sign(x.to_bits())
}

pub fn cos(x: Number) -> Number {
    let (r, quarters) = angle::reduce(x.abs());
    sine(r, quarters + 1)
}

/// The sine of `r` plus this many quarter turns.
fn sine<'c>(r: Number<'c>, quarters: Number<'c>) -> Number<'c> {
    let (c, z) = (r.coefficients(), r * r);
    let sin = (r * z).fma(z.polynomial(c.sin), r);
    let cos = z.fma(z.polynomial(c.cos), 1.0);
    (quarters & 1).is(Eq, 0).select(sin, cos).flip_sign(quarters << r.by_width(30, 62))
}

/// A number of quarter turns, plus or minus the arctangent of a ratio that is at most 1.
pub fn atan2<'c>(y: Number<'c>, x: Number<'c>) -> Number<'c> {
    let c = x.coefficients();
    let (height, width, behind) = (y.abs(), x.abs(), x.has_sign());
    let steep = height.is(Gt, width);
    let ratio = steep.select(width, height) / steep.select(height, width);
    // 0/0 counts as 0, and a ratio of infinities as 1.
    let ratio = height.is(Eq, width).select(width.is(Gt, 0.0).select(x.constant(1.0), 0.0), ratio);
    let t = (steep ^ behind).select(-ratio, ratio);
    let quarters = steep.select(x.constant(1.0), behind.select(x.constant(2.0), 0.0));
    let z = t * t;
    let tail = (t * z).fma(z.polynomial(c.atan), quarters * c.half_pi[1]);
    (quarters.fma(c.half_pi[0], t) + tail).copysign(y)
}

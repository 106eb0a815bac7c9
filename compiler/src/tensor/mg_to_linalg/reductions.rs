//! Ops that combine the elements along an axis.

use super::elementwise::line_up;
use super::scalars::{Formula, Scalars};
use super::site::Site;
use crate::ir::{Access, AttributeExt, Size, TypeExt, Value};

pub fn reduce<'c>(site: &Site<'_, 'c>) -> Value<'c> {
    let (b, input, element) = (&site.b, site.operands[0], site.element());
    let kind = site.attribute("kind").text();
    let chosen = site.op.attribute("axis").and_then(|axis| axis.integer());
    let kept = |axis: usize| chosen.is_some_and(|chosen| chosen != axis as i64).then_some(axis);
    let axes = Vec::from_iter((0..input.ty().sizes().len()).map(kept));
    let sizes =
        Vec::from_iter(axes.iter().map(|axis| axis.map_or(Size::Static(1), |axis| b.size(input, axis))));

    let identity = b.map(&[], element, &sizes, |b, _| match kind {
        Some("max") => Scalars::new(b, site.op).least(),
        Some("min") => Scalars::new(b, site.op).greatest(),
        _ => b.integer(element, (kind == Some("prod")).into()),
    });
    let combine: Formula = match kind {
        Some("max") => |b, x| b.larger(x[1], x[0]),
        Some("min") => |b, x| b.smaller(x[1], x[0]),
        Some("prod") => |b, x| b.mul(x[1], x[0]),
        _ => |b, x| b.add(x[1], x[0]),
    };
    let output = Access { value: identity, axes };
    let total = b.generic(&[Access::identity(input)], &output, |b, x| combine(&Scalars::new(b, site.op), x));
    if kind != Some("mean") {
        return total;
    }

    let reduced =
        (0..sizes.len()).filter(|&axis| kept(axis).is_none()).map(|axis| b.size(input, axis).value(b));
    let count = reduced.reduce(|count, size| b.mul(count, size)).unwrap_or_else(|| b.index(1));
    let count = b.convert("arith.sitofp", b.index_cast(count, b.int_type(64)), element);
    b.map(&[Access::identity(total)], element, &sizes, |b, x| b.div(x[0], count))
}

/// The loops are the batch's, then `m`, `n` and `k`.
pub fn matmul<'c>(site: &Site<'_, 'c>) -> Value<'c> {
    let (mut inputs, batch) = line_up(site.operands, 2);
    let [m, n, k] = [batch, batch + 1, batch + 2];
    inputs[0].axes.extend([Some(m), Some(k)]);
    inputs[1].axes.extend([Some(k), Some(n)]);
    site.length(&inputs, k, "inner sizes {0} and {1} differ");
    let sizes = site.lengths(&inputs, batch + 2);
    let zeros = site.b.map(&[], site.element(), &sizes, |b, _| b.integer(site.element(), 0));
    site.b.generic(&inputs, &Access::identity(zeros), |b, x| b.add(x[2], b.mul(x[0], x[1])))
}

//! Ops that compute each element of the result from one element of each operand.

use melior::ir::AttributeLike;
use melior::ir::attribute::DenseElementsAttribute;

use super::scalars::Scalars;
use super::site::Site;
use crate::ir::{Access, Attribute, AttributeExt, Builder, Type, TypeExt, Value};

/// Applies a formula to the operands, broadcast.
pub fn map<'c>(
    site: &Site<'_, 'c>,
    formula: impl FnOnce(&Scalars<'c>, &[Value<'c>]) -> Value<'c>,
) -> Value<'c> {
    let (inputs, rank) = line_up(site.operands, 0);
    let sizes = site.lengths(&inputs, rank);
    site.b.map(&inputs, site.element(), &sizes, |b, elements| formula(&Scalars::new(b, site.op), elements))
}

/// Gives a loop to each axis but the last `skipped`, lined up from the last, and counts the loops.
/// A static 1 repeats if its partner is anything else.
pub fn line_up<'c>(tensors: &[Value<'c>], skipped: usize) -> (Vec<Access<'c>>, usize) {
    let backwards = |tensor: &Value| Vec::from_iter(tensor.ty().sizes().into_iter().rev().skip(skipped));
    let shapes = Vec::from_iter(tensors.iter().map(backwards));
    let rank = shapes.iter().map(Vec::len).max().unwrap_or(0);
    let is_one = |back: usize| shapes.iter().all(|shape| shape.get(back).is_none_or(|&size| size == 1));
    let axis = |(back, &size): (usize, &i64)| (size != 1 || is_one(back)).then_some(rank - 1 - back);
    let access = |(&value, shape): (&Value<'c>, &Vec<i64>)| Access {
        value,
        axes: shape.iter().enumerate().rev().map(axis).collect(),
    };
    (tensors.iter().zip(&shapes).map(access).collect(), rank)
}

pub fn pow<'c>(site: &Site<'_, 'c>) -> Value<'c> {
    let literal = site.operands[1].defined_by("arith.constant").and_then(|op| op.attribute("value"));
    let splat = literal.and_then(|literal| DenseElementsAttribute::try_from(literal).ok());
    match splat.filter(DenseElementsAttribute::is_splat).and_then(|splat| splat.splat_value().float()) {
        Some(2.0) => map(site, |b, x| b.mul(x[0], x[0])),
        _ => map(site, |b, x| b.binary("math.powf", x[0], x[1])),
    }
}

pub fn scalar<'c>(site: &Site<'_, 'c>) -> Value<'c> {
    let reversed = site.op.attribute("reversed").and_then(|flag| flag.integer()) == Some(1);
    map(site, |b, elements| {
        let value = number(b, site.attribute("value"), site.element());
        let (x, y) = if reversed { (value, elements[0]) } else { (elements[0], value) };
        match site.attribute("op").text() {
            Some("add") => b.add(x, y),
            Some("sub") => b.sub(x, y),
            Some("mul") => b.mul(x, y),
            _ => b.div(x, y),
        }
    })
}

/// A float or integer as a constant of type `ty`: rounded once, or wrapped.
fn number<'c>(b: &Builder<'c>, value: Attribute<'c>, ty: Type<'c>) -> Value<'c> {
    let whole = match (value.integer(), value.float().unwrap_or_default()) {
        (Some(bits), _) if value.r#type().is_unsigned() => i128::from(bits as u64),
        (Some(integer), _) => integer.into(),
        (None, float) if ty.holds_floats() => return b.float(ty, float),
        (None, float) => (float % 2f64.powi(64)) as i128,
    };
    match (ty.holds_floats(), ty.bits()) {
        (false, _) => b.integer(ty, whole as i64),
        (true, 32) => b.float(ty, (whole as f32).into()),
        (true, _) => b.float(ty, whole as f64),
    }
}

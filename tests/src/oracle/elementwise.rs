//! The elementwise ops, on exact values and on intervals.

use std::cmp::Ordering;

use super::Element::{Float, Integer, Unknown};
use super::element::{maximum, minimum};
use super::{Dtype, Element};

/// The 2 ULP that a math function may be off by, and 1 for the library that it is compared with.
const MATH_ULPS: f64 = 3.0;

pub type Function = Box<dyn Fn(&[Element]) -> Element>;

/// The op of this name, giving elements of `dtype`.
pub fn function(name: &str, dtype: Dtype) -> Function {
    let arithmetic = |float, integer| arithmetic(dtype, float, integer);
    let exact = |float| arithmetic(float, |_, _| unreachable!());
    let compare = |holds| compare(dtype, holds);
    let math = |reference| math(dtype, reference);
    match name {
        "add" => arithmetic(|x, y| x + y, |x, y| x + y),
        "sub" => arithmetic(|x, y| x - y, |x, y| x - y),
        "mul" => arithmetic(|x, y| x * y, i128::wrapping_mul),
        "max" | "or" => arithmetic(maximum, i128::max),
        "min" | "and" => arithmetic(minimum, i128::min),
        "neg" => arithmetic(|x, _| -x, |x, _| -x),
        "not" => arithmetic(|_, _| unreachable!(), |x, _| 1 - x),
        "relu" => arithmetic(|x, _| maximum(x, 0.0), |x, _| x.max(0)),
        "abs" => breaks_at_zero(arithmetic(|x, _| x.abs(), |x, _| x.abs())),
        "div" => breaks_at_zero(exact(|x, y| x / y)),
        "sqrt" => exact(|x, _| x.sqrt()),
        "floor" => exact(|x, _| x.floor()),
        "ceil" => exact(|x, _| x.ceil()),
        "exp" => math(|x, _| x.exp()),
        "expm1" => math(|x, _| x.exp_m1()),
        "log" => math(|x, _| x.ln()),
        "log1p" => math(|x, _| x.ln_1p()),
        "tanh" => math(|x, _| x.tanh()),
        "erf" => math(|x, _| libm::erf(x)),
        "sin" => waves(math(|x, _| x.sin())),
        "cos" => waves(math(|x, _| x.cos())),
        "pow" => breaks_at_zero(power(math(f64::powf))),
        "atan2" => breaks_at_zero(math(f64::atan2)),
        "ge" => compare(|order| order.is_some_and(Ordering::is_ge)),
        "gt" => compare(|order| order.is_some_and(Ordering::is_gt)),
        "le" => compare(|order| order.is_some_and(Ordering::is_le)),
        "lt" => compare(|order| order.is_some_and(Ordering::is_lt)),
        "eq" => compare(|order| order == Some(Ordering::Equal)),
        "ne" => compare(|order| order != Some(Ordering::Equal)),
        "cast" if dtype == Dtype::Bool => breaks_at_zero(cast(dtype)),
        "cast" => cast(dtype),
        "select" => Box::new(|operands| match operands[0] {
            Integer(1) => operands[1],
            Integer(_) => operands[2],
            _ => operands[1].join(operands[2]),
        }),
        _ => panic!("the oracle does not know mg.{name}"),
    }
}

/// A function of one operand takes it twice.
fn pair(operands: &[Element]) -> (Element, Element) {
    (operands[0], operands[operands.len() - 1])
}

/// The values of a function that is monotonic in each operand, from the ends of their intervals.
fn over_corners(operands: &[Element], function: impl Fn(f64, f64) -> Element) -> Element {
    let (x @ Float(x_low, x_high), y @ Float(y_low, y_high)) = pair(operands) else { return Unknown };
    let first = function(x_low, y_low);
    if x.is_exact() && y.is_exact() {
        return first;
    }
    match first.join(function(x_low, y_high)).join(function(x_high, y_low)).join(function(x_high, y_high)) {
        // A NaN may lie inside, as in 0 times infinity.
        Float(f64::NEG_INFINITY, f64::INFINITY) => Unknown,
        hull => hull,
    }
}

fn arithmetic(dtype: Dtype, float: fn(f64, f64) -> f64, integer: fn(i128, i128) -> i128) -> Function {
    Box::new(move |operands| match pair(operands) {
        (Integer(x), Integer(y)) => dtype.wrap(integer(x, y)),
        _ => over_corners(operands, |x, y| dtype.number(float(x, y))),
    })
}

fn math(dtype: Dtype, reference: fn(f64, f64) -> f64) -> Function {
    let is_special = |x: f64| x == 0.0 || x.abs() == 1.0 || x.is_infinite();
    Box::new(move |operands| {
        over_corners(operands, |x, y| {
            let value = reference(x, y);
            let is_fixed_by_c99 = is_special(value) && (is_special(x) || is_special(y));
            if is_fixed_by_c99 || !dtype.round(value).is_finite() {
                return dtype.number(value);
            }
            let error = MATH_ULPS * (dtype.epsilon() * value.abs()).max(dtype.tiny());
            Float(dtype.round(value - error), dtype.round(value + error))
        })
    })
}

fn compare(dtype: Dtype, holds: fn(Option<Ordering>) -> bool) -> Function {
    let answer = move |order| dtype.number(f64::from(holds(order)));
    Box::new(move |operands| match pair(operands) {
        (Integer(x), Integer(y)) => answer(x.partial_cmp(&y)),
        (Float(x_low, x_high), Float(y_low, y_high)) => {
            let (least, most) = (x_low.partial_cmp(&y_high), x_high.partial_cmp(&y_low));
            let ends = answer(least).join(answer(most));
            if least == most { ends } else { ends.join(answer(Some(Ordering::Equal))) }
        }
        _ => Unknown,
    })
}

fn cast(dtype: Dtype) -> Function {
    Box::new(move |operands| match (operands[0], dtype) {
        (Integer(x), Dtype::Bool) => Integer((x != 0).into()),
        (Integer(x), Dtype::F64) => Element::point(x as f64),
        (Integer(x), Dtype::F32) => Element::point((x as f32).into()),
        (Integer(x), _) => dtype.wrap(x),
        (_, Dtype::Bool) => over_corners(operands, |x, _| Integer((x != 0.0).into())),
        (_, Dtype::F64 | Dtype::F32) => over_corners(operands, |x, _| dtype.number(x)),
        _ => over_corners(operands, |x, _| Integer((x as i128).clamp(dtype.range().0, dtype.range().1))),
    })
}

/// For a function that is monotonic only on each side of 0.
fn breaks_at_zero(function: Function) -> Function {
    let spans_zero = |operand: &Element| matches!(operand, Float(low, high) if !operand.is_exact() && low.is_sign_negative() != high.is_sign_negative());
    Box::new(move |operands| if operands.iter().any(spans_zero) { Unknown } else { function(operands) })
}

/// A negative base has a power only where the exponent is whole.
fn power(function: Function) -> Function {
    Box::new(move |operands| match pair(operands) {
        (Float(base, _), exponent) if base.is_sign_negative() && !exponent.is_exact() => Unknown,
        _ => function(operands),
    })
}

/// Sine and cosine are not monotonic, but their slope is at most 1.
fn waves(function: Function) -> Function {
    Box::new(move |operands| match (operands[0], function(operands)) {
        (input, result) if input.is_exact() => result,
        (Float(from, to), Float(low, high)) if to - from < 1.0 => {
            Float(low - (to - from), high + (to - from))
        }
        _ => Unknown,
    })
}

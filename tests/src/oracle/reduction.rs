//! Reductions and dot products, whose floating-point order the dialect leaves open.

use super::Element::{Float, Integer, Unknown};
use super::{Dtype, Element, elementwise};

/// The most roundings that one term of a blocked sum may pass through. A pairwise sum in NumPy has about 40.
const SUM_DEPTH: usize = 160;

pub fn reduce(kind: &str, dtype: Dtype, elements: &[Element]) -> Element {
    let fold = |name, identity| {
        let combine = elementwise::function(name, dtype);
        elements.iter().fold(identity, |total, &element| combine(&[total, element]))
    };
    match (kind, dtype.is_float()) {
        ("max", true) => fold("max", Element::point(f64::NEG_INFINITY)),
        ("min", true) => fold("min", Element::point(f64::INFINITY)),
        ("max", false) => fold("max", Integer(dtype.range().0)),
        ("min", false) => fold("min", Integer(dtype.range().1)),
        ("sum", false) => fold("add", Integer(0)),
        ("prod", false) => fold("mul", Integer(1)),
        ("sum", true) => {
            let mut sum = Sum::new(dtype);
            elements.iter().for_each(|&element| sum.add(element, Element::point(1.0)));
            sum.finish(elements.len().min(SUM_DEPTH))
        }
        ("mean", true) => elementwise::function("div", dtype)(&[
            reduce("sum", dtype, elements),
            dtype.number(elements.len() as f64),
        ]),
        ("prod", true) => product(dtype, elements),
        _ => panic!("the oracle does not know the {kind} of {dtype}"),
    }
}

pub fn dot(dtype: Dtype, lhs: &[Element], rhs: &[Element]) -> Element {
    if dtype.is_float() {
        let mut sum = Sum::new(dtype);
        for index in 0..lhs.len() {
            sum.add(lhs[index], rhs[index]);
        }
        return sum.finish(lhs.len());
    }
    let total = lhs.iter().zip(rhs).try_fold(0_i128, |total, pair| match pair {
        (Integer(x), Integer(y)) => Some(total.wrapping_add(x.wrapping_mul(*y))),
        _ => None,
    });
    total.map_or(Unknown, |total| dtype.wrap(total))
}

/// A sum of products, with what is needed to bound its error in any order.
struct Sum {
    dtype: Dtype,
    /// Of the finite terms: their sum, what rounding took from it, and the sum of their sizes.
    total: f64,
    lost: f64,
    magnitude: f64,
    /// How far the terms' own intervals can move the sum.
    spread: f64,
    /// The sum of the terms that are infinite or NaN.
    special: f64,
    is_whole: bool,
}

impl Sum {
    fn new(dtype: Dtype) -> Self {
        Self { dtype, total: 0.0, lost: 0.0, magnitude: 0.0, spread: 0.0, special: 0.0, is_whole: true }
    }

    fn add(&mut self, lhs: Element, rhs: Element) {
        let (Float(x, x_high), Float(y, y_high)) = (lhs, rhs) else { return self.spread = f64::INFINITY };
        let term = x * y;
        if x < x_high || y < y_high {
            // An interval that holds 0 leaves open what its product with infinity is.
            let holds_zero = (x..=x_high).contains(&0.0) || (y..=y_high).contains(&0.0);
            if holds_zero && (x.is_infinite() || y.is_infinite()) {
                return self.spread = f64::INFINITY;
            }
            self.spread += (x_high - x) * y.abs() + (y_high - y) * x.abs() + (x_high - x) * (y_high - y);
        }
        if !(x.is_finite() && y.is_finite()) {
            return self.special += term;
        }
        let total = self.total + term;
        let added = total - self.total;
        self.lost += (self.total - (total - added)) + (term - added);
        self.total = total;
        self.magnitude += term.abs();
        self.is_whole &= x as i64 as f64 == x && y as i64 as f64 == y;
    }

    fn finish(&self, roundings: usize) -> Element {
        let (dtype, total) = (self.dtype, self.total + self.lost);
        // Whether a sum this large overflows depends on its order. The test is false for a NaN spread.
        let is_safe = self.magnitude + self.spread < dtype.largest() / 2.0;
        if self.special.is_nan() || (is_safe && self.special.is_infinite()) {
            Element::point(self.special)
        } else if !is_safe {
            Unknown
        } else if self.is_whole && self.spread == 0.0 && self.magnitude * dtype.epsilon() < 1.0 {
            Element::point(total)
        } else {
            let rounding = dtype.epsilon() / 2.0 * (self.magnitude + self.spread) + dtype.tiny();
            let error = self.spread + (roundings + 2) as f64 * rounding;
            Float(dtype.round(total - error), dtype.round(total + error))
        }
    }
}

fn product(dtype: Dtype, elements: &[Element]) -> Element {
    let multiply = elementwise::function("mul", Dtype::F64);
    let (mut total, mut growth, mut shrinkage) = (Element::point(1.0), 0.0, 0.0);
    for &element in elements {
        let Float(low, high) = element else { return Unknown };
        if low.is_nan() {
            return element;
        }
        let exponents =
            [low, high].map(|end| if end.is_finite() && end != 0.0 { end.abs().log2() } else { 0.0 });
        growth += exponents[0].max(exponents[1]).max(0.0);
        shrinkage -= exponents[0].min(exponents[1]).min(0.0);
        total = multiply(&[total, element]);
    }
    // Some order of the factors could overflow or underflow.
    if growth.max(shrinkage) > dtype.largest().log2() - 4.0 {
        return Unknown;
    }
    let error = elements.len() as f64 * dtype.epsilon();
    match multiply(&[total, Float(1.0 - error, 1.0 + error)]) {
        Float(low, high) => Float(dtype.round(low), dtype.round(high)),
        other => other,
    }
}

#[test]
fn infinity_times_either_sign_is_open() {
    let infinity = Element::point(f64::INFINITY);
    let sum = dot(Dtype::F32, &[infinity; 2], &[Float(-1e-44, 1.0), Element::point(1.0)]);
    assert!(sum.allows(infinity));
}

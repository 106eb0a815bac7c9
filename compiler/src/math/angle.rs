//! Reduces an angle to within an eighth of a turn of 0.

use std::f64::consts::FRAC_2_PI;

use itertools::Itertools;

use super::coefficients::{DOUBLE, TWO_OVER_PI};
use super::exponent::Whole;
use super::number::Number;
use super::recast;
use crate::ir::Compare::Gt;
use crate::ir::{Attr, Builder, Type, TypeExt, Value, mark};

/// The function that reduces one huge angle. A module has one copy, to keep compile time small.
const REDUCE_HUGE: &str = "mg.reduce_huge_angle";

/// For `a >= 0`: `r`, and an integer whose low two bits are those of `n`, where `a = n pi/2 + r`.
pub fn reduce<'c>(a: Number<'c>) -> (Number<'c>, Number<'c>) {
    let n = Whole::nearest(a, FRAC_2_PI);
    let r = a.coefficients().half_pi.iter().fold(a, |rest, part| n.float.fma(-part, rest));
    let near = [r.value, n.plus(0).value];

    // Up to here, three parts of pi/2 leave every remainder its full precision.
    let limit = a.by_width(1i64 << 17, 1 << 40) as f64;
    let huge = a.is(Gt, limit);
    let mend = |b: &Builder<'c>| {
        let far = each_lane(Number { b: *b, ..a }.at_least(limit));
        far.into_iter().zip(near).map(|(far, near)| b.select(huge.value, far, near)).collect()
    };
    let reduced = a.b.branch(a.b.any(huge.value), mend, |_| near.to_vec());
    (a.with(reduced[0]), a.with(reduced[1]))
}

/// Reduces the lanes one at a time. Only scalars cross the call, as its two sides may be for different CPUs.
fn each_lane<'c>(a: Number<'c>) -> Vec<Value<'c>> {
    let Some(&lanes) = a.ty().sizes().first() else { return call_reduce_huge(&a.b, a.value) };
    a.b.fold((0, a.b.index(lanes), 1), &[a.value, a.to_bits().value], |b, lane, vectors| {
        let at_lane = |name, operands: &[_]| {
            b.op(name).operands([operands, &[lane]].concat()).attr("static_position", &[i64::MIN][..])
        };
        let scalars = call_reduce_huge(b, at_lane("vector.extract", &[a.value]).value(a.ty().element()));
        let insert = |(scalar, &vector): (_, &Value<'c>)| {
            at_lane("vector.insert", &[scalar, vector]).value(vector.ty())
        };
        scalars.into_iter().zip(vectors).map(insert).collect()
    })
}

fn call_reduce_huge<'c>(b: &Builder<'c>, a: Value<'c>) -> Vec<Value<'c>> {
    let types = [Type::float64(b.context()), b.int_type(64)];
    let module = b.enclosing("builtin.module").expect("the builder is in a module").body();
    if !std::iter::successors(module.first(), |op| op.next()).any(|op| op.symbol() == Some(REDUCE_HUGE)) {
        let function = Builder::at_start(module, b.location).function(REDUCE_HUGE, &types[..1], &types);
        function.set_attribute(mark::KERNEL, ());
        // A cold callee keeps the spills around its call out of the caller's loop.
        function.set_attribute(
            "passthrough",
            ["cold", "noinline"].map(|name| name.attribute(b.context())).to_vec(),
        );
        let b = b.inside(function, 0, &types[..1]);
        b.ret(&reduce_huge(Number::new(b, b.block().argument(0), false)).map(|x| x.value));
    }
    let results = b.call(REDUCE_HUGE, &[recast(b, a, types[0])], &types);
    let narrow = a.ty() != types[0];
    let quarters = if narrow { b.convert("arith.trunci", results[1], b.int_type(32)) } else { results[1] };
    vec![recast(b, results[0], a.ty()), quarters]
}

/// Payne and Hanek's reduction of a scalar `f64` that is at least 1. Higher bits of 2/pi than a window
/// of 192 add only whole turns to the product, and lower ones add too little to matter.
fn reduce_huge<'c>(a: Number<'c>) -> [Number<'c>; 2] {
    let b = a.b;
    let (word, window) = (b.int_type(64), b.int_type(192));
    // A leading word of zeros serves the angles whose last place is below 1.
    let words = std::iter::once(0).chain(TWO_OVER_PI).collect_vec();
    let table = b.parse_attribute(&format!("dense<{words:?}> : vector<{}xi64>", words.len()));
    let table = b.op("arith.constant").attr("value", table).value(word.vector_of(words.len() as i64));

    // The last place of `a` is worth 2^(exponent - 1075), and the window starts at the bit that makes it 2.
    let start = ((a.to_bits() >> 52) & 0x7ff) + (64 - 1075 - 2);
    let table_word = |offset: i64| {
        let index = b.index_cast(((start >> 6) + offset).value, b.index_type());
        let word = b
            .op("vector.extract")
            .operands([table, index])
            .attr("static_position", &[i64::MIN][..])
            .value(word);
        a.with(word)
    };
    let shifted = (0..4).map(table_word).tuple_windows().map(|(high, low)| {
        let bits = b.op("llvm.intr.fshl").operands([high.value, low.value, start.value]).value(word);
        a.with(bits).cast("arith.extui", window)
    });
    let bits = shifted.reduce(|high, low| (high << 64) | low).expect("the window has three words");
    let digits = (a.to_bits() & ((1 << 52) - 1)) | (1 << 52);
    let product = bits * digits.cast("arith.extui", window);

    // The top two bits count quarter turns. The rest, read as signed, is the distance from the nearest.
    let word_at = |place: i64| (product >> (126 - place)).cast("arith.trunci", word);
    let quarters = (((product >> 189).cast("arith.trunci", word)) + 1) >> 1;
    let float = |bits: Number<'c>, place: i32| bits.cast("arith.sitofp", a.ty()) * 0.5f64.powi(place);
    let first = float(word_at(0) & -(1 << 16), 64);
    let (high, low) = first.exact_sum(float(word_at(48) >> 16, 96));
    let low = low + float(word_at(96) >> 16, 144);
    let r = high.fma(DOUBLE.half_pi[0], low.fma(DOUBLE.half_pi[0], high * DOUBLE.half_pi[1]));
    // Infinity has no remainder.
    [a.fma(0.0, r), quarters]
}

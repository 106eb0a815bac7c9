//! The greater and the lesser of two vectors, with NaNs kept and -0 below +0, which x86 has no instruction for.

use melior::ir::TypeLike;

use crate::ir::{Builder, Compare, TypeExt, Value};
use crate::job::Isa;

/// The predicate of `arith.cmpf` that holds if either operand is a NaN.
const UNORDERED: i64 = 14;

/// An op of two operands, in the form that is fastest on this instruction set.
pub fn apply<'c>(b: &Builder<'c>, isa: Isa, name: &str, x: Value<'c>, y: Value<'c>) -> Value<'c> {
    let how = match name {
        _ if isa == Isa::Neon || !x.ty().is_vector() => return b.binary(name, x, y),
        "arith.maximumf" => Compare::Gt,
        "arith.minimumf" => Compare::Lt,
        _ => return b.binary(name, x, y),
    };
    // x86's instruction gives its second operand for a NaN or two zeros, so the two orders differ just then.
    // The OR of their bits keeps a NaN and prefers -0, and the AND prefers +0. LLVM's own code takes twice as long.
    let bits = b.int_type(x.ty().bits());
    let [first, second] =
        [(x, y), (y, x)].map(|(x, y)| b.bitcast(b.select(b.compare(how, x, y), x, y), bits));
    let result = match how {
        Compare::Gt => {
            let has_nan = b.op("arith.cmpf").operands([x, y]).attr("predicate", UNORDERED);
            b.select(
                has_nan.value(x.ty().with_integers(1)),
                b.bitcast(b.float(x.ty(), f64::NAN), bits),
                b.and(first, second),
            )
        }
        _ => b.or(first, second),
    };
    b.bitcast(result, x.ty().element())
}

/// The greater or lesser of `x` and a number, with a NaN kept and -0 below +0.
pub fn clamp<'c>(b: &Builder<'c>, from_below: bool, x: Value<'c>, bound: f64) -> Value<'c> {
    let wins_ties = bound == 0.0 && bound.is_sign_positive() == from_below;
    let how = match (from_below, wins_ties) {
        (true, true) => Compare::Ge,
        (true, false) => Compare::Gt,
        (false, true) => Compare::Le,
        (false, false) => Compare::Lt,
    };
    let bound = b.float(x.ty(), bound);
    b.select(b.compare(how, bound, x), bound, x)
}

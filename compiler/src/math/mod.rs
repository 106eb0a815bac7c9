//! Replaces the dialect's math functions with inlined code of our own.
//!
//! Each is within 2 ULP, and has C99's special values. It is made of exactly rounded operations that
//! work lane by lane, so its bits are the same on every target and at every vector width.

mod angle;
mod coefficients;
mod exponent;
mod exponential;
mod logarithm;
mod number;
mod trigonometry;

use melior::ir::TypeLike;

use self::number::Number;
use crate::diagnostic::Result;
use crate::ir::{AttributeExt, Builder, Op, Type, TypeExt, Value, mark};
use crate::job::{Isa, Job};

type Formula = for<'c> fn(&[Number<'c>]) -> Number<'c>;

const FORMULAS: [(&str, Formula); 10] = [
    ("math.exp", |x| exponential::exp(x[0])),
    ("math.expm1", |x| exponential::expm1(x[0])),
    ("math.tanh", |x| exponential::tanh(x[0])),
    ("math.erf", |x| exponential::erf(x[0])),
    ("math.log", |x| logarithm::log(x[0])),
    ("math.log1p", |x| logarithm::log1p(x[0])),
    ("math.powf", |x| logarithm::pow(x[0], x[1])),
    ("math.sin", |x| trigonometry::sin(x[0])),
    ("math.cos", |x| trigonometry::cos(x[0])),
    ("math.atan2", |x| trigonometry::atan2(x[0], x[1])),
];

pub fn run(module: Op<'_>, job: &Job) -> Result<()> {
    for op in module.descendants() {
        if let Some((_, formula)) = FORMULAS.iter().find(|(name, _)| *name == op.name())
            && let Some(working) = working_type(op)
        {
            let (b, avx512) = (Builder::before(op), runs_on_avx512(op, job));
            let operands = op.operands().into_iter().map(|x| Number::new(b, recast(&b, x, working), avx512));
            let result = formula(&operands.collect::<Vec<_>>()).value;
            op.replace(&[recast(&b, result, op.result(0).ty())]);
        }
    }
    Ok(())
}

/// The scalar or one-dimensional vector of `f32` or `f64` to compute `op` in. Tensors, scalable vectors
/// and wider floats have none, and are left to MLIR.
fn working_type(op: Op<'_>) -> Option<Type<'_>> {
    let ty = op.result(0).ty();
    let element = match ty.bits() {
        ..=32 => Type::float32(op.context()),
        64 => Type::float64(op.context()),
        _ => return None,
    };
    if !ty.is_shaped() {
        return Some(element);
    }
    let fixed = ty.is_vector() && !ty.is_scalable();
    fixed.then(|| element.vector_of(ty.sizes().iter().product()))
}

/// The same numbers in another shape and precision.
fn recast<'c>(b: &Builder<'c>, mut x: Value<'c>, to: Type<'c>) -> Value<'c> {
    if x.ty().sizes() != to.sizes() {
        x = b.convert("vector.shape_cast", x, to.with_element(x.ty().element()));
    }
    if x.ty() == to {
        return x;
    }
    b.convert(if x.ty().bits() < to.bits() { "arith.extf" } else { "arith.truncf" }, x, to)
}

fn runs_on_avx512(op: Op<'_>, job: &Job) -> bool {
    match op.ancestors().find_map(|function| function.attribute(mark::CPU)?.text()) {
        Some(cpu) => cpu == Isa::Avx512.cpu(),
        None => job.isas == [Isa::Avx512],
    }
}

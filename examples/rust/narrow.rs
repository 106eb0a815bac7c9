//! A conversion of your own: does a program's `f64` arithmetic in `f32`, behind the same signatures.
//!
//! Run it with `cargo run --example narrow`.

use mgcc::conversion::{
    ConversionPatternRewriter, ConversionTarget, MatchResult, RewritePatternSet, TypeConverter,
    apply_full_conversion, convert_op_types,
};
use mgcc::ir::{self, AttributeExt, Op, Type, TypeExt, Value};
use mgcc::{Source, front};

const PROGRAM: &str = "
func.func @blend(%x: f64, %y: f64) -> f64 {
  %tenth = arith.constant 0.1 : f64
  %part = arith.mulf %x, %tenth : f64
  %sum = arith.addf %part, %y : f64
  return %sum : f64
}";

pub fn main() -> mgcc::Result<()> {
    // How types map, and how a value crosses between converted and unconverted ops.
    let mut converter = TypeConverter::new();
    converter.add_conversion(|ty| (ty == Type::float64(ty.owner())).then(|| Type::float32(ty.owner())));
    converter.add_target_materialization(|b, value, ty| Some(b.convert("arith.truncf", value, ty)));
    converter.add_source_materialization(|b, value, ty| Some(b.convert("arith.extf", value, ty)));

    // Which ops may be left.
    let mut target = ConversionTarget::new();
    target.add_legal_dialect("func").add_dynamically_legal_dialect("arith", |op| converter.is_op_legal(op));

    // How the others are rewritten.
    let mut patterns = RewritePatternSet::new();
    patterns.add("arith.constant", round_constant).add_for_any_op(convert_op_types);

    let context = ir::context();
    let mut module = front::read(&context, &Source::new("blend.mlir", PROGRAM)?)?;
    apply_full_conversion(&mut module, &target, &converter, &patterns)?;
    let narrowed = front::print(Op::module(&module));
    println!("{narrowed}");

    let blended: f64 = mgcc::compile(&narrowed)?.function("blend")?.call((3.0, 1.0))?;
    assert_eq!(blended, f64::from(3.0 * 0.1_f32 + 1.0));
    Ok(())
}

/// A constant holds its type in an attribute too, so new types alone would not do.
fn round_constant<'c>(
    op: Op<'c>,
    _: &[Value<'c>],
    rewriter: &mut ConversionPatternRewriter<'c>,
) -> MatchResult {
    let value = op.attribute("value").and_then(|value| value.float()).ok_or("it is not a float")?;
    let ty = rewriter.type_converter().convert_type(op.result(0).ty());
    rewriter.replace_op(op, &[rewriter.builder().float(ty, value)]);
    Ok(())
}

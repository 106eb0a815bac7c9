//! Converts every `mg` op to `linalg.generic` and `tensor` ops, on signless integers.

mod elementwise;
mod reductions;
mod scalars;
mod signless;
mod site;
mod views;

use self::site::Site;
use crate::conversion::{
    ConversionPatternRewriter, ConversionTarget, MatchResult, Mode, RewritePatternSet, apply_conversion,
};
use crate::diagnostic::Result;
use crate::ir::{Op, TypeExt, Value};
use crate::job::Job;

/// With an element type after it, the name of the runtime's function that `mg.print` calls.
pub const PRINT_PREFIX: &str = "mgrt_print_";

/// Builds an op's result, with the sizes that its operands show.
type Lowering = for<'c> fn(&Site<'_, 'c>) -> Value<'c>;

/// The ops that are more than a row of [`scalars::FORMULAS`].
const LOWERINGS: &[(&str, Lowering)] = &[
    ("mg.constant", constant),
    ("mg.pow", elementwise::pow),
    ("mg.scalar", elementwise::scalar),
    ("mg.broadcast", views::broadcast),
    ("mg.transpose", |site| views::permute(site, &[1, 0])),
    ("mg.permute", |site| views::permute(site, &site.integers("permutation"))),
    ("mg.reshape", views::reshape),
    ("mg.slice", views::slice),
    ("mg.reduce", reductions::reduce),
    ("mg.matmul", reductions::matmul),
];

pub fn run(module: Op, _: &Job) -> Result<()> {
    let converter = signless::converter();

    let mut target = ConversionTarget::new();
    target.add_illegal_dialect("mg").mark_unknown_op_dynamically_legal(|op| converter.is_op_legal(op));
    // It prints an unsigned number as such. The cast before it goes when both types become LLVM's.
    target.add_legal_op("vector.print");

    let mut patterns = RewritePatternSet::new();
    for &(name, formula) in scalars::FORMULAS {
        add(&mut patterns, name, move |site| elementwise::map(site, formula));
    }
    for &(name, lowering) in LOWERINGS {
        add(&mut patterns, name, lowering);
    }
    patterns.add("mg.print", print);
    signless::add_patterns(&mut patterns);

    apply_conversion(module, Mode::Partial, &target, &converter, &patterns)
}

fn add<'a>(
    patterns: &mut RewritePatternSet<'a>,
    name: &'a str,
    lowering: impl for<'c> Fn(&Site<'_, 'c>) -> Value<'c> + 'a,
) {
    patterns.add(name, move |op, operands, rewriter| {
        let declared = rewriter.type_converter().convert_type(op.result(0).ty());
        let site = Site { b: rewriter.builder(), op, operands, declared };
        let result = site.fit(lowering(&site));
        site.vouch_for(result);
        rewriter.replace_op(op, &[result]);
        Ok(())
    });
}

fn constant<'c>(site: &Site<'_, 'c>) -> Value<'c> {
    site.b.op("arith.constant").attr("value", signless::literal(site.attribute("value"))).value(site.declared)
}

/// Hands the runtime a view of the tensor, which may have any strides.
fn print<'c>(
    op: Op<'c>,
    operands: &[Value<'c>],
    rewriter: &mut ConversionPatternRewriter<'c>,
) -> MatchResult {
    let (b, ty) = (rewriter.builder(), operands[0].ty());
    let name = format!("{PRINT_PREFIX}{}", op.operand(0).ty().element());
    let unranked = ty.element().unranked_memref();
    let function = b.declare(&name, &[unranked], &[]);
    if function.name() != "func.func" || function.signature() != (vec![unranked], Vec::new()) {
        return Err(format!("it needs the name `{name}`, which the program uses for something else").into());
    }
    let buffer = b.op("bufferization.to_buffer").operands([operands[0]]).attr("read_only", ());
    let buffer = buffer.value(ty.element().strided_memref(&ty.sizes()));
    b.call(&name, &[b.convert("memref.cast", buffer, unranked)], &[]);
    rewriter.erase_op(op);
    Ok(())
}

//! Takes the sign off unsigned types, as `arith` and LLVM want them. From then on the ops carry it.

use melior::ir::AttributeLike;

use crate::conversion::{
    ConversionPatternRewriter, MatchResult, RewritePatternSet, TypeConverter, UNREALIZED_CAST,
    convert_op_types,
};
use crate::ir::{Attribute, AttributeExt, Op, Type, TypeExt, Value};

pub fn converter<'a>() -> TypeConverter<'a> {
    let mut converter = TypeConverter::new();
    converter.add_conversion(convert);
    converter
}

/// Adds the patterns for upstream ops, which mean the same on either type.
pub fn add_patterns(patterns: &mut RewritePatternSet) {
    patterns.add(UNREALIZED_CAST, drop_cast).add("tensor.bitcast", drop_cast).add_for_any_op(retype);
}

/// A dense literal with a signless type. Any other attribute stays as it is.
pub fn literal(attribute: Attribute<'_>) -> Attribute<'_> {
    convert(attribute.r#type()).and_then(|ty| attribute.with_element(ty.element())).unwrap_or(attribute)
}

fn convert(ty: Type<'_>) -> Option<Type<'_>> {
    (ty.is_unsigned() && matches!(ty.bits(), 8 | 16 | 32 | 64)).then(|| ty.with_integers(ty.bits()))
}

fn drop_cast<'c>(
    op: Op<'c>,
    operands: &[Value<'c>],
    rewriter: &mut ConversionPatternRewriter<'c>,
) -> MatchResult {
    let results = op.result_types().into_iter().map(|ty| rewriter.type_converter().convert_type(ty));
    if !results.eq(operands.iter().map(|operand| operand.ty())) {
        return Err("it changes more than a sign".into());
    }
    rewriter.replace_op(op, operands);
    Ok(())
}

fn retype<'c>(
    op: Op<'c>,
    operands: &[Value<'c>],
    rewriter: &mut ConversionPatternRewriter<'c>,
) -> MatchResult {
    convert_op_types(op, operands, rewriter)?;
    op.attributes().into_iter().for_each(|(name, attribute)| op.set_attribute(name, literal(attribute)));
    Ok(())
}

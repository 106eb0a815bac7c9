//! Checks an `mg` op's types and attributes against its declaration and its shape rule.

use itertools::Itertools;
use melior::ir::{
    Attribute, AttributeLike, ShapedTypeLike, Type, TypeLike, ValueLike,
    attribute::{DenseI64ArrayAttribute, FloatAttribute, IntegerAttribute, StringAttribute},
    operation::{OperationLike, OperationRef},
    r#type::{DimSize, IntegerType, RankedTensorType},
};

use crate::{
    AttributeInfo, AttributeKind, Elements, Invalid, OpInfo, Rule, require,
    shape::{self, Shape},
};

type Result<T> = std::result::Result<T, Invalid>;

/// Checks `op`, which `info` declares and MLIR's verifier has accepted, so its operands and results are there.
pub fn verify(info: &OpInfo, op: OperationRef<'_, '_>) -> Result<()> {
    let operands = op.operands().zip(info.operands);
    let operands = operands.map(|(value, operand)| tensor(operand.name, value.r#type(), operand.elements));
    let (shapes, elements): (Vec<_>, Vec<_>) = operands.process_results(|operands| operands.unzip())?;
    for attribute in info.attributes {
        check_attribute(attribute, op.attribute(attribute.name).ok())?;
    }
    let Some(result) = op.results().next() else { return Ok(()) };
    let (declared, result_element) = tensor("result", result.r#type(), Elements::Any)?;

    check_elements(info.rule, op, &elements, result_element)?;
    if let (Rule::Constant, Ok(value)) = (info.rule, op.attribute("value")) {
        let (value, result) = (value.r#type(), result.r#type());
        require!(value == result, "the value has type {value}, but the result has {result}");
    }
    let inferred = result_shape(info.rule, op, &shapes, &declared)?;
    require!(
        shape::compatible(&inferred, &declared),
        "the result's shape is {}, but its type says {}",
        shape::show(&inferred),
        shape::show(&declared)
    );
    Ok(())
}

/// The shape and element type of a ranked tensor that has no encoding.
pub fn tensor_parts(r#type: Type<'_>) -> Option<(Shape, Type<'_>)> {
    let tensor = RankedTensorType::try_from(r#type).ok().filter(|tensor| tensor.encoding().is_none())?;
    let size = |axis| match tensor.dim_size(axis) {
        Ok(DimSize::Static(size)) => Some(size as i64),
        _ => None,
    };
    Some(((0..tensor.rank()).map(size).collect(), tensor.element()))
}

fn tensor<'c>(name: &str, r#type: Type<'c>, elements: Elements) -> Result<(Shape, Type<'c>)> {
    let (shape, element) = tensor_parts(r#type).ok_or_else(|| {
        Invalid(format!("`{name}` must be a ranked tensor with no encoding, but is {type}"))
    })?;
    require!(elements.contains(element), "the elements of `{name}` must be {elements}, but it is {type}");
    shape::static_count(&shape)?;
    Ok((shape, element))
}

fn check_attribute(info: &AttributeInfo, value: Option<Attribute<'_>>) -> Result<()> {
    let Some(value) = value else {
        require!(info.optional, "the attribute `{}` is missing", info.usage());
        return Ok(());
    };
    let is_integer = || {
        let integer = IntegerType::try_from(value.r#type());
        value.is_integer() && !value.is_bool() && !integer.is_ok_and(|integer| integer.width() > 64)
    };
    let fits = match info.kind {
        // Compared as printed, because reading a string that is not UTF-8 would panic.
        AttributeKind::Choice => {
            value.is_string() && info.choices.contains(&value.to_string().trim_matches('"'))
        }
        AttributeKind::Dense => value.is_dense_elements(),
        AttributeKind::Flag => value.is_bool(),
        AttributeKind::Integer => is_integer(),
        AttributeKind::Integers => value.is_dense_i64_array(),
        AttributeKind::Number => {
            is_integer() || (value.is_float() && Elements::Floats.contains(value.r#type()))
        }
    };
    require!(fits, "expected the attribute `{}`, but found `{} = {value}`", info.usage(), info.name);
    Ok(())
}

fn check_elements(
    rule: Rule,
    op: OperationRef<'_, '_>,
    operands: &[Type<'_>],
    result: Type<'_>,
) -> Result<()> {
    let values = if rule == Rule::Select { &operands[1..] } else { operands };
    let Some(&element) = values.first() else { return Ok(()) };
    require!(
        values.iter().all_equal(),
        "the operands' element types differ: {}; convert one with mg.cast",
        values.iter().join(" and ")
    );
    let may_differ = rule == Rule::Cast || (rule == Rule::Compare && Elements::Booleans.contains(result));
    require!(
        may_differ || result == element,
        "the result's elements are {element}, but its type says {result}"
    );

    if !element.is_float() {
        let is =
            |name, choice| attribute::<StringAttribute>(op, name).is_some_and(|text| text.value() == choice);
        if rule == Rule::Scalar {
            require!(!is("op", "div"), "\"div\" takes floats, but the elements are {element}");
            let value = attribute::<FloatAttribute>(op, "value").map_or(0.0, |value| value.value());
            require!(value.fract() == 0.0, "the value {value} is not whole, but the elements are {element}");
        } else if rule == Rule::Reduce {
            require!(!is("kind", "mean"), "\"mean\" takes floats, but the elements are {element}");
        }
    }
    Ok(())
}

fn result_shape(rule: Rule, op: OperationRef<'_, '_>, operands: &[Shape], declared: &Shape) -> Result<Shape> {
    let integers = |name| -> Vec<i64> {
        let array = attribute::<DenseI64ArrayAttribute>(op, name);
        array.iter().flat_map(|array| (0..array.len()).flat_map(|index| array.element(index))).collect()
    };
    match rule {
        Rule::Elementwise | Rule::Compare | Rule::Select | Rule::Cast | Rule::Scalar => {
            shape::broadcast_all(operands.iter().map(Vec::as_slice))
        }
        Rule::Constant | Rule::Print => Ok(declared.clone()),
        Rule::Broadcast => shape::broadcast_to(&operands[0], declared).map(|()| declared.clone()),
        Rule::Transpose => shape::transpose(&operands[0]),
        Rule::Permute => shape::permute(&operands[0], &integers("permutation")),
        Rule::Reshape => shape::reshape(&operands[0], declared),
        Rule::Slice => shape::slice(&operands[0], &integers("start"), &integers("stop"), &integers("step")),
        Rule::Reduce => {
            shape::reduce(&operands[0], attribute::<IntegerAttribute>(op, "axis").map(|a| a.value()))
        }
        Rule::Matmul => shape::matmul(&operands[0], &operands[1]),
    }
}

fn attribute<'c, T: TryFrom<Attribute<'c>>>(op: OperationRef<'c, '_>, name: &str) -> Option<T> {
    op.attribute(name).ok()?.try_into().ok()
}

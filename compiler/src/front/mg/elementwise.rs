//! Builds the ops that combine operands: elementwise ops, reductions and the matrix product.

use itertools::Itertools;
use melior::ir::TypeLike;
use mgcc_dialect::{Elements, OpInfo, Rule, shape};

use super::number::Number;
use super::term::{Form, Tensor, Term, rounded};
use super::{Outcome, invalid, op_info};
use crate::ir::{Builder, Type};

/// What a comparison gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Truth {
    /// `i1`, as the operators do.
    Boolean,
    /// 1 or 0 of the operands' type, as `ge(a, b)` does.
    Numeric,
}

/// Applies an elementwise op to as many operands as it takes.
pub(super) fn apply<'c>(
    b: &Builder<'c>,
    info: &OpInfo,
    operands: &[Term<'c>],
    truth: Truth,
) -> Outcome<Term<'c>> {
    let numbers =
        operands.iter().map(|term| if let Term::Number(number) = term { Some(*number) } else { None });
    if let Some(folded) = numbers.collect::<Option<Vec<_>>>().and_then(|all| Number::fold(info.name, &all)) {
        return Ok(Term::Number(folded));
    }
    let name = info.name.trim_start_matches("mg.");
    let conditions = usize::from(info.rule == Rule::Select);
    let element = operands[conditions..].iter().find_map(Term::element).unwrap_or(Type::float64(b.context()));

    let with_number = match operands {
        [x, Term::Number(number)] => Some((x, *number, false)),
        [Term::Number(number), x] => Some((x, *number, true)),
        _ => None,
    };
    if let Some((x, number, reversed)) = with_number
        && element.is_float()
        && op_info("mg.scalar").attributes.iter().any(|attribute| attribute.choices.contains(&name))
    {
        let x = x.tensor(b)?;
        let op = x.op(b, "mg.scalar").attr("op", name).attr("value", rounded(b, number, element)?);
        let result = Tensor::build(op.attr("reversed", reversed), &x.shape(), element)?;
        return Ok(Term::Tensor(Tensor { form: x.form, ..result }));
    }

    let mut tensors = Vec::new();
    for (term, operand) in operands.iter().zip(info.operands) {
        let tensor = if tensors.len() < conditions { term.tensor(b)? } else { term.meeting(b, element)? };
        check_element(name, tensor, operand.elements)?;
        tensors.push(tensor);
    }
    check_same_element(&tensors[conditions..])?;
    let shapes = tensors.iter().map(|tensor| tensor.shape()).collect_vec();
    let shape = shape::broadcast_all(shapes.iter().map(Vec::as_slice))?;
    let (element, least) = match (info.rule, truth) {
        (Rule::Compare, Truth::Boolean) => (b.int_type(1), Form::Scalar),
        _ => (element, Form::Number),
    };
    let op = b.op(info.name).operands(tensors.iter().map(|tensor| tensor.value));
    let form = operands.iter().map(Term::form).fold(least, Form::max);
    Ok(Term::Tensor(Tensor { form, ..Tensor::build(op, &shape, element)? }))
}

/// A negative `axis` counts from the end.
pub(super) fn reduce<'c>(
    b: &Builder<'c>,
    x: Tensor<'c>,
    kind: &str,
    axis: Option<i64>,
) -> Outcome<Tensor<'c>> {
    check_element(kind, x, if kind == "mean" { Elements::Floats } else { Elements::Numbers })?;
    let axis = axis.map(|axis| from_end(axis, x));
    let shape = shape::reduce(&x.shape(), axis)?;
    let op = x.op(b, "mg.reduce").attr("kind", kind);
    Tensor::build(axis.into_iter().fold(op, |op, axis| op.attr("axis", axis)), &shape, x.element())
}

pub(super) fn matmul<'c>(b: &Builder<'c>, lhs: Tensor<'c>, rhs: Tensor<'c>) -> Outcome<Tensor<'c>> {
    let shape = shape::matmul(&lhs.shape(), &rhs.shape())?;
    check_element("@", lhs, Elements::Numbers)?;
    check_same_element(&[lhs, rhs])?;
    Tensor::build(lhs.op(b, "mg.matmul").operands([rhs.value]), &shape, lhs.element())
}

/// The axis of `x` that a negative `axis` stands for. One that is out of range stays as it was written.
pub(super) fn from_end(axis: i64, x: Tensor<'_>) -> i64 {
    let rank = x.shape().len() as i64;
    if (-rank..0).contains(&axis) { axis + rank } else { axis }
}

fn check_element(name: &str, tensor: Tensor<'_>, allowed: Elements) -> Outcome<()> {
    if allowed.contains(tensor.element()) {
        return Ok(());
    }
    let fault =
        invalid(format!("`{name}` takes elements of {allowed}, but is given {}", Term::Tensor(tensor)));
    Err(fault.note(match allowed {
        Elements::Booleans => "a comparison such as `x != 0` gives i1",
        _ => "convert it with a cast such as `f64(x)`",
    }))
}

fn check_same_element(tensors: &[Tensor<'_>]) -> Outcome<()> {
    match *tensors {
        [lhs, rhs] if lhs.element() != rhs.element() => {
            let float = if lhs.element().is_float() { lhs.element() } else { rhs.element() };
            let (lhs, rhs) = (Term::Tensor(lhs), Term::Tensor(rhs));
            let fault = invalid(format!("the element types differ: {lhs} and {rhs}"));
            Err(fault.note(format!("convert one with a cast such as `{float}(x)`; the default type is f64")))
        }
        _ => Ok(()),
    }
}

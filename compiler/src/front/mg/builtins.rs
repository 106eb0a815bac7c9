//! The functions and numbers that every program can use.

use std::ops::RangeInclusive;

use mgcc_dialect::{OPS, OpInfo, Rule};

use super::elementwise::{self, Truth, from_end, reduce};
use super::number::Number;
use super::term::{Form, Tensor, Term};
use super::{ELEMENT_TYPES, Outcome, contract, invalid, op_info, views};
use crate::ir::{Builder, Type};

#[derive(Clone, Copy)]
pub(super) enum Builtin {
    Elementwise(&'static OpInfo),
    /// A kind of reduction, and its axis if that is not an argument.
    Reduce(&'static str, Option<i64>),
    Cast(&'static str),
    Transpose,
    Permute,
    Reshape,
    Contract,
}

const CONSTANTS: [(&str, f64); 3] = [("inf", f64::INFINITY), ("nan", f64::NAN), ("pi", std::f64::consts::PI)];

/// NumPy's names for ops that the dialect calls something else.
const ALIASES: [(&str, &str); 5] = [
    ("maximum", "mg.max"),
    ("minimum", "mg.min"),
    ("where", "mg.select"),
    ("arctan2", "mg.atan2"),
    ("power", "mg.pow"),
];

const NAMED: [(&str, Builtin); 15] = [
    ("sum", Builtin::Reduce("sum", None)),
    ("max", Builtin::Reduce("max", None)),
    ("min", Builtin::Reduce("min", None)),
    ("mean", Builtin::Reduce("mean", None)),
    ("prod", Builtin::Reduce("prod", None)),
    ("row_sum", Builtin::Reduce("sum", Some(-1))),
    ("row_max", Builtin::Reduce("max", Some(-1))),
    ("row_mean", Builtin::Reduce("mean", Some(-1))),
    ("col_sum", Builtin::Reduce("sum", Some(-2))),
    ("col_max", Builtin::Reduce("max", Some(-2))),
    ("col_mean", Builtin::Reduce("mean", Some(-2))),
    ("transpose", Builtin::Transpose),
    ("permute", Builtin::Permute),
    ("reshape", Builtin::Reshape),
    ("contract", Builtin::Contract),
];

/// Every built-in function. Of two with one name, the first counts: `max` is the reduction.
pub(super) fn functions() -> impl Iterator<Item = (&'static str, Builtin)> {
    let ops = OPS.iter().filter(|op| matches!(op.rule, Rule::Elementwise | Rule::Compare | Rule::Select));
    NAMED
        .into_iter()
        .chain(ops.map(|op| (op.name.trim_start_matches("mg."), Builtin::Elementwise(op))))
        .chain(ALIASES.into_iter().map(|(name, op)| (name, Builtin::Elementwise(op_info(op)))))
        .chain(ELEMENT_TYPES.map(|name| (name, Builtin::Cast(name))))
}

pub(super) fn function(name: &str) -> Option<Builtin> {
    functions().find(|&(other, _)| other == name).map(|(_, builtin)| builtin)
}

pub(super) fn constant(name: &str) -> Option<Number> {
    CONSTANTS.iter().find(|&&(other, _)| other == name).map(|&(_, value)| value.into())
}

pub(super) fn element_type<'c>(b: &Builder<'c>, name: &str) -> Type<'c> {
    Type::parse(b.context(), name).expect("the names of element types are MLIR's")
}

impl Builtin {
    /// How many arguments it takes.
    pub fn arity(self) -> RangeInclusive<usize> {
        match self {
            Self::Elementwise(op) => op.operands.len()..=op.operands.len(),
            Self::Reduce(_, None) => 1..=2,
            Self::Reduce(..) | Self::Cast(_) | Self::Transpose => 1..=1,
            Self::Permute | Self::Reshape => 1..=usize::MAX,
            Self::Contract => 4..=4,
        }
    }

    /// Calls it with a number of arguments that is in its arity.
    pub fn call<'c>(self, b: &Builder<'c>, arguments: &[Term<'c>]) -> Outcome<Term<'c>> {
        let (first, rest) = (&arguments[0], &arguments[1..]);
        let tensor = match self {
            Self::Elementwise(op) => return elementwise::apply(b, op, arguments, Truth::Numeric),
            Self::Reduce(kind, fixed) => {
                let axis = rest.first().map(|axis| axis.integer("the axis")).transpose();
                let axis = axis.map_err(|fault| match kind {
                    "max" | "min" => fault.note(format!("for two operands, use `{kind}imum(a, b)`")),
                    _ => fault,
                })?;
                reduce(b, first.tensor(b)?, kind, axis.or(fixed))?
            }
            Self::Cast(name) => {
                let element = element_type(b, name);
                // A number that the type cannot hold converts as an `f64` does.
                let x = first.meeting(b, element).or_else(|_| first.tensor(b))?.cast(b, element)?;
                Tensor { form: x.form.max(Form::Scalar), ..x }
            }
            Self::Transpose => views::transpose(b, first.tensor(b)?)?,
            Self::Permute => {
                let x = first.tensor(b)?;
                let axes = integers(rest, "an axis")?.into_iter().map(|axis| from_end(axis, x));
                views::permute(b, x, &Vec::from_iter(axes))?
            }
            Self::Reshape => {
                let sizes = integers(rest, "a size")?;
                if let Some(size) = sizes.iter().find(|&&size| size < -1) {
                    return Err(invalid(format!(
                        "{size} is not a size; -1 stands for one that is worked out"
                    )));
                }
                let sizes = sizes.into_iter().map(|size| (size >= 0).then_some(size));
                views::reshape(b, first.tensor(b)?, &Vec::from_iter(sizes))?
            }
            Self::Contract => {
                let (lhs_axes, rhs_axes) =
                    (integers(&rest[..1], "an axis")?, integers(&rest[2..], "an axis")?);
                contract::contract(b, (first.tensor(b)?, &lhs_axes), (rest[1].tensor(b)?, &rhs_axes))?
            }
        };
        Ok(Term::Tensor(tensor))
    }
}

/// The numbers in `terms`, which may be given one by one or in a tuple.
fn integers(terms: &[Term<'_>], what: &str) -> Outcome<Vec<i64>> {
    terms.iter().flat_map(Term::items).map(|term| term.integer(what)).collect()
}

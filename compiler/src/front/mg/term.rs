//! What an expression can stand for, and the conversions between those things.

use std::fmt;
use std::rc::Rc;

use melior::ir::TypeLike;
use melior::ir::attribute::{DenseElementsAttribute, FloatAttribute, IntegerAttribute};
use melior::ir::r#type::IntegerType;
use mgcc_dialect::shape::{self, Shape, Size};

use super::number::Number;
use super::{Outcome, invalid};
use crate::front::check_rank;
use crate::ir::{Attribute, Builder, DYNAMIC, NewOp, Type, TypeExt, Value};

/// The value of an expression.
#[derive(Clone)]
pub(super) enum Term<'c> {
    Number(Number),
    Tensor(Tensor<'c>),
    /// Of numbers and tensors, never of tuples.
    Tuple(Rc<[Term<'c>]>),
}

/// A value that is computed at run time. Scalars are held as tensors of rank 0.
#[derive(Clone, Copy)]
pub(super) struct Tensor<'c> {
    pub value: Value<'c>,
    pub form: Form,
}

/// An elementwise result has the greatest form among its operands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    /// A function of numbers, such as `log(2)`. It is computed in `f64`, and then converted as a number is.
    Number,
    Scalar,
    Tensor,
}

impl<'c> Term<'c> {
    pub fn form(&self) -> Form {
        match self {
            Self::Tensor(tensor) => tensor.form,
            _ => Form::Number,
        }
    }

    /// Its element type, unless it takes the one that it meets.
    pub fn element(&self) -> Option<Type<'c>> {
        match self {
            Self::Tensor(tensor) if tensor.form != Form::Number => Some(tensor.element()),
            _ => None,
        }
    }

    /// As a tensor. A number becomes an `f64` of rank 0.
    pub fn tensor(&self, b: &Builder<'c>) -> Outcome<Tensor<'c>> {
        self.meeting(b, Type::float64(b.context()))
    }

    /// As a tensor. A number is rounded to `element`; anything else keeps its own.
    pub fn meeting(&self, b: &Builder<'c>, element: Type<'c>) -> Outcome<Tensor<'c>> {
        match *self {
            Self::Number(number) => {
                let value = DenseElementsAttribute::splat(element.tensor(&[]), rounded(b, number, element)?);
                let constant = b.op("mg.constant").attr("value", Attribute::from(value));
                Ok(Tensor { form: Form::Number, ..Tensor::build(constant, &[], element)? })
            }
            Self::Tensor(tensor) if tensor.form == Form::Number && element.is_float() => {
                tensor.cast(b, element)
            }
            Self::Tensor(tensor) => Ok(tensor),
            Self::Tuple(_) => Err(invalid(format!("expected a tensor or a number, found {self}"))
                .note("take a tuple apart with `let (a, b) = ...`")),
        }
    }

    /// As a whole number known at compile time. `what` says what it is for.
    pub fn integer(&self, what: &str) -> Outcome<i64> {
        match self {
            Self::Number(Number { whole: Some(whole), .. }) => {
                Ok(*whole.clamp(&i64::MIN.into(), &i64::MAX.into()) as i64)
            }
            _ => Err(invalid(format!("{what} must be a whole number known at compile time, but is {self}"))),
        }
    }

    /// A tuple's items, or else the term alone.
    pub fn items(&self) -> &[Self] {
        match self {
            Self::Tuple(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// As an argument or result of type `ty`, if it fits.
    pub fn passed_as(&self, b: &Builder<'c>, ty: Type<'c>) -> Outcome<Option<Value<'c>>> {
        let tensor = self.meeting(b, ty.element())?;
        let (have, want) = (tensor.shape(), shape_of(ty));
        if tensor.element() != ty.element() || !shape::compatible(&have, &want) {
            return Ok(None);
        }
        let narrows = have.iter().zip(&want).any(|(have, want)| have.is_none() && want.is_some());
        Ok(Some(match tensor.value {
            value if value.ty() == ty => value,
            value if !ty.is_tensor() => b.convert("tensor.extract", value, ty),
            // An `mg` op checks its result's static sizes at run time.
            value => b.convert(if narrows { "mg.cast" } else { "tensor.cast" }, value, ty),
        }))
    }
}

/// `number` as an attribute of type `element`.
pub(super) fn rounded<'c>(b: &Builder<'c>, number: Number, element: Type<'c>) -> Outcome<Attribute<'c>> {
    let Ok(integer) = IntegerType::try_from(element) else {
        let value = if element.is_f32() { number.single.into() } else { number.double };
        return Ok(FloatAttribute::new(b.context(), element, value).into());
    };
    let count = 1_i128 << integer.width();
    let range = if integer.is_unsigned() || integer.width() == 1 { 0..count } else { -count / 2..count / 2 };
    match number.whole {
        Some(whole) if range.contains(&whole) => Ok(IntegerAttribute::new(element, whole as i64).into()),
        _ => Err(invalid(format!("{} is not a value of type {element}", Term::Number(number)))
            .note(format!("{element} holds the whole numbers from {} to {}", range.start, range.end - 1))),
    }
}

impl<'c> Tensor<'c> {
    /// Builds `op` with a result of this shape and element type.
    pub fn build(op: NewOp<'c>, shape: &[Size], element: Type<'c>) -> Outcome<Self> {
        check_rank(shape)?;
        shape::static_count(shape)?;
        Ok(Self { value: op.value(tensor_type(shape, element)), form: Form::Tensor })
    }

    /// A parameter, or a call's result, which may be a scalar.
    pub fn received(b: &Builder<'c>, value: Value<'c>) -> Self {
        if value.ty().is_tensor() {
            return Self { value, form: Form::Tensor };
        }
        Self { value: b.convert("tensor.from_elements", value, value.ty().tensor(&[])), form: Form::Scalar }
    }

    pub fn shape(self) -> Shape {
        shape_of(self.value.ty())
    }

    pub fn element(self) -> Type<'c> {
        self.value.ty().element()
    }

    /// Its type outside the function.
    pub fn outer_type(self) -> Type<'c> {
        if self.form == Form::Tensor { self.value.ty() } else { self.element() }
    }

    /// Starts an op that has this as its first operand.
    pub fn op(self, b: &Builder<'c>, name: &str) -> NewOp<'c> {
        b.op(name).operands([self.value])
    }

    pub fn cast(self, b: &Builder<'c>, element: Type<'c>) -> Outcome<Self> {
        if self.element() == element {
            return Ok(self);
        }
        Ok(Self { form: self.form, ..Self::build(self.op(b, "mg.cast"), &self.shape(), element)? })
    }
}

pub(super) fn tensor_type<'c>(shape: &[Size], element: Type<'c>) -> Type<'c> {
    element.tensor(&Vec::from_iter(shape.iter().map(|size| size.unwrap_or(DYNAMIC))))
}

fn shape_of(ty: Type<'_>) -> Shape {
    mgcc_dialect::tensor_parts(ty).map(|(shape, _)| shape).unwrap_or_default()
}

/// A type as the language writes it.
pub(super) fn show_type(ty: Type<'_>) -> String {
    match mgcc_dialect::tensor_parts(ty) {
        None => ty.to_string(),
        Some((shape, element)) if shape.is_empty() => format!("tensor[{element}]"),
        Some((shape, element)) if element.is_f64() => format!("tensor[{}]", shape::show(&shape)),
        Some((shape, element)) => format!("tensor[{}, {element}]", shape::show(&shape)),
    }
}

impl fmt::Display for Term<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(Number { whole: Some(whole), double, .. }) if double.abs() < 1e20 => {
                write!(f, "the number {whole}")
            }
            Self::Number(number) => write!(f, "the number {:?}", number.double),
            Self::Tensor(tensor) => f.write_str(&show_type(tensor.outer_type())),
            Self::Tuple(items) => write!(f, "a tuple of {}", items.len()),
        }
    }
}

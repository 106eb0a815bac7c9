//! A program with its inputs, built op by op beside the oracle's values, and its MLIR text.

use std::fmt::{self, Write};

use itertools::Itertools;

use super::input::Input;
use crate::oracle::{self, Dtype, Element, Op, Tensor};

#[derive(Default)]
pub struct Program {
    pub values: Vec<Value>,
    pub results: Vec<Id>,
}

/// An index into [`Program::values`].
pub type Id = usize;

pub struct Value {
    pub origin: Origin,
    pub expected: Tensor,
    /// The shape that the type states, with `None` for `?`.
    pub sizes: Vec<Option<usize>>,
}

pub enum Origin {
    Argument(Input),
    Constant,
    Op(Op, Vec<Id>),
}

impl Program {
    /// `is_dynamic` says, for each axis in turn, whether its type is `?`.
    pub fn argument(&mut self, input: Input, mut is_dynamic: impl FnMut(usize) -> bool) -> Id {
        let expected = input.tensor();
        let sizes =
            expected.shape.iter().enumerate().map(|(axis, &size)| (!is_dynamic(axis)).then_some(size));
        self.push(Value { sizes: sizes.collect(), origin: Origin::Argument(input), expected })
    }

    /// A row-major argument whose every size is `?`.
    pub fn dynamic_argument(&mut self, tensor: Tensor) -> Id {
        self.argument(Input { view: tensor.view(), buffer: tensor }, |_| true)
    }

    pub fn constant(&mut self, expected: Tensor) -> Id {
        let sizes = expected.shape.iter().copied().map(Some).collect();
        self.push(Value { origin: Origin::Constant, expected, sizes })
    }

    /// Adds an op, whose type is as static as its operands' allow.
    pub fn apply(&mut self, op: Op, operands: &[Id]) -> Id {
        let values = operands.iter().map(|&id| &self.values[id]).collect_vec();
        let expected = oracle::evaluate(&op, &values.iter().map(|value| &value.expected).collect_vec());
        let dynamic = dynamic_axes(&op, &values, &expected.shape);
        let sizes =
            expected.shape.iter().zip(dynamic).map(|(&size, dynamic)| (!dynamic).then_some(size)).collect();
        self.push(Value { origin: Origin::Op(op, operands.to_vec()), expected, sizes })
    }

    /// Adds an op, and returns its value from the function.
    pub fn output(&mut self, op: Op, operands: &[Id]) {
        let result = self.apply(op, operands);
        self.results.push(result);
    }

    pub fn inputs(&self) -> impl Iterator<Item = (Id, &Input)> {
        self.values.iter().enumerate().filter_map(|(id, value)| match &value.origin {
            Origin::Argument(input) => Some((id, input)),
            _ => None,
        })
    }

    /// The text, and how each argument lies in memory.
    pub fn describe(&self) -> String {
        self.inputs().map(|(id, input)| format!("// %v{id}: {:?}\n", input.view)).join("") + &self.to_string()
    }

    fn push(&mut self, value: Value) -> Id {
        self.values.push(value);
        self.values.len() - 1
    }

    fn type_of(&self, id: Id) -> String {
        let Value { expected, sizes, .. } = &self.values[id];
        let sizes = sizes.iter().map(|size| size.map_or("?x".into(), |size| format!("{size}x"))).join("");
        format!("tensor<{sizes}{}>", expected.dtype)
    }

    fn types_of(&self, ids: &[Id]) -> String {
        ids.iter().map(|&id| self.type_of(id)).join(", ")
    }
}

fn dynamic_axes(op: &Op, operands: &[&Value], shape: &[usize]) -> Vec<bool> {
    let input = &operands[0].sizes;
    let same = input.iter().map(Option::is_none).collect_vec();
    // A broadcast axis is `?` if some operand has a `?` there, and no operand a size that fixes it.
    let is_dynamic = |from_end: usize| {
        let sizes = operands.iter().filter_map(|operand| operand.sizes.iter().rev().nth(from_end));
        sizes.filter(|&&size| size != Some(1)).max() == Some(&None)
    };
    match op {
        Op::Map(..) | Op::Scalar { .. } | Op::Broadcast(_) => {
            (0..shape.len()).rev().map(is_dynamic).collect()
        }
        Op::Transpose => vec![same[1], same[0]],
        Op::Permute(order) => order.iter().map(|&axis| same[axis]).collect(),
        Op::Slice(_) => same,
        Op::Reduce(_, axis) => same
            .iter()
            .enumerate()
            .map(|(index, &same)| same && axis.is_some_and(|axis| axis != index))
            .collect(),
        Op::Matmul => {
            let matrix = [same[same.len() - 2], operands[1].sizes.last() == Some(&None)];
            (2..shape.len()).rev().map(is_dynamic).chain(matrix).collect()
        }
        Op::Reshape(_) => {
            let input_shape = &operands[0].expected.shape;
            let kept =
                input_shape.iter().zip(&same).filter(|&(&size, &dynamic)| size != 1 || dynamic).collect_vec();
            if kept.iter().map(|(size, _)| *size).eq(shape.iter().filter(|&&size| size != 1)) {
                let mut kept = kept.into_iter();
                return shape.iter().map(|&size| size != 1 && *kept.next().unwrap().1).collect();
            }
            // Beside a size 0 a `?` could be anything, so it has to stand on the only 0, or on the largest axis.
            let unknown = match shape.iter().positions(|&size| size == 0).at_most_one() {
                Ok(zero) => zero.or(shape.iter().position_max()),
                Err(_) => None,
            };
            (0..shape.len()).map(|axis| same.contains(&true) && Some(axis) == unknown).collect()
        }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = |ids: &[Id]| ids.iter().map(|id| format!("%v{id}")).join(", ");
        let parameters = self.inputs().map(|(id, _)| format!("%v{id}: {}", self.type_of(id))).join(", ");
        writeln!(out, "func.func @main({parameters}) -> ({}) {{", self.types_of(&self.results))?;
        for (id, value) in self.values.iter().enumerate() {
            let result = self.type_of(id);
            match &value.origin {
                Origin::Argument(_) => {}
                Origin::Constant => {
                    writeln!(out, "  %v{id} = mg.constant dense<{}> : {result}", dense(&value.expected))?
                }
                Origin::Op(op, operands) => {
                    let (name, attributes) = spelling(op, value.expected.dtype);
                    let arrow = if name == "transpose" { "to" } else { "->" };
                    let (names, types) = (names(operands), self.types_of(operands));
                    writeln!(out, "  %v{id} = mg.{name} {names} {attributes}: {types} {arrow} {result}")?;
                }
            }
        }
        writeln!(out, "  return {} : {}\n}}", names(&self.results), self.types_of(&self.results))
    }
}

/// An op's name and attribute dictionary.
fn spelling(op: &Op, dtype: Dtype) -> (&'static str, String) {
    let (name, attributes) = match op {
        Op::Map(name, _) => return (name, String::new()),
        Op::Broadcast(_) => return ("broadcast", String::new()),
        Op::Transpose => return ("transpose", String::new()),
        Op::Reshape(_) => return ("reshape", String::new()),
        Op::Matmul => return ("matmul", String::new()),
        Op::Scalar { name, value, reversed } => {
            let value =
                if dtype.is_float() { format!("{} : f64", float(*value)) } else { format!("{value} : i64") };
            ("scalar", format!("op = {name:?}, value = {value}, reversed = {reversed}"))
        }
        Op::Permute(order) => ("permute", format!("permutation = {}", array(order))),
        Op::Slice(ranges) => {
            let [start, stop, step] = [0, 1, 2].map(|part| array(ranges.iter().map(|range| range[part])));
            ("slice", format!("start = {start}, stop = {stop}, step = {step}"))
        }
        Op::Reduce(kind, None) => ("reduce", format!("kind = {kind:?}")),
        Op::Reduce(kind, Some(axis)) => ("reduce", format!("axis = {axis} : i64, kind = {kind:?}")),
    };
    (name, format!("{{{attributes}}} "))
}

fn array(entries: impl IntoIterator<Item: fmt::Display>) -> String {
    match entries.into_iter().join(", ").as_str() {
        "" => "array<i64>".into(),
        entries => format!("array<i64: {entries}>"),
    }
}

/// MLIR wants a point in every float.
fn float(value: f64) -> String {
    let text = format!("{value:e}");
    if text.contains('.') { text } else { text.replace('e', ".0e") }
}

fn dense(tensor: &Tensor) -> String {
    let mut text = String::new();
    if !tensor.elements.is_empty() {
        nested_list(&mut text, tensor.dtype, &tensor.shape, &tensor.elements).unwrap();
    }
    text
}

fn nested_list(out: &mut String, dtype: Dtype, shape: &[usize], elements: &[Element]) -> fmt::Result {
    let [size, inner @ ..] = shape else {
        // MLIR writes infinities and NaN only as bits.
        return match (elements[0], dtype) {
            (Element::Integer(value), Dtype::Bool) => write!(out, "{}", value == 1),
            (Element::Integer(value), _) => write!(out, "{value}"),
            (Element::Float(value, _), _) if value.is_finite() => write!(out, "{}", float(value)),
            (Element::Float(value, _), Dtype::F32) => write!(out, "{:#X}", (value as f32).to_bits()),
            (Element::Float(value, _), _) => write!(out, "{:#X}", value.to_bits()),
            (Element::Unknown, _) => unreachable!("constants are exact"),
        };
    };
    for (index, part) in elements.chunks(elements.len() / size).enumerate() {
        out.push_str(if index == 0 { "[" } else { ", " });
        nested_list(out, dtype, inner, part)?;
    }
    write!(out, "]")
}

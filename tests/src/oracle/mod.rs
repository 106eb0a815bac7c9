//! What each `mg` op means, computed one element at a time. It shares no code with the compiler.
//!
//! Where the dialect allows more than one answer (math functions, the order of a sum), an element is the
//! interval of allowed answers, and later ops carry it on. Everything else is exact to the bit.

mod element;
mod elementwise;
mod reduction;
mod tensor;

use itertools::Itertools;

pub use element::{Dtype, Element};
pub use tensor::{Tensor, View};

#[derive(Clone, Debug)]
pub enum Op {
    /// An elementwise op, by its name in the dialect, and its result's element type.
    Map(&'static str, Dtype),
    Scalar {
        name: &'static str,
        value: f64,
        reversed: bool,
    },
    Broadcast(Vec<usize>),
    Transpose,
    Permute(Vec<usize>),
    Reshape(Vec<usize>),
    /// The start, stop and step of each axis.
    Slice(Vec<[i64; 3]>),
    Reduce(&'static str, Option<usize>),
    Matmul,
}

pub fn evaluate(op: &Op, operands: &[&Tensor]) -> Tensor {
    let input = operands[0];
    match op {
        Op::Map(name, dtype) => map(name, *dtype, operands),
        Op::Scalar { name, value, reversed } => {
            let value =
                Tensor { dtype: input.dtype, shape: vec![], elements: vec![input.dtype.number(*value)] };
            map(name, input.dtype, &if *reversed { [&value, input] } else { [input, &value] })
        }
        Op::Broadcast(shape) => input.gather(&input.view().broadcast(shape)),
        Op::Transpose => input.gather(&input.view().permute(&[1, 0])),
        Op::Permute(order) => input.gather(&input.view().permute(order)),
        Op::Reshape(shape) => Tensor { shape: shape.clone(), ..input.clone() },
        Op::Slice(ranges) => input.gather(&input.view().slice(ranges)),
        Op::Reduce(kind, axis) => reduce(kind, *axis, input),
        Op::Matmul => matmul(input, operands[1]),
    }
}

fn map(name: &str, dtype: Dtype, operands: &[&Tensor]) -> Tensor {
    let shape = common_shape(operands.iter().map(|operand| &operand.shape[..]));
    let full = operands.iter().map(|operand| operand.gather(&operand.view().broadcast(&shape))).collect_vec();
    let function = elementwise::function(name, dtype);
    let mut arguments = vec![Element::Unknown; full.len()];
    let elements = (0..full[0].elements.len()).map(|index| {
        for (argument, operand) in arguments.iter_mut().zip(&full) {
            *argument = operand.elements[index];
        }
        function(&arguments)
    });
    Tensor { dtype, elements: elements.collect(), shape }
}

fn reduce(kind: &str, axis: Option<usize>, input: &Tensor) -> Tensor {
    let rank = input.shape.len();
    let (reduced, kept): (Vec<_>, Vec<_>) =
        (0..rank).partition(|&index| axis.is_none_or(|axis| axis == index));
    let length: usize = reduced.iter().map(|&axis| input.shape[axis]).product();
    let shape = (0..rank).map(|axis| if kept.contains(&axis) { input.shape[axis] } else { 1 }).collect_vec();
    let rows = input.gather(&input.view().permute(&[kept, reduced].concat())).elements;
    let elements = (0..shape.iter().product())
        .map(|row: usize| reduction::reduce(kind, input.dtype, &rows[row * length..][..length]));
    Tensor { dtype: input.dtype, elements: elements.collect(), shape }
}

fn matmul(lhs: &Tensor, rhs: &Tensor) -> Tensor {
    let (lhs_batch, &[m, k]) = lhs.shape.split_last_chunk().unwrap();
    let (rhs_batch, &[_, n]) = rhs.shape.split_last_chunk().unwrap();
    let batch = common_shape([lhs_batch, rhs_batch]);
    let with_batch = |matrix: [usize; 2]| [&batch[..], &matrix].concat();
    let swap = (0..batch.len()).chain([batch.len() + 1, batch.len()]).collect_vec();
    let rows = lhs.gather(&lhs.view().broadcast(&with_batch([m, k]))).elements;
    let columns = rhs.gather(&rhs.view().broadcast(&with_batch([k, n])).permute(&swap)).elements;
    let elements =
        itertools::iproduct!(0..batch.iter().product(), 0..m, 0..n).map(|(matrix, row, column)| {
            reduction::dot(
                lhs.dtype,
                &rows[(matrix * m + row) * k..][..k],
                &columns[(matrix * n + column) * k..][..k],
            )
        });
    Tensor { dtype: lhs.dtype, elements: elements.collect(), shape: with_batch([m, n]) }
}

/// The shape that compatible shapes broadcast to.
pub fn common_shape<'a>(shapes: impl IntoIterator<Item = &'a [usize]>) -> Vec<usize> {
    let mut backwards = Vec::new();
    for shape in shapes {
        backwards.resize(backwards.len().max(shape.len()), 1);
        for (common, &size) in backwards.iter_mut().zip(shape.iter().rev()).filter(|(_, size)| **size != 1) {
            *common = size;
        }
    }
    backwards.into_iter().rev().collect()
}

//! The values that cross between a host and compiled code.

mod number;
mod tensor;
mod view;

pub use number::{Element, Number};
pub use tensor::Tensor;
pub use view::{Strides, View};

use crate::{DType, Result};

/// One result of a call.
#[derive(Debug)]
pub enum Value {
    /// A scalar, with the type that the function gave it.
    Scalar(DType, Number),
    /// A tensor or memref.
    Tensor(Tensor),
}

impl Value {
    /// The value as a tensor, of rank 0 if it is a scalar.
    #[inline]
    pub fn into_tensor(self) -> Result<Tensor> {
        match self {
            Self::Scalar(dtype, number) => Tensor::filled(dtype, &[], number),
            Self::Tensor(tensor) => Ok(tensor),
        }
    }
}

/// A shape as messages show it: `2x3`, or `a scalar`.
pub(crate) fn describe_shape(shape: &[usize]) -> String {
    match shape {
        [] => "a scalar".to_owned(),
        _ => shape.iter().map(usize::to_string).collect::<Vec<_>>().join("x"),
    }
}

//! The Rust values that a call returns: numbers, owned tensors, and tuples of them.

use std::fmt;
use std::marker::PhantomData;

use half::{bf16, f16};
use mgcc_runtime::{Element, ErrorKind, Kind, Type, Value};
use ndarray::{ArrayViewD, ArrayViewMutD};

use super::Result;

/// A row-major array that a call has returned. It outlives its function, and dropping it lets a later call
/// reuse its memory.
pub struct Tensor<T> {
    pub(super) untyped: mgcc_runtime::Tensor,
    element: PhantomData<T>,
}

/// What one result can be taken as: a number or a [`Tensor`] of the result's own element type, or a [`Value`].
pub trait Returned: Sized {
    /// Whether a result of this type can be taken so.
    fn fits(ty: &Type) -> bool;

    /// Takes a value whose type fits.
    fn from_value(value: Value) -> Result<Self>;
}

/// What all the results of a call can be taken as: one [`Returned`], a tuple of up to 16, or a `Vec` of any number.
pub trait Results: Sized {
    /// Whether results of these types can be taken so.
    fn fit(types: &[Type]) -> bool;

    /// Takes values whose types fit.
    fn from_values(values: impl Iterator<Item = Value>) -> Result<Self>;
}

const CHECKED: &str = "the elements were checked when the tensor was made";

impl<T: Element> Tensor<T> {
    /// The size of each axis.
    pub fn shape(&self) -> &[usize] {
        self.untyped.shape()
    }

    /// The elements, with the last axis fastest.
    pub fn as_slice(&self) -> &[T] {
        self.untyped.as_slice().expect(CHECKED)
    }

    /// The elements to change.
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        self.untyped.as_mut_slice().expect(CHECKED)
    }

    /// The tensor as `ndarray` sees it, without a copy.
    pub fn view(&self) -> ArrayViewD<'_, T> {
        ArrayViewD::from_shape(self.shape(), self.as_slice()).expect(CHECKED)
    }

    /// As [`view`](Self::view), to change.
    pub fn view_mut(&mut self) -> ArrayViewMutD<'_, T> {
        ArrayViewMutD::from_shape(ndarray::IxDyn(self.shape()), self.as_mut_slice()).expect(CHECKED)
    }
}

impl<T: Element + fmt::Debug> fmt::Debug for Tensor<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.view().fmt(f)
    }
}

impl<T: Element + fmt::Display> fmt::Display for Tensor<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.view().fmt(f)
    }
}

impl<T: Element> Returned for Tensor<T> {
    #[inline]
    fn fits(ty: &Type) -> bool {
        ty.dtype.storage() == T::DTYPE
    }

    #[inline]
    fn from_value(value: Value) -> Result<Self> {
        let untyped = value.into_tensor()?;
        if untyped.as_slice::<T>().is_none() {
            let message = format!("the result does not hold values of type {}", T::DTYPE);
            return Err(mgcc_runtime::Error::new(ErrorKind::Type, message).into());
        }
        Ok(Self { untyped, element: PhantomData })
    }
}

impl Returned for Value {
    fn fits(_: &Type) -> bool {
        true
    }

    fn from_value(value: Value) -> Result<Self> {
        Ok(value)
    }
}

/// Implements [`Returned`] for each type of number, given how to make one of its bits.
macro_rules! numbers {
    ($($ty:ty: $from_bits:expr),* $(,)?) => {$(
        impl Returned for $ty {
            #[inline]
            fn fits(ty: &Type) -> bool {
                ty.dtype.storage() == Self::DTYPE && (ty.kind == Kind::Scalar || ty.rank() == Some(0))
            }

            #[inline]
            fn from_value(value: Value) -> Result<Self> {
                let number = match value {
                    Value::Scalar(_, number) => number,
                    Value::Tensor(tensor) => tensor.view().get(&[]).expect("the tensor has rank 0"),
                };
                Ok($from_bits(number.to_bits(Self::DTYPE)? as _))
            }
        }
    )*};
}

numbers! {
    f64: f64::from_bits, f32: f32::from_bits, f16: f16::from_bits, bf16: bf16::from_bits, bool: |bits: u8| bits != 0,
    i8: u8::cast_signed, i16: u16::cast_signed, i32: u32::cast_signed, i64: u64::cast_signed,
    u8: u8::from_le, u16: u16::from_le, u32: u32::from_le, u64: u64::from_le,
}

impl<R: Returned> Results for R {
    #[inline]
    fn fit(types: &[Type]) -> bool {
        <(R,)>::fit(types)
    }

    #[inline]
    fn from_values(values: impl Iterator<Item = Value>) -> Result<Self> {
        Ok(<(R,)>::from_values(values)?.0)
    }
}

impl<R: Returned> Results for Vec<R> {
    fn fit(types: &[Type]) -> bool {
        types.iter().all(R::fits)
    }

    fn from_values(values: impl Iterator<Item = Value>) -> Result<Self> {
        values.map(R::from_value).collect()
    }
}

impl Results for () {
    fn fit(types: &[Type]) -> bool {
        types.is_empty()
    }

    fn from_values(_: impl Iterator<Item = Value>) -> Result<Self> {
        Ok(())
    }
}

/// Implements [`Results`] for the tuple of these types, and for each shorter one but `()`.
macro_rules! tuples {
    (@one $($item:ident)*) => {
        #[allow(non_snake_case)]
        impl<$($item: Returned),*> Results for ($($item,)*) {
            #[inline]
            fn fit(types: &[Type]) -> bool {
                matches!(types, [$($item),*] if $(<$item>::fits($item))&&*)
            }

            #[inline]
            fn from_values(mut values: impl Iterator<Item = Value>) -> Result<Self> {
                Ok(($($item::from_value(values.next().expect("there is a value for each type"))?,)*))
            }
        }
    };
    () => {};
    ($first:ident $($rest:ident)*) => {
        tuples!(@one $first $($rest)*);
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L M N O P);

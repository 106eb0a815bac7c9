//! The Rust values that a call takes: numbers, slices, `ndarray`'s arrays and our own tensors.
#![allow(unsafe_code)]

use half::{bf16, f16};
use mgcc_runtime::{Argument, Element, Strides, View};
use ndarray::{ArrayBase, ArrayRef, ArrayView, ArrayViewMut, Data, DataMut, Dimension};

use super::Tensor;

/// One argument: a number, or an array that is borrowed for the call.
///
/// A number takes its parameter's type, as a literal does. An array of another element type is converted if
/// that loses nothing. A memref that the function writes to needs an [`Output`], which is never converted.
pub trait Input {
    /// The value as the runtime takes it.
    fn argument(&mut self) -> Argument<'_>;
}

/// An array that a call may write to, with any strides.
pub trait Output {
    /// A writable view.
    fn writable(&mut self) -> View<'_>;
}

/// The arguments of a call: a tuple of up to 16 [`Input`]s.
pub trait Arguments {
    /// Gives `call` the arguments as the runtime takes them.
    fn lend<R>(self, call: impl FnOnce(&[Argument]) -> R) -> R;
}

/// The places for a call's results: a tuple of up to 16 [`Output`]s.
pub trait Outputs {
    /// Gives `call` the outputs as the runtime takes them.
    fn lend<R>(self, call: impl FnOnce(&[Option<View>]) -> R) -> R;
}

/// Implements [`Input`] for each borrowed array, given its generic parameters and its view.
macro_rules! inputs {
    ($([$($generics:tt)*] $ty:ty => |$array:ident| $view:expr;)*) => {$(
        impl<T: Element, $($generics)*> Input for $ty {
            #[inline]
            fn argument(&mut self) -> Argument<'_> {
                let $array = self;
                Argument::Array($view)
            }
        }
    )*};
}

inputs! {
    [] &[T] => |slice| View::of_slice(slice);
    [const N: usize] &[T; N] => |array| View::of_slice(*array);
    [] &Vec<T> => |vector| View::of_slice(vector);
    [] &Tensor<T> => |tensor| tensor.untyped.view();
    [D: Dimension] ArrayView<'_, T, D> => |array| read_only(array);
    [D: Dimension] &ArrayRef<T, D> => |array| read_only(array);
    [D: Dimension, S: Data<Elem = T>] &ArrayBase<S, D> => |array| read_only(array);
}

/// As `inputs`, for [`Output`].
macro_rules! outputs {
    ($([$($generics:tt)*] $ty:ty => |$array:ident| $view:expr;)*) => {$(
        impl<T: Element, $($generics)*> Output for $ty {
            #[inline]
            fn writable(&mut self) -> View<'_> {
                let $array = self;
                $view
            }
        }
    )*};
}

outputs! {
    [] &mut [T] => |slice| View::of_mut_slice(slice);
    [const N: usize] &mut [T; N] => |array| View::of_mut_slice(*array);
    [] &mut Vec<T> => |vector| View::of_mut_slice(vector);
    [] &mut Tensor<T> => |tensor| tensor.untyped.view_mut();
    [D: Dimension] ArrayViewMut<'_, T, D> => |array| writable(array);
    [D: Dimension] &mut ArrayRef<T, D> => |array| writable(array);
    [D: Dimension, S: DataMut<Elem = T>] &mut ArrayBase<S, D> => |array| writable(array);
}

impl<O: Output> Input for O {
    #[inline]
    fn argument(&mut self) -> Argument<'_> {
        Argument::Array(self.writable())
    }
}

/// Such as a slice that [`View::reshaped`] has given more axes.
impl Output for View<'_> {
    #[inline]
    fn writable(&mut self) -> View<'_> {
        *self
    }
}

macro_rules! numbers {
    ($($ty:ty),*) => {$(
        impl Input for $ty {
            #[inline]
            fn argument(&mut self) -> Argument<'_> {
                Argument::Number((*self).into())
            }
        }

        impl Output for &mut $ty {
            #[inline]
            fn writable(&mut self) -> View<'_> {
                let element = View::of_mut_slice(std::slice::from_mut(*self));
                element.reshaped(&[]).expect("a scalar has one element")
            }
        }
    )*};
}

numbers!(f64, f32, f16, bf16, bool, i8, i16, i32, i64, u8, u16, u32, u64);

/// For an `index`.
impl Input for usize {
    #[inline]
    fn argument(&mut self) -> Argument<'_> {
        Argument::Number((*self as u64).into())
    }
}

/// Implements [`Arguments`] and [`Outputs`] for the tuple of these types, and for each shorter one.
macro_rules! tuples {
    (@one $($item:ident)*) => {
        #[allow(non_snake_case)]
        impl<$($item: Input),*> Arguments for ($($item,)*) {
            #[inline]
            fn lend<R>(self, call: impl FnOnce(&[Argument]) -> R) -> R {
                let ($(mut $item,)*) = self;
                call(&[$($item.argument()),*])
            }
        }

        #[allow(non_snake_case)]
        impl<$($item: Output),*> Outputs for ($($item,)*) {
            #[inline]
            fn lend<R>(self, call: impl FnOnce(&[Option<View>]) -> R) -> R {
                let ($(mut $item,)*) = self;
                call(&[$(Some($item.writable())),*])
            }
        }
    };
    () => { tuples!(@one); };
    ($first:ident $($rest:ident)*) => {
        tuples!(@one $first $($rest)*);
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L M N O P);

#[inline]
fn read_only<T: Element, D: Dimension>(array: &ArrayRef<T, D>) -> View<'_> {
    let (data, strides) = (array.as_ptr().cast_mut().cast(), Strides::Elements(array.strides()));
    // SAFETY: these describe the array's own elements, which stay borrowed.
    unsafe { View::from_raw(T::DTYPE, data, array.shape(), strides, false) }
}

#[inline]
fn writable<T: Element, D: Dimension>(array: &mut ArrayRef<T, D>) -> View<'_> {
    let data = array.as_mut_ptr().cast();
    // SAFETY: as in `read_only`, and the borrow is exclusive.
    unsafe { View::from_raw(T::DTYPE, data, array.shape(), Strides::Elements(array.strides()), true) }
}

//! Reads NumPy's arrays and Python's numbers in place.
#![allow(unsafe_code)]

use std::ffi::c_int;

use mgcc::runtime::{DType, Number, Strides, View};
use numpy::npyffi::{self, NPY_TYPES, NpyTypes, PY_ARRAY_API, PyArrayObject, PyArrayObject_fields};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyComplex, PyComplexMethods, PyFloat, PyInt, PyType};

/// NumPy's number for each type. Where C has two names for one, results get the first.
pub const TYPE_NUMBERS: [(DType, NPY_TYPES); 16] = [
    (DType::F64, NPY_TYPES::NPY_DOUBLE),
    (DType::F32, NPY_TYPES::NPY_FLOAT),
    (DType::I64, NPY_TYPES::NPY_LONG),
    (DType::I32, NPY_TYPES::NPY_INT),
    (DType::I1, NPY_TYPES::NPY_BOOL),
    (DType::U8, NPY_TYPES::NPY_UBYTE),
    (DType::I8, NPY_TYPES::NPY_BYTE),
    (DType::I16, NPY_TYPES::NPY_SHORT),
    (DType::U16, NPY_TYPES::NPY_USHORT),
    (DType::U32, NPY_TYPES::NPY_UINT),
    (DType::U64, NPY_TYPES::NPY_ULONG),
    (DType::I64, NPY_TYPES::NPY_LONGLONG),
    (DType::U64, NPY_TYPES::NPY_ULONGLONG),
    (DType::F16, NPY_TYPES::NPY_HALF),
    (DType::ComplexF32, NPY_TYPES::NPY_CFLOAT),
    (DType::ComplexF64, NPY_TYPES::NPY_CDOUBLE),
];

/// An `ndarray`. As for NumPy's own functions, no other thread may resize it during a call.
#[derive(Clone, Copy)]
pub struct Array<'a>(&'a PyArrayObject_fields);

/// `ndarray`, or a subclass of it.
pub struct ArrayClass(Py<PyType>);

impl ArrayClass {
    pub fn of(object: &Bound<'_, PyAny>) -> Option<Self> {
        Array::of(object).map(|_| Self(object.get_type().unbind()))
    }
}

/// All that there is to an aligned array, but for its address and elements.
pub struct Outline {
    class: ArrayClass,
    dtype: Py<numpy::PyArrayDescr>,
    /// The size and the stride of each axis.
    axes: Vec<(usize, isize)>,
    /// The bits that are 0 in the address of an element.
    misalignment: usize,
}

impl Outline {
    pub fn of(object: &Bound<'_, PyAny>) -> Option<Self> {
        let array = Array::of(object)?;
        Some(Self {
            class: ArrayClass::of(object)?,
            // SAFETY: every array has a descriptor.
            dtype: unsafe {
                Bound::from_borrowed_ptr(object.py(), array.0.descr.cast()).cast_into_unchecked()
            }
            .unbind(),
            axes: array.axes().collect(),
            misalignment: array.dtype()?.part_size() - 1,
        })
    }

    /// `object`, if it is of the same class.
    #[inline(always)]
    pub fn array<'a>(&self, object: &'a Bound<'_, PyAny>) -> Option<Array<'a>> {
        Array::of_class(object, &self.class)
    }

    #[inline(always)]
    pub fn fits(&self, object: &Bound<'_, PyAny>) -> bool {
        let Some(array) = self.array(object) else { return false };
        array.has_dtype(self.dtype.bind(object.py()))
            && array.data().addr() & self.misalignment == 0
            && array.shape().len() == self.axes.len()
            && array.axes().zip(&self.axes).all(|(given, &own)| given == own)
    }
}

impl<'a> Array<'a> {
    /// `object`, if it is an `ndarray` and not of a subclass.
    #[inline]
    pub fn exact(object: &'a Bound<'_, PyAny>) -> Option<Self> {
        // SAFETY: the object is alive for `'a`, and its type says how it is laid out.
        unsafe {
            let is_array =
                object.get_type_ptr() == npyffi::get_type_object(object.py(), NpyTypes::PyArray_Type);
            is_array.then(|| Self(&(*object.as_ptr().cast::<PyArrayObject>()).fields))
        }
    }

    /// `object`, if it is an `ndarray` of any class.
    #[inline]
    pub fn of(object: &'a Bound<'_, PyAny>) -> Option<Self> {
        // SAFETY: as in `exact`.
        unsafe {
            let is_array = npyffi::PyArray_Check(object.py(), object.as_ptr()) != 0;
            is_array.then(|| Self(&(*object.as_ptr().cast::<PyArrayObject>()).fields))
        }
    }

    /// `object`, if its class is `class`.
    #[inline]
    pub fn of_class(object: &'a Bound<'_, PyAny>, class: &ArrayClass) -> Option<Self> {
        let is_array = object.get_type_ptr() == class.0.as_ptr().cast();
        // SAFETY: as in `exact`.
        is_array.then(|| unsafe { Self(&(*object.as_ptr().cast::<PyArrayObject>()).fields) })
    }

    #[inline]
    pub fn shape(self) -> &'a [usize] {
        self.each_axis(self.0.dimensions.cast())
    }

    /// In bytes.
    #[inline]
    pub fn strides(self) -> &'a [isize] {
        self.each_axis(self.0.strides)
    }

    #[inline]
    fn axes(self) -> impl Iterator<Item = (usize, isize)> {
        self.shape().iter().copied().zip(self.strides().iter().copied())
    }

    #[inline]
    pub fn data(self) -> *mut u8 {
        self.0.data.cast()
    }

    #[inline]
    fn each_axis<T>(self, first: *const T) -> &'a [T] {
        // SAFETY: both callers pass one of the array's own lists, which are null only at rank 0.
        if self.0.nd == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, self.0.nd as usize) } }
    }

    /// The element type, if compiled code has it and its bytes are in this machine's order.
    #[inline]
    pub fn dtype(self) -> Option<DType> {
        // SAFETY: every array has a descriptor.
        let descriptor = unsafe { &(*self.0.descr).fields };
        let row = TYPE_NUMBERS.iter().find(|row| row.1 as c_int == descriptor.type_num)?;
        (descriptor.byteorder as u8 != b'>').then_some(row.0)
    }

    #[inline]
    pub fn has_dtype(self, dtype: &Bound<'_, numpy::PyArrayDescr>) -> bool {
        let other = dtype.as_ptr().cast();
        // SAFETY: both are live descriptors.
        self.0.descr == other
            || unsafe { PY_ARRAY_API.PyArray_EquivTypes(dtype.py(), self.0.descr, other) != 0 }
    }

    #[inline]
    pub fn view(self) -> Option<View<'a>> {
        let writable = self.0.flags & npyffi::NPY_ARRAY_WRITEABLE != 0;
        let strides = Strides::Bytes(self.strides());
        // SAFETY: NumPy vouches for the elements that its shape and strides describe.
        Some(unsafe { View::from_raw(self.dtype()?, self.data(), self.shape(), strides, writable) })
    }

    /// A read-only view with the axes in `order`, a permutation. `room` holds two numbers for each axis.
    #[inline]
    pub fn permuted(self, order: &[usize], room: &'a mut [usize]) -> Option<View<'a>> {
        let (shape, strides) = room.split_at_mut(self.shape().len());
        for (position, &axis) in order.iter().enumerate() {
            shape[position] = self.shape()[axis];
            strides[position] = self.strides()[axis] as usize;
        }
        // SAFETY: these are the array's own elements in another order, and `isize` is laid out as `usize`.
        unsafe {
            let strides = Strides::Bytes(std::slice::from_raw_parts(strides.as_ptr().cast(), strides.len()));
            Some(View::from_raw(self.dtype()?, self.data(), shape, strides, false))
        }
    }
}

/// `object`, if it is a `float`, a `bool`, a `complex` or an `int` of at most 128 bits.
#[inline]
pub fn number(object: &Bound<'_, PyAny>) -> Option<Number> {
    if let Ok(float) = object.cast_exact::<PyFloat>() {
        Some(Number::Float(float.value()))
    } else if object.is_exact_instance_of::<PyInt>() || object.is_instance_of::<PyBool>() {
        object.extract::<i64>().map(i128::from).or_else(|_| object.extract()).ok().map(Number::Integer)
    } else {
        object.cast_exact::<PyComplex>().ok().map(|complex| Number::Complex(complex.real(), complex.imag()))
    }
}

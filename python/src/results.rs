//! Hands a call's results to Python, without a copy.
//!
//! An array owns its pooled buffer directly, through a memory handler of NumPy's (NEP 49), so there is
//! no second object to allocate as its base.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::ptr::{NonNull, null_mut};

use mgcc::runtime::limits::MAX_RANK;
use mgcc::runtime::{DType, Number, Tensor, pool};
use numpy::npyffi::{self, NpyTypes, PY_ARRAY_API, PyArrayObject};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyCapsule, PyComplex};
use pyo3::{IntoPyObjectExt, ffi};

use crate::arrays::TYPE_NUMBERS;
use crate::errors::exception;

/// An array whose axis `order[i]` is the tensor's axis `i`. With no `order`, the axes stay.
#[inline(always)]
pub fn array<'py>(py: Python<'py>, tensor: Tensor, order: Option<&[usize]>) -> PyResult<Bound<'py, PyAny>> {
    let Some(type_number) = type_number(tensor.dtype()) else { return widened(py, tensor, order) };
    let handler = HANDLER_CAPSULE.get_or_try_init(py, || handler_capsule(py))?;
    let [mut shape, mut strides] = [[0_isize; MAX_RANK]; 2];
    let (rank, mut span) = (tensor.shape().len(), tensor.dtype().size() as isize);
    for (position, &size) in tensor.shape().iter().enumerate().rev() {
        let axis = order.map_or(position, |order| order[position]);
        (shape[axis], strides[axis]) = (size as isize, span);
        span = span.wrapping_mul(size as isize);
    }
    // SAFETY: the shape and strides describe the block, which the array takes over with the handler that
    // releases it. For an empty result NumPy allocates its own.
    unsafe {
        let block = if span == 0 { null_mut() } else { tensor.into_block() };
        let array = PY_ARRAY_API.PyArray_NewFromDescr(
            py,
            npyffi::get_type_object(py, NpyTypes::PyArray_Type),
            PY_ARRAY_API.PyArray_DescrFromType(py, type_number),
            rank as c_int,
            shape.as_mut_ptr(),
            if span == 0 { null_mut() } else { strides.as_mut_ptr() },
            block.cast(),
            if span == 0 { 0 } else { npyffi::NPY_ARRAY_WRITEABLE },
            null_mut(),
        );
        if array.is_null() {
            pool::release(block);
        } else if span != 0 {
            let array = &mut *array.cast::<ArrayWithHandler>();
            array.head.fields.flags |= npyffi::NPY_ARRAY_OWNDATA;
            array.handler = handler.clone_ref(py).into_ptr();
        }
        Bound::from_owned_ptr_or_err(py, array)
    }
}

/// NumPy has no `bf16`.
#[cold]
#[inline(never)]
fn widened<'py>(py: Python<'py>, tensor: Tensor, order: Option<&[usize]>) -> PyResult<Bound<'py, PyAny>> {
    array(py, tensor.view().to_tensor(DType::F32).map_err(exception)?, order)
}

/// A tensor of rank 0 as one of NumPy's scalars.
#[inline(always)]
pub fn scalar(py: Python<'_>, tensor: Tensor) -> PyResult<Bound<'_, PyAny>> {
    let type_number = type_number(tensor.dtype()).expect("a trace has only NumPy's types");
    // SAFETY: the tensor holds one element of that type, which NumPy copies. The descriptor is ours to release.
    unsafe {
        let descriptor = PY_ARRAY_API.PyArray_DescrFromType(py, type_number);
        let scalar = PY_ARRAY_API.PyArray_Scalar(py, tensor.as_ptr().cast(), descriptor, null_mut());
        ffi::Py_DECREF(descriptor.cast());
        Bound::from_owned_ptr_or_err(py, scalar)
    }
}

#[inline]
fn type_number(dtype: DType) -> Option<c_int> {
    TYPE_NUMBERS.iter().find(|row| row.0 == dtype.storage()).map(|row| row.1 as c_int)
}

#[inline]
pub fn number(py: Python<'_>, dtype: DType, number: Number) -> PyResult<Bound<'_, PyAny>> {
    match number {
        Number::Integer(value) if dtype == DType::I1 => (value != 0).into_bound_py_any(py),
        Number::Integer(value) => value.into_bound_py_any(py),
        Number::Float(value) => value.into_bound_py_any(py),
        Number::Complex(real, imaginary) => Ok(PyComplex::from_doubles(py, real, imaginary).into_any()),
    }
}

/// `PyArrayObject_fields` with the last two members, which the `numpy` crate leaves out.
#[repr(C)]
struct ArrayWithHandler {
    head: PyArrayObject,
    buffer_info: *mut c_void,
    handler: *mut ffi::PyObject,
}

/// `PyDataMem_Handler`, version 1.
#[repr(C)]
struct Handler {
    name: [u8; 127],
    version: u8,
    context: usize,
    malloc: unsafe extern "C" fn(usize, usize) -> *mut c_void,
    calloc: unsafe extern "C" fn(usize, usize, usize) -> *mut c_void,
    realloc: unsafe extern "C" fn(usize, *mut c_void, usize) -> *mut c_void,
    free: unsafe extern "C" fn(usize, *mut c_void, usize),
}

static HANDLER_CAPSULE: PyOnceLock<Py<PyCapsule>> = PyOnceLock::new();

/// The pool's blocks are the C allocator's, so only `free` differs from C's.
fn handler_capsule(py: Python<'_>) -> PyResult<Py<PyCapsule>> {
    unsafe extern "C" fn malloc(_: usize, bytes: usize) -> *mut c_void {
        // SAFETY: C's function, on the arguments that NumPy has for it. So are the next two.
        unsafe { libc::malloc(bytes) }
    }
    unsafe extern "C" fn calloc(_: usize, count: usize, bytes: usize) -> *mut c_void {
        // SAFETY: as above.
        unsafe { libc::calloc(count, bytes) }
    }
    unsafe extern "C" fn realloc(_: usize, block: *mut c_void, bytes: usize) -> *mut c_void {
        // SAFETY: as above.
        unsafe { libc::realloc(block, bytes) }
    }
    unsafe extern "C" fn free(_: usize, block: *mut c_void, _: usize) {
        // SAFETY: the block is from the pool or the functions above, and its array is going.
        unsafe { pool::release(block.cast()) }
    }
    let mut name = [0; _];
    name[..4].copy_from_slice(b"mgcc");
    let handler =
        Box::leak(Box::new(Handler { name, version: 1, context: 0, malloc, calloc, realloc, free }));
    // SAFETY: the handler is never freed.
    unsafe { PyCapsule::new_with_pointer(py, NonNull::from(handler).cast(), c"mem_handler") }
        .map(Bound::unbind)
}

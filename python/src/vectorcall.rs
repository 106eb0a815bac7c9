//! CPython's vectorcall protocol for a class, which pyo3 does not offer: no tuple is built for a call.
#![allow(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null_mut;

use pyo3::exceptions::PySystemError;
use pyo3::prelude::*;
use pyo3::pyclass::boolean_struct::True;
use pyo3::types::{PyDict, PyTuple};
use pyo3::{PyClass, ffi, intern};

/// A class whose instances are called with their arguments in place.
pub trait Vectorcall: PyClass<Frozen = True> + Sync {
    fn slot(&self) -> &Slot;

    /// `arguments` ends with the values of `keywords`. With `None`, the call goes to the method `_fall_back`.
    ///
    /// pyo3 does not know that this runs with the GIL, so a `Py` that is dropped here is only released later.
    fn try_call<'py>(
        &self,
        py: Python<'py>,
        arguments: &[Bound<'py, PyAny>],
        keywords: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Option<Bound<'py, PyAny>>>;
}

/// Where CPython looks in an instance for the function to call.
#[repr(transparent)]
pub struct Slot(ffi::vectorcallfunc);

impl Slot {
    pub fn of<T: Vectorcall>() -> Self {
        Self(enter::<T>)
    }
}

/// The body of `__call__`. It turns the protocol on for the object's class, so later calls do not come here.
pub fn call<'py, T: Vectorcall>(
    object: &Bound<'py, T>,
    arguments: &Bound<'py, PyTuple>,
    keywords: Option<&Bound<'py, PyDict>>,
) -> PyResult<Bound<'py, PyAny>> {
    let offset = std::ptr::from_ref(object.get().slot()).addr() - object.as_ptr().addr();
    // SAFETY: every instance of the class has a slot at this offset.
    unsafe {
        let class = object.as_any().get_type_ptr();
        (*class).tp_vectorcall_offset = offset as isize;
        (*class).tp_flags |= ffi::Py_TPFLAGS_HAVE_VECTORCALL;
        let keywords = keywords.map_or(null_mut(), Bound::as_ptr);
        let result = ffi::PyVectorcall_Call(object.as_ptr(), arguments.as_ptr(), keywords);
        Bound::from_owned_ptr_or_err(object.py(), result)
    }
}

unsafe extern "C" fn enter<T: Vectorcall>(
    object: *mut ffi::PyObject,
    first: *const *mut ffi::PyObject,
    flagged_count: usize,
    names: *mut ffi::PyObject,
) -> *mut ffi::PyObject {
    // SAFETY: CPython calls with the GIL, on an instance of `T`, and keeps the arguments and the tuple of
    // names alive. A `Bound` is laid out as a pointer that is not null.
    let (py, this, arguments, keywords) = unsafe {
        let py = Python::assume_attached();
        let keywords = Borrowed::from_ptr_or_opt(py, names);
        let count = ffi::PyVectorcall_NARGS(flagged_count) + keywords.map_or(0, |_| ffi::Py_SIZE(names));
        let arguments =
            if count == 0 { &[] } else { std::slice::from_raw_parts(first.cast(), count as usize) };
        (py, Borrowed::from_ptr(py, object).cast_unchecked::<T>(), arguments, keywords)
    };
    let attempt = || this.get().try_call(py, arguments, keywords.as_deref());
    let outcome = catch_unwind(AssertUnwindSafe(attempt))
        .unwrap_or_else(|_| Err(PySystemError::new_err("mgcc panicked, which is a bug in it")));
    let error = match outcome {
        Ok(Some(result)) => return result.into_ptr(),
        Ok(None) => match this.as_any().getattr(intern!(py, "_fall_back")) {
            Ok(method) => {
                // SAFETY: these are the arguments that CPython gave.
                return unsafe { ffi::PyObject_Vectorcall(method.as_ptr(), first, flagged_count, names) };
            }
            Err(error) => error,
        },
        Err(error) => error,
    };
    Python::attach(|py| error.restore(py));
    null_mut()
}

//! Calls a compiled function, and lets other threads run meanwhile.
#![allow(unsafe_code)]

use std::cell::Cell;

use mgcc::Function;
use mgcc::runtime::{Argument, Value, View};
use pyo3::ffi;
use pyo3::prelude::*;
use smallvec::SmallVec;

/// Calls with more arguments or results than these keep them on the heap.
pub type Arguments<'a> = SmallVec<Argument<'a>, 8>;
type Objects<'py> = SmallVec<Bound<'py, PyAny>, 4>;

/// The objects that have been made of a call's results, and the first failure to make one.
#[derive(Default)]
pub struct Results<'py>(Objects<'py>, Option<Box<PyErr>>);

impl<'py> Results<'py> {
    /// Adds what `make` gives for the number of objects so far.
    #[inline(always)]
    pub fn add(&mut self, make: impl FnOnce(usize) -> PyResult<Bound<'py, PyAny>>) {
        if self.1.is_none() {
            self.1 = make(self.0.len()).map(|object| self.0.push(object)).err().map(Box::new);
        }
    }

    #[inline(always)]
    pub fn objects(&mut self) -> PyResult<&mut Objects<'py>> {
        self.1.take().map_or(Ok(&mut self.0), |error| Err(*error))
    }
}

/// A `brief` call keeps the GIL unless it has to compile: taking it back may cost more than the call.
/// `receive` always has it.
#[inline]
pub fn call(
    py: Python<'_>,
    function: &Function,
    arguments: &[Argument<'_>],
    outputs: &[Option<View<'_>>],
    brief: bool,
    mut receive: impl FnMut(Value),
) -> mgcc::Result<()> {
    let detached = Cell::new(None);
    let has_outputs = !outputs.is_empty();
    let select = |layouts| match function.compiled(layouts, has_outputs) {
        Some(entry) if brief => Ok(entry),
        _ => {
            detached.set(Some(Detached::new(py)));
            function.entry(layouts, has_outputs)
        }
    };
    let receive = |value| {
        drop(detached.take());
        receive(value)
    };
    // SAFETY: the entry is this function's, for these layouts, and `function` keeps it loaded.
    unsafe { mgcc::runtime::call(function.signature(), arguments, outputs, select, receive) }
}

/// While this lives, the thread does not hold the GIL. Unlike `Python::detach`, it can begin inside a call.
struct Detached(*mut ffi::PyThreadState);

impl Detached {
    #[inline]
    fn new(_: Python<'_>) -> Self {
        // SAFETY: the thread holds the GIL, and `call` runs no Python code until it has it again.
        Self(unsafe { ffi::PyEval_SaveThread() })
    }
}

impl Drop for Detached {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the state is the one that this thread saved.
        unsafe { ffi::PyEval_RestoreThread(self.0) }
    }
}

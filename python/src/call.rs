//! Calls a compiled function, and lets other threads run meanwhile.
#![allow(unsafe_code)]

use mgcc::Function;
use mgcc::runtime::{Argument, Value, View};
use pyo3::ffi;
use pyo3::prelude::*;
use smallvec::SmallVec;

/// Calls with more arguments or results than these keep them on the heap.
pub type Arguments<'a> = SmallVec<[Argument<'a>; 8]>;
pub type Results = SmallVec<[Value; 2]>;

/// A `brief` call keeps the GIL unless it has to compile: taking it back may cost more than the call.
#[inline]
pub fn call(
    py: Python<'_>,
    function: &Function,
    arguments: &[Argument<'_>],
    outputs: &[Option<View<'_>>],
    brief: bool,
    results: &mut Results,
) -> mgcc::Result<()> {
    let mut detached = None;
    let has_outputs = !outputs.is_empty();
    let select = |layouts| match function.compiled(layouts, has_outputs) {
        Some(entry) if brief => Ok(entry),
        _ => {
            detached = Some(Detached::new(py));
            function.entry(layouts, has_outputs)
        }
    };
    // SAFETY: the entry is this function's, for these layouts, and `function` keeps it loaded.
    unsafe {
        mgcc::runtime::call(function.signature(), arguments, outputs, select, |value| results.push(value))
    }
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

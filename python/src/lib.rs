//! `mgcc._native`: the compiler's API for the Python package, and the whole path of a call.
//!
//! A call with plain arrays and numbers never runs Python code. Any other goes to a method of the
//! Python subclass, which converts the arguments or traces the function, and comes back.

mod arrays;
mod call;
mod dispatcher;
mod errors;
mod function;
mod guard;
mod pattern;
mod program;
mod results;
mod shortcut;
mod trace;
mod vectorcall;

use pyo3::prelude::*;

// Calls read arrays, lists and dictionaries without locking them.
#[pymodule(gil_used = true)]
mod _native {
    use std::ffi::OsString;
    use std::num::NonZeroUsize;

    use mgcc::runtime::{limits, threads};
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        dispatcher::Dispatcher, errors::CompileError, function::Compiled, guard::guard_holds,
        program::Program, trace::Trace,
    };

    #[pymodule_export]
    const MAX_RANK: usize = limits::MAX_RANK;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `mgcc` command, and returns its exit status.
    #[pyfunction]
    fn command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| mgcc::cli::main(arguments))
    }

    /// The most threads that a call uses, the caller included.
    #[pyfunction]
    fn get_threads() -> usize {
        threads::count()
    }

    /// Caps the threads of later calls, below `MGCC_THREADS` or the cores. `None` lifts the cap.
    #[pyfunction]
    fn set_threads(count: Option<i64>) -> PyResult<()> {
        let cap = |count: i64| {
            let cap = usize::try_from(count).ok().and_then(NonZeroUsize::new);
            cap.ok_or_else(|| {
                pyo3::exceptions::PyValueError::new_err(format!(
                    "a call needs at least 1 thread, not {count}"
                ))
            })
        };
        threads::set_cap(count.map(cap).transpose()?);
        Ok(())
    }
}

//! The library's errors as Python's exceptions.

use mgcc::runtime::ErrorKind;
use pyo3::exceptions::{PyException, PyMemoryError, PyOSError, PyTypeError, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(mgcc, CompileError, PyException, "A fault in a program. Its text is the diagnostic.");

pub fn exception(error: impl Into<mgcc::Error>) -> PyErr {
    match error.into() {
        mgcc::Error::Compile(error) => CompileError::new_err(error.to_string().trim_end().to_owned()),
        mgcc::Error::Call(error) => match error.kind {
            ErrorKind::Type => PyTypeError::new_err(error.to_string()),
            ErrorKind::Memory => PyMemoryError::new_err(error.to_string()),
            ErrorKind::File => PyOSError::new_err(error.to_string()),
            ErrorKind::Argument | ErrorKind::Check | ErrorKind::Usage => {
                PyValueError::new_err(error.to_string())
            }
        },
    }
}

//! A checked program, and what can be made of it.
#![allow(unsafe_code)]

use std::path::PathBuf;

use mgcc::source::Source;
use mgcc::{Imports, Options, Target};
use pyo3::prelude::*;

use crate::errors::exception;

#[pyclass(frozen, module = "mgcc._native")]
pub struct Program {
    pub module: mgcc::Module,
    libraries: Vec<PathBuf>,
}

#[pymethods]
impl Program {
    #[new]
    fn new(
        py: Python<'_>,
        name: &str,
        code: &[u8],
        passes: String,
        libraries: Vec<PathBuf>,
    ) -> PyResult<Self> {
        let load = || -> mgcc::Result<_> {
            let program =
                mgcc::Program::new(Source::new(name, code)?, &Options { passes, ..Options::default() })?;
            let imports = libraries.iter().fold(Imports::default(), |imports, path| imports.library(path));
            // SAFETY: as with `ctypes`, a program's pointers and external calls are its author's to vouch for.
            unsafe { program.load_trusted(&imports) }
        };
        Ok(Self { module: py.detach(load).map_err(exception)?, libraries })
    }

    #[getter]
    fn names(&self) -> Vec<String> {
        self.module.program().signatures().iter().map(|signature| signature.name.clone()).collect()
    }

    fn export(&self, py: Python<'_>, path: PathBuf, target: Option<&str>, cpu: Option<&str>) -> PyResult<()> {
        let export = || self.module.program().export(&path, &Target::new(target, cpu)?, &self.libraries);
        py.detach(export).map_err(exception)
    }
}

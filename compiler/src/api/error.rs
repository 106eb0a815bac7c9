//! The one error of the library's face.

use std::fmt;
use std::sync::Arc;

use crate::diagnostic::{self, Diagnostic, Kind, Place};
use crate::source::Source;

/// A result whose error is an [`Error`] by default.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a program did not compile, or a call did not succeed.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// A fault in the program, or in a file or tool that compiling it needs.
    #[error(transparent)]
    Compile(#[from] CompileError),
    /// A wrong argument, or a check that failed while the program ran.
    #[error(transparent)]
    Call(#[from] mgcc_runtime::Error),
}

/// The faults that were found in a program. It displays each with its source line.
#[derive(Clone, thiserror::Error)]
#[error("{}", .faults.render(.text.as_deref(), false).trim_end())]
pub struct CompileError {
    faults: diagnostic::Error,
    text: Option<Arc<Source>>,
}

impl Error {
    pub(crate) fn in_source(faults: diagnostic::Error, source: &Arc<Source>) -> Self {
        CompileError { faults, text: Some(Arc::clone(source)) }.into()
    }

    /// The error as the command shows it, ending with a line break. `colour` adds a terminal's escape codes.
    ///
    /// A check that failed in a call is shown with its line, if `source` is the program's.
    pub fn render(&self, source: Option<&Source>, colour: bool) -> String {
        match self {
            Self::Compile(error) => error.faults.render(error.text.as_deref(), colour),
            Self::Call(error) => {
                let place = error.location.clone().map(|mgcc_runtime::Location { file, line, column }| {
                    Place { file, line, column, end: (line, column) }
                });
                Diagnostic { place, ..Diagnostic::new(Kind::Invalid, &error.message) }.render(source, colour)
            }
        }
    }
}

impl CompileError {
    /// Each fault, with its kind and place. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.faults.0
    }
}

/// As it displays, since that is what helps whoever unwraps one.
impl fmt::Debug for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<diagnostic::Error> for Error {
    fn from(faults: diagnostic::Error) -> Self {
        CompileError { faults, text: None }.into()
    }
}

impl From<Diagnostic> for Error {
    fn from(fault: Diagnostic) -> Self {
        diagnostic::Error::from(fault).into()
    }
}

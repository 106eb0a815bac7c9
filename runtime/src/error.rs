//! The error that a call, or the reading of a value, returns.

use std::fmt;
use std::io::{self, Write};

/// A fault in a call or its inputs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// What sort of fault it is.
    pub kind: ErrorKind,
    /// The cause, as a sentence without the location.
    pub message: String,
    /// The op whose check failed, if the fault has a place in the program.
    pub location: Option<Location>,
}

/// The sorts of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The wrong number of arguments, or one of the wrong element type.
    Type,
    /// An argument with the wrong rank, sizes, strides or value.
    Argument,
    /// A check failed while the program ran, or an output is not the expected one.
    Check,
    /// A buffer could not be allocated.
    Memory,
    /// A file could not be read or written.
    File,
    /// A command line that asks for something impossible.
    Usage,
}

/// A place in a program's source. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The name of the source file.
    pub file: String,
    /// The line.
    pub line: usize,
    /// The column, in bytes.
    pub column: usize,
}

/// A result whose error is an [`Error`] by default.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error with no location.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), location: None }
    }

    /// The same error, saying first what it is about.
    #[cold]
    pub fn about(self, subject: impl fmt::Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }

    /// The status with which a command that met this error exits.
    pub fn exit_status(&self) -> u8 {
        if self.kind == ErrorKind::Usage { 2 } else { 1 }
    }

    /// Writes the error to standard error, and gives the exit status.
    pub(crate) fn report(&self) -> u8 {
        let place = self.location.as_ref().map(|location| format!("\n  at {location}")).unwrap_or_default();
        _ = writeln!(io::stderr(), "error: {}{place}", self.message);
        self.exit_status()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        f.write_str(&self.message)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl std::error::Error for Error {}

/// `1 value` or `2 values`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

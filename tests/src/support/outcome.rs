//! What a finished command did, and assertions about it.

use std::ffi::OsStr;
use std::fmt;
use std::process::{Command, ExitStatus};

use itertools::Itertools;

/// A finished command. A failed assertion shows the command and its output.
pub struct Outcome {
    command: String,
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let words = [command.get_program()].into_iter().chain(command.get_args());
        let line = words.map(OsStr::display).join(" ");
        let output = command.output().unwrap_or_else(|error| panic!("cannot start `{line}`: {error}"));
        Self {
            command: line,
            status: output.status,
            stdout: String::from_utf8_lossy_owned(output.stdout),
            stderr: String::from_utf8_lossy_owned(output.stderr),
        }
    }

    #[track_caller]
    pub fn succeeds(&self) -> &Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        assert!(self.status.code() == Some(status), "expected exit status {status}\n{self}");
        self
    }

    /// Succeeds with exactly this output, apart from white space at its end.
    #[track_caller]
    pub fn prints(&self, expected: &str) -> &Self {
        self.succeeds();
        assert!(self.stdout.trim_end() == expected.trim_end(), "expected the output\n{expected}\n{self}");
        self
    }

    /// Exits with status 1, and says each of these, in order, on standard error.
    #[track_caller]
    pub fn fails(&self, phrases: &[&str]) -> &Self {
        self.exits(1).complains(phrases)
    }

    /// Says each of these, in order, on standard error.
    #[track_caller]
    pub fn complains(&self, phrases: &[&str]) -> &Self {
        let mut rest = self.stderr.as_str();
        for phrase in phrases {
            let Some((_, after)) = rest.split_once(phrase) else {
                panic!("expected `{phrase}` next on standard error\n{self}");
            };
            rest = after;
        }
        self
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Tensors can be megabytes long, so the texts are cut.
        let Self { command, status, stdout, stderr } = self;
        write!(out, "$ {command:.2000}\n{status}\n--- stdout\n{stdout:.8000}\n--- stderr\n{stderr:.8000}")
    }
}

//! A program's text and name, whichever way an editor saved it.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use mgcc_runtime::limits::MAX_SOURCE_BYTES;

use crate::diagnostic::{Diagnostic, Kind, Place, Result};

/// A program's text, with no byte order mark and with `\n` for every line ending.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    lines: Lines,
}

/// The two languages that programs are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Mlir,
    Mg,
}

impl Source {
    /// `name` appears in diagnostics, and its extension, if it has one, says which language this is.
    pub fn new(name: impl Into<String>, bytes: impl AsRef<[u8]>) -> Result<Self> {
        let (name, bytes) = (name.into(), bytes.as_ref());
        let refuse = |kind, why: &str| Err(Diagnostic::new(kind, format!("`{name}` {why}")).into());
        if bytes.len() > MAX_SOURCE_BYTES {
            return refuse(Kind::Limit, &format!("is past the size limit of {} MiB", MAX_SOURCE_BYTES >> 20));
        }
        if bytes.starts_with(b"ML\xEFR") {
            return refuse(Kind::Syntax, "is MLIR bytecode; `mlir-opt` prints it as text");
        }
        let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n");
        if text.contains('\0') {
            return refuse(Kind::Syntax, "is not a program in UTF-8 text: it holds a NUL byte");
        }
        Ok(Self { lines: Lines::new(&text), name, text })
    }

    /// Reads a file, or standard input for `-`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        let mut read = |input: &mut dyn Read| input.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes);
        let (name, outcome) = if path == Path::new("-") {
            ("<stdin>".into(), read(&mut io::stdin()))
        } else {
            (path.to_string_lossy(), File::open(path).and_then(|mut file| read(&mut file)))
        };
        outcome.map_err(|error| Diagnostic::new(Kind::System, format!("cannot read `{name}`: {error}")))?;
        Self::new(name, bytes)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// What the name's extension says, or else the first word outside `#` comments.
    pub fn language(&self) -> Language {
        let named =
            |ending| Path::new(&self.name).extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
        let line = self.text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
        let word = line.and_then(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_').next());
        if named("mg") || (!named("mlir") && matches!(word, Some("def" | "let" | "print"))) {
            Language::Mg
        } else {
            Language::Mlir
        }
    }

    /// The text of a line, counted from 1.
    pub fn line(&self, line: usize) -> Option<&str> {
        Some(&self.text[self.lines.range(line)?])
    }

    /// The place of a range of bytes.
    pub fn place(&self, range: Range<usize>) -> Place {
        let (line, column) = self.lines.position(range.start);
        Place { file: self.name.clone(), line, column, end: self.lines.position(range.end) }
    }
}

/// Converts between a text's byte offsets and its lines and columns, which count from 1.
#[derive(Clone, Debug)]
pub(crate) struct Lines {
    /// Where each line starts, and where one more would.
    starts: Vec<usize>,
}

impl Lines {
    pub fn new(text: &str) -> Self {
        Self { starts: codespan_reporting::files::line_starts(text).chain([text.len() + 1]).collect() }
    }

    pub fn position(&self, offset: usize) -> (usize, usize) {
        let line = self.starts.partition_point(|&start| start <= offset);
        (line, offset - self.starts[line - 1] + 1)
    }

    /// The bytes of a line, without its ending.
    pub fn range(&self, line: usize) -> Option<Range<usize>> {
        Some(*self.starts.get(line.checked_sub(1)?)?..self.starts.get(line)? - 1)
    }
}

//! Shows diagnostics with their source lines, through codespan-reporting.

use std::ops::Range;

use codespan_reporting::diagnostic::{Diagnostic as Report, Label};
use codespan_reporting::files::{self, Files};
use codespan_reporting::term::{self, termcolor::Buffer};
use mgcc_dialect::syntax::Tokens;
use mgcc_runtime::limits::MAX_ERRORS;

use super::{Diagnostic, Error, Place};
use crate::source::Source;

/// Lines can be megabytes long. This many bytes are shown on each side of where a fault starts.
const CONTEXT_BYTES: usize = 160;

/// MLIR quotes whole literals in some messages.
const MESSAGE_BYTES: usize = 4000;

impl Error {
    /// Each fault, with its line of `source` underlined. `colour` adds a terminal's escape codes.
    pub fn render(&self, source: Option<&Source>, colour: bool) -> String {
        let limit =
            (self.0.len() >= MAX_ERRORS).then(|| format!("note: mgcc stops at {MAX_ERRORS} errors\n"));
        itertools::join(self.0.iter().map(|diagnostic| diagnostic.render(source, colour)).chain(limit), "\n")
    }
}

impl Diagnostic {
    /// As [`Error::render`], for one fault. It ends with a line break.
    pub fn render(&self, source: Option<&Source>, colour: bool) -> String {
        let mut report = Report::error().with_message(shortened(&self.message));
        let excerpt = self.place.as_ref().zip(source).and_then(|(place, source)| Excerpt::new(place, source));
        match (&excerpt, &self.place) {
            (Some(excerpt), _) => report.labels.push(Label::primary((), excerpt.underlined.clone())),
            (None, Some(place)) => report.notes.push(format!("at {place}")),
            (None, None) => {}
        }
        report.notes.extend(self.all_notes().map(|note| shortened(&note)));

        let mut buffer = if colour { Buffer::ansi() } else { Buffer::no_color() };
        let excerpt = excerpt.unwrap_or_default();
        match term::emit_to_write_style(&mut buffer, &term::Config::default(), &excerpt, &report) {
            Ok(()) => format!("{}\n", String::from_utf8_lossy(buffer.as_slice()).trim_end()),
            Err(_) => format!("error: {self}\n"),
        }
    }
}

fn shortened(text: &str) -> String {
    let end = text.floor_char_boundary(MESSAGE_BYTES);
    format!("{}{}", &text[..end], ellipsis(end < text.len()))
}

fn ellipsis(cut: bool) -> &'static str {
    if cut { "..." } else { "" }
}

/// The part of one line that is shown for a fault.
#[derive(Default)]
struct Excerpt<'a> {
    file: &'a str,
    line: usize,
    /// Counted in characters, as editors do.
    column: usize,
    text: String,
    underlined: Range<usize>,
}

impl<'a> Excerpt<'a> {
    fn new(place: &'a Place, source: &Source) -> Option<Self> {
        let line = source.line(place.line).filter(|_| place.file == source.name())?;
        let offset = |column: usize| line.floor_char_boundary(column.saturating_sub(1));
        let start = offset(place.column);
        let end = match place.end {
            (end_line, _) if end_line > place.line => line.len(),
            (_, column) if column > place.column => offset(column),
            _ => start + Tokens::new(&line[start..]).peek().range().end,
        };
        let from = line.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES));
        let to = line.floor_char_boundary(start + CONTEXT_BYTES);
        let (before, after) = (ellipsis(from > 0), ellipsis(to < line.len()));
        let shown = line[from..to].replace(|c: char| c.is_ascii_control() && c != '\t', "?");
        Some(Self {
            file: &place.file,
            line: place.line,
            column: line[..start].chars().count() + 1,
            text: format!("{before}{shown}{after}"),
            underlined: before.len() + start - from..before.len() + end.min(to) - from,
        })
    }
}

impl<'a> Files<'a> for Excerpt<'_> {
    type FileId = ();
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, (): ()) -> Result<&'a str, files::Error> {
        Ok(self.file)
    }

    fn source(&'a self, (): ()) -> Result<&'a str, files::Error> {
        Ok(&self.text)
    }

    fn line_index(&'a self, (): (), _: usize) -> Result<usize, files::Error> {
        Ok(0)
    }

    fn line_number(&'a self, (): (), _: usize) -> Result<usize, files::Error> {
        Ok(self.line)
    }

    fn column_number(&'a self, (): (), _: usize, _: usize) -> Result<usize, files::Error> {
        Ok(self.column)
    }

    fn line_range(&'a self, (): (), _: usize) -> Result<Range<usize>, files::Error> {
        Ok(0..self.text.len())
    }
}

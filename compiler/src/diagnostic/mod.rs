//! Faults in a user's program, as values with a kind and a place.

mod render;

use std::fmt;

use melior::Context;
use melior::ir::Location;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Everything that was found wrong: never empty.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", itertools::join(.0, "\n"))]
pub struct Error(pub Vec<Diagnostic>);

/// One fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub kind: Kind,
    pub message: String,
    pub place: Option<Place>,
    pub notes: Vec<String>,
    /// Notes about other places, such as "previously defined here".
    pub related: Vec<(String, Place)>,
}

/// What went wrong, broadly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The text cannot be read as a program.
    Syntax,
    /// The program breaks a rule of its language or dialects.
    Invalid,
    /// The program is past a stated limit.
    Limit,
    /// An op cannot be lowered.
    Lowering,
    /// A file, a target or the linker is at fault.
    System,
}

/// A stretch of a source file. Lines and columns count from 1, columns in bytes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub file: String,
    pub line: usize,
    pub column: usize,
    /// The line and column just past the end; the same as the start where only that is known.
    pub end: (usize, usize),
}

impl Diagnostic {
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), place: None, notes: Vec::new(), related: Vec::new() }
    }

    pub fn at(self, location: Location) -> Self {
        Self { place: Place::of(location), ..self }
    }

    pub fn at_place(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    /// Adds a note that suggests `name`, if there is one; see [`nearest`].
    pub fn suggest(self, name: Option<&str>) -> Self {
        match name {
            Some(name) => self.note(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub(crate) fn places(&mut self) -> impl Iterator<Item = &mut Place> {
        self.place.iter_mut().chain(self.related.iter_mut().map(|(_, place)| place))
    }

    fn all_notes(&self) -> impl Iterator<Item = String> {
        self.related.iter().map(|(note, place)| format!("{note}: {place}")).chain(self.notes.iter().cloned())
    }
}

/// The candidate that `name` is most likely a slip for, if any is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing takes quadratic time, and nobody mistypes a name of this length.
    const LONGEST: usize = 100;
    let allowed = name.len().div_ceil(3);
    let lowered = name.to_lowercase();
    let candidates = candidates.into_iter().filter(|other| other.len().abs_diff(name.len()) <= allowed);
    let scored = candidates
        .take_while(|_| name.len() <= LONGEST)
        .map(|other| (strsim::osa_distance(&lowered, &other.to_lowercase()), other));
    scored.filter(|&(distance, _)| distance <= allowed && distance < name.len()).min().map(|(_, other)| other)
}

impl Place {
    pub fn location<'c>(&self, context: &'c Context) -> Location<'c> {
        Location::file_line_col_range(context, &self.file, self.line, self.column, self.end.0, self.end.1)
    }

    /// The first place in a file that `location` names.
    pub fn of(location: Location) -> Option<Self> {
        if location.is_file_line_col_range() {
            Some(Self {
                file: location.file_line_col_range_filename().as_string_ref().as_str().ok()?.to_owned(),
                line: location.file_line_col_range_start_line(),
                column: location.file_line_col_range_start_column(),
                end: (location.file_line_col_range_end_line(), location.file_line_col_range_end_column()),
            })
        } else if location.is_call_site() {
            Self::of(location.call_site_callee()).or_else(|| Self::of(location.call_site_caller()))
        } else if location.is_name() {
            Self::of(location.name_child_location())
        } else if location.is_fused() {
            (0..location.fused_num_locations()).find_map(|index| Self::of(location.fused_location(index)))
        } else {
            None
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        write!(f, "{}", self.message)?;
        self.all_notes().try_for_each(|note| write!(f, "\n  {note}"))
    }
}

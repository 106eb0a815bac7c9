//! Prints the compiler's remarks for `--explain`, each above the source lines that it is about.

use std::io::{self, Write};

use crate::Source;
use crate::job::Remark;

/// A kernel can come from thousands of lines, each of them megabytes long.
const MOST_LINES: usize = 12;
const MOST_CHARACTERS: usize = 100;

pub fn write(out: &mut dyn Write, remarks: &[Remark], source: &Source) -> io::Result<()> {
    if remarks.is_empty() {
        writeln!(out, "{}: the program has no loops", source.name())?;
    }
    for Remark { places, text } in remarks {
        match places.first() {
            Some(first) => writeln!(out, "{}:{}: {text}", first.file, first.line)?,
            None => writeln!(out, "{text}")?,
        }
        let lines: Vec<_> = places.iter().filter(|place| place.file == source.name()).collect();
        for place in lines.iter().take(MOST_LINES) {
            let line = source.line(place.line).unwrap_or_default().trim();
            let cut = if line.chars().nth(MOST_CHARACTERS).is_some() { "..." } else { "" };
            writeln!(out, "{:6} | {line:.MOST_CHARACTERS$}{cut}", place.line)?;
        }
        if let [rest @ .., last] = lines.get(MOST_LINES..).unwrap_or_default() {
            writeln!(out, "       | and {} more, up to line {}", rest.len() + 1, last.line)?;
        }
    }
    Ok(())
}

//! What a file test expects of one command.

use itertools::Itertools;

use crate::support::{Outcome, Scratch};

#[derive(Default)]
pub struct Expectation {
    output: Vec<String>,
    tolerance: Option<f64>,
    errors: Vec<String>,
    status: Option<i32>,
    /// Lines for LLVM's `FileCheck`.
    patterns: String,
}

impl Expectation {
    pub fn add(&mut self, name: &str, text: &str) -> Result<(), &'static str> {
        match name {
            "OUT" => self.output.push(text.into()),
            "NEAR" => self.tolerance = Some(text.parse().map_err(|_| "takes a number")?),
            "ERR" => self.errors.push(text.trim().into()),
            "EXIT" => self.status = Some(text.parse().map_err(|_| "takes an integer")?),
            _ if name.starts_with("CHECK") => self.patterns += &format!("{name}: {text}\n"),
            _ => return Err("is not a directive"),
        }
        Ok(())
    }

    pub fn check(&self, outcome: &Outcome, scratch: &Scratch) {
        outcome.exits(self.status.unwrap_or(i32::from(!self.errors.is_empty())));
        outcome.complains(&self.errors.iter().map(String::as_str).collect_vec());
        if !self.output.is_empty() {
            let expected = self.output.join("\n");
            assert!(self.accepts(&expected, &outcome.stdout), "expected the output\n{expected}\n{outcome}");
        }
        if !self.patterns.is_empty() {
            scratch.write("expected.patterns", &self.patterns);
            scratch.write("actual.output", &outcome.stdout);
            scratch.shell("FileCheck expected.patterns --input-file actual.output").succeeds();
        }
    }

    fn accepts(&self, expected: &str, actual: &str) -> bool {
        let Some(tolerance) = self.tolerance else {
            return expected.trim_end().lines().eq(actual.trim_end().lines().map(str::trim_end));
        };
        let is_near =
            |(expected, actual): (&str, &str)| match (expected.parse::<f64>(), actual.parse::<f64>()) {
                (Ok(expected), Ok(actual)) if expected.is_finite() => {
                    (actual - expected).abs() <= tolerance * expected.abs()
                }
                _ => expected == actual,
            };
        words(expected).zip_longest(words(actual)).all(|pair| pair.both().is_some_and(is_near))
    }
}

/// The numbers, brackets and other words of printed tensors.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|letter: char| letter == ',' || letter.is_whitespace());
    pieces
        .flat_map(|piece| {
            let inner = piece.trim_matches(['[', ']']);
            let (open, close) = piece.split_once(inner).unwrap_or_default();
            [open, inner, close]
        })
        .filter(|word| !word.is_empty())
}

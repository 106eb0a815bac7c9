//! Reads the directives in a program's comments.

use std::fs;
use std::path::Path;

use super::expectation::Expectation;

#[derive(Default)]
pub struct Script {
    pub steps: Vec<Step>,
    /// Compiler flags for every call.
    pub flags: String,
    /// Whether the program is outside the promise of the same bits everywhere.
    pub varies: bool,
}

pub struct Step {
    pub line: usize,
    pub action: Action,
    pub expectation: Expectation,
}

pub enum Action {
    /// A line of bash, run once.
    Run(String),
    /// The program's arguments, in bash's syntax, for a run on every machine.
    Call(String),
}

impl Script {
    pub fn read(path: &Path) -> Self {
        let bytes = fs::read(path).unwrap();
        let mut script = Self::default();
        for (index, line) in String::from_utf8_lossy(&bytes).lines().enumerate() {
            if let Some((name, text)) = directive(line) {
                let added = script.add(name, text, index + 1, path);
                added.unwrap_or_else(|why| panic!("{}:{}: `{name}:` {why}", path.display(), index + 1));
            }
        }
        assert!(!script.steps.is_empty(), "{} has no `CALL:` or `RUN:` line", path.display());
        script
    }

    fn add(&mut self, name: &str, text: &str, line: usize, path: &Path) -> Result<(), &'static str> {
        let quoted = |path: &Path| format!("'{}'", path.display());
        let with_paths = text.replace("%s", &quoted(path)).replace("%S", &quoted(path.parent().unwrap()));
        let step = |action| Step { line, action, expectation: Expectation::default() };
        match name {
            "RUN" => self.steps.push(step(Action::Run(with_paths))),
            "CALL" => self.steps.push(step(Action::Call(with_paths))),
            "FLAGS" => self.flags = with_paths,
            "VARIES" => self.varies = true,
            _ => self
                .steps
                .last_mut()
                .ok_or("comes before any `CALL:` or `RUN:`")?
                .expectation
                .add(name, text)?,
        }
        Ok(())
    }
}

/// Splits a comment line of the form `NAME: text`.
fn directive(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches(['\u{feff}', ' ', '\t']);
    let comment = line.strip_prefix("//").or_else(|| line.strip_prefix('#'))?;
    let (name, text) = comment.trim_start().split_once(':')?;
    let is_name = name.starts_with(|letter: char| letter.is_ascii_uppercase())
        && name.bytes().all(|letter| matches!(letter, b'A'..=b'Z' | b'0'..=b'9' | b'-'));
    is_name.then(|| (name, text.strip_prefix(' ').unwrap_or(text).trim_end()))
}

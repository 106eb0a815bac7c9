//! The Rust API: calls, compilation, and what a host's memory and threads can count on.

mod calls;
mod checks;
#[path = "../../../examples/rust/embed.rs"]
mod embed;
mod files;
mod memory;
mod process;
mod programs;
mod values;

use std::fmt::Debug;

use mgcc::{Function, Options, Program, Source};

const ADD: &str = "def add(a: tensor[?x?], b: tensor[?x?]) = a + b";

/// The first function of a program.
#[track_caller]
fn function(text: &str) -> Function {
    mgcc::compile(text).unwrap().functions().next().unwrap()
}

#[track_caller]
fn program(text: &str) -> Program {
    Program::new(Source::new("<text>", text).unwrap(), &Options::default()).unwrap()
}

/// Requires an error whose message has all of these phrases.
#[track_caller]
fn fails<T: Debug>(outcome: mgcc::Result<T>, phrases: &[&str]) {
    let message = outcome.unwrap_err().to_string();
    assert!(phrases.iter().all(|phrase| message.contains(phrase)), "expected {phrases:?} in\n{message}");
}

#[test]
fn the_example_runs() {
    embed::main().unwrap();
}

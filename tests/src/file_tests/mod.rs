//! Runs a program file as its comments say. `tests/README.md` describes the form.

mod expectation;
mod script;

use std::collections::HashMap;
use std::path::Path;

use crate::support::{Machine, Outcome, Scratch};
use script::{Action, Script};

pub fn check(path: &str) {
    let script = Script::read(Path::new(path));
    let mut runner = Runner { path, script: &script, scratch: Scratch::new(), executables: HashMap::new() };
    for step in &script.steps {
        println!("{path}:{}", step.line);
        let outcomes = match &step.action {
            Action::Run(line) => vec![runner.scratch.shell(line)],
            Action::Call(arguments) => runner.call_everywhere(arguments),
        };
        for outcome in &outcomes {
            step.expectation.check(outcome, &runner.scratch);
            if !script.varies {
                assert_same_output(&outcomes[0], outcome);
            }
        }
    }
}

struct Runner<'a> {
    path: &'a str,
    script: &'a Script,
    scratch: Scratch,
    /// The file built with each set of flags.
    executables: HashMap<String, String>,
}

impl Runner<'_> {
    fn call_everywhere(&mut self, arguments: &str) -> Vec<Outcome> {
        let jit = format!("mgcc --jit '{}' {}", self.path, self.script.flags);
        let mut commands = vec![format!("MGCC_THREADS=1 {jit}"), format!("MGCC_THREADS=3 {jit}")];
        for machine in Machine::selected() {
            commands.push(format!("{} ./{}", machine.launcher(), self.executable(&machine)));
        }
        commands.iter().map(|command| self.scratch.shell(&format!("{command} {arguments}"))).collect()
    }

    fn executable(&mut self, machine: &Machine) -> &str {
        self.executables.entry(machine.flags()).or_insert_with_key(|flags| {
            let name =
                format!("{}-{}", machine.architecture.name(), machine.compiled_for.unwrap_or("portable"));
            self.scratch
                .shell(&format!("mgcc '{}' {} {flags} -o {name}", self.path, self.script.flags))
                .succeeds();
            name
        })
    }
}

/// Numbers are printed with digits that read back the same, so equal text is equal bits.
fn assert_same_output(first: &Outcome, second: &Outcome) {
    let mut words = first.stdout.split_whitespace().zip(second.stdout.split_whitespace()).enumerate();
    if let Some((index, (one, other))) = words.find(|(_, (one, other))| one != other) {
        panic!("the bits differ at word {index}: {one} and {other}\n{first}\n{second}");
    }
    assert!(first.stdout == second.stdout, "the outputs differ\n{first}\n{second}");
}

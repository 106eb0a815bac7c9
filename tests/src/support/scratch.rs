//! A temporary folder, and the commands that a test runs in it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use tempfile::TempDir;

use super::{Outcome, repository};

/// A folder that is removed on drop. Commands run in it, with `mgcc` on their `PATH`.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        let path = self.path(name);
        fs::read(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    pub fn mgcc(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(self.command(command_path()).args(arguments))
    }

    /// Runs a line of bash. A pipeline fails if any part of it does.
    pub fn shell(&self, line: &str) -> Outcome {
        Outcome::of(self.command("bash").args(["-o", "pipefail", "-c", line]))
    }

    /// A command to set up further, and then give to [`Outcome::of`].
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let first = command_path().parent().unwrap().to_owned();
        let path = env::join_paths([first].into_iter().chain(env::split_paths(&inherited))).unwrap();
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("PATH", path);
        command
    }
}

/// The `mgcc` under test: the one that `MGCC_COMMAND` names, or else this checkout's, brought up to date.
pub fn command_path() -> &'static Path {
    static PATH: LazyLock<PathBuf> = LazyLock::new(|| match env::var_os("MGCC_COMMAND") {
        Some(path) => repository().join(path),
        None => build_command(),
    });
    &PATH
}

/// Cargo builds a command only for the tests of the command's own package, so it has to be asked.
fn build_command() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(repository()).args(["build", "--package", "mgcc", "--bin", "mgcc"]);
    cargo.args(["--message-format", "json"]).args((!cfg!(debug_assertions)).then_some("--release"));
    let built = Outcome::of(&mut cargo);
    let (_, path) = built.succeeds().stdout.rsplit_once(r#""executable":""#).unwrap();
    path.split('"').next().unwrap().into()
}

//! Gives each program under `tests/programs/` and `examples/`, and each page of the manual, a `#[test]` of its own.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    let mut tests = String::new();
    let roots = ["programs", "../examples", "../docs", "../README.md", "../ARCHITECTURE.md"].map(Path::new);
    for root in roots.into_iter().filter(|root| root.exists()) {
        println!("cargo::rerun-if-changed={}", root.display());
        declare(root, &mut tests);
    }
    let output = PathBuf::from(env::var_os("OUT_DIR").unwrap()).join("file_tests.rs");
    fs::write(output, tests).unwrap();
}

/// Declares a module for a folder, and a test for a program or a page.
fn declare(path: &Path, tests: &mut String) {
    let name = path.file_name().unwrap().to_string_lossy().to_lowercase();
    let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    let name = if name.starts_with(char::is_numeric) { format!("_{name}") } else { name };
    if path.is_dir() && !["inputs", "target"].contains(&name.as_str()) {
        let mut entries: Vec<_> = fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()).collect();
        entries.sort();
        writeln!(tests, "mod r#{name} {{").unwrap();
        entries.iter().for_each(|entry| declare(entry, tests));
        writeln!(tests, "}}").unwrap();
    } else if name.ends_with("_mlir") || name.ends_with("_mg") {
        let path = path.canonicalize().unwrap();
        writeln!(tests, "#[test] fn {name}() {{ crate::file_tests::check({path:?}) }}").unwrap();
    } else if let (true, Ok(page)) = (name.ends_with("_md"), path.strip_prefix("..")) {
        writeln!(tests, "#[test] fn {name}() {{ crate::manual::check({page:?}) }}").unwrap();
    }
}

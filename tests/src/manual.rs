//! Runs the commands and snippets of the manual. `tests/README.md` describes their forms.

use std::fs;
use std::path::Path;

use itertools::Itertools;

use crate::support::{Scratch, repository};

/// Runs a page from top to bottom. `name` is its path in the checkout.
pub fn check(name: &str) {
    let text = read(name);
    let blocks = blocks(&text);
    let scratch = Scratch::new();
    scratch.shell(&format!("cp -r '{}' .", repository().join("examples").display())).succeeds();
    for (index, block) in blocks.iter().enumerate() {
        println!("{name}:{}", block.line);
        match block.words[..] {
            ["text" | "toml" | "python" | "pycon"] => {}
            ["console"] => console(&block.lines, &scratch),
            ["sh"] => block.lines.iter().for_each(|line| set_up(line)),
            [language @ ("mlir" | "mg")] => program(language, &block.lines, &scratch),
            ["rust"] => {
                let is_included = read("compiler/src/lib.rs").contains(&format!("{name}\")"));
                assert!(
                    is_included,
                    "compiler/src/lib.rs does not include {name}, so rustdoc does not test it"
                );
            }
            [_, word] if word.starts_with("from=") => excerpt(&block.lines, &word["from=".len()..]),
            [_, file] => {
                let mut commands = blocks[index..].iter().filter(|block| block.words == ["console"]);
                let is_used = commands.any(|block| block.lines.iter().any(|line| line.contains(file)));
                assert!(is_used, "no command below names {file}");
                scratch.write(file, block.lines.join("\n") + "\n");
            }
            _ => panic!("nothing tests a block of {:?}", block.words),
        }
    }
    links(name, &text);
}

fn read(name: &str) -> String {
    fs::read_to_string(repository().join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

struct Block<'a> {
    line: usize,
    /// What follows the opening fence.
    words: Vec<&'a str>,
    lines: Vec<&'a str>,
}

fn blocks(text: &str) -> Vec<Block<'_>> {
    let lines = text.lines().collect_vec();
    let fences = lines.iter().positions(|line| line.trim_start().starts_with("```"));
    let block = |(open, close): (usize, usize)| {
        let (indent, words) = lines[open].split_once("```").unwrap();
        let inside = lines[open + 1..close].iter().map(|line| line.strip_prefix(indent).unwrap_or(line));
        Block { line: open + 1, words: words.split_whitespace().collect(), lines: inside.collect() }
    };
    fences.tuples().map(block).collect()
}

fn console(lines: &[&str], scratch: &Scratch) {
    for step in lines.chunk_by(|_, next| !next.starts_with("$ ")) {
        let continued = step.iter().take_while(|line| line.ends_with('\\')).count();
        let (command, expected) = (step[..=continued].join("\n"), step[continued + 1..].join("\n"));
        let command = command.strip_prefix("$ ").expect("a console block starts with `$ `");
        let outcome = scratch.shell(&format!("exec 2>&1; {command}"));
        if !expected.contains("error") {
            outcome.succeeds();
        }
        assert!(matches(&expected, &outcome.stdout), "expected the output\n{expected}\n{outcome}");
    }
}

/// Whether `text` is `pattern`, in which `...` stands for anything. Space at the ends of lines does not count.
fn matches(pattern: &str, text: &str) -> bool {
    let [pattern, text] = [pattern, text].map(|text| text.trim_end().lines().map(str::trim_end).join("\n"));
    let Some((first, others)) = pattern.split_once("...") else { return pattern == text };
    let (middle, last) = others.rsplit_once("...").unwrap_or(("", others));
    let rest = text.strip_prefix(first.trim_end()).and_then(|rest| rest.strip_suffix(last.trim_start()));
    rest.and_then(|rest| {
        middle.split("...").try_fold(rest, |rest, part| Some(rest.split_once(part.trim())?.1))
    })
    .is_some()
}

fn set_up(line: &str) {
    let command = line.split('#').next().unwrap();
    for part in command.split("&&") {
        let mut words = part.split_whitespace().filter(|word| !word.contains('='));
        match words.next() {
            None | Some("cargo" | "pip" | "git" | "cd" | "rustup") => {}
            Some("make") => words.for_each(|target| {
                assert!(read("Makefile").contains(&format!("\n{target}:")), "make has no target {target}");
            }),
            Some(program) if repository().join(program).is_file() => {}
            Some(_) => panic!("`{line}` neither builds nor installs: put it in a console block"),
        }
    }
}

fn program(language: &str, lines: &[&str], scratch: &Scratch) {
    let file = format!("snippet.{language}");
    scratch.write(&file, lines.join("\n"));
    match lines.iter().filter_map(|line| Some(line.split_once(" OUT: ")?.1)).join("\n").as_str() {
        "" => scratch.mgcc(&[&file, "--emit", "llvm"]).succeeds(),
        expected => scratch.mgcc(&["--jit", &file]).prints(expected),
    };
}

fn excerpt(lines: &[&str], path: &str) {
    let file = read(path);
    let mut rest = file.lines().map(str::trim);
    for line in lines.iter().map(|line| line.trim()).filter(|line| !["", "..."].contains(line)) {
        assert!(rest.any(|other| other == line), "{path} does not go on with\n{line}");
    }
}

/// Every link to a file leads to one.
fn links(name: &str, text: &str) {
    let folder = repository().join(Path::new(name).parent().unwrap());
    let prose = text.split('`').step_by(2).join("");
    for target in prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
        assert!(
            target.contains("://") || folder.join(target).exists(),
            "{name} links to {target}, which is missing"
        );
    }
}

#[test]
fn dots_stand_for_any_text() {
    assert!(matches("median ... µs\n...\nend", "median 1.5 µs  \na\nb\nend\n"));
    assert!(!matches("median ... µs", "median 1.5 ms"));
    assert!(!matches("a\n...\nc\n...\nb", "a\nb\nc"));
    assert!(!matches("", "output"));
}

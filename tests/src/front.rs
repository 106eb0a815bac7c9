//! Reading programs: MLIR's own diagnostics, texts as editors save them, limits, and the generated reference.

use std::fs;

use itertools::Itertools;
use mgcc::ir::{self, Op};
use mgcc::source::{Language, Source};
use mgcc_runtime::limits::{MAX_ERRORS, MAX_NESTING};

use crate::support::{Scratch, repository};

/// The printed program, or its rendered faults.
fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<String, String> {
    let source = Source::new(name, bytes).map_err(|error| error.render(None, false))?;
    let context = ir::context();
    let module = mgcc::front::read(&context, &source).map_err(|error| error.render(Some(&source), false))?;
    Ok(mgcc::front::print(Op::module(&module)))
}

#[track_caller]
fn refuses(name: &str, bytes: impl AsRef<[u8]>, phrases: &[&str]) -> String {
    let message = read(name, bytes).unwrap_err();
    for phrase in phrases {
        assert!(message.contains(phrase), "expected `{phrase}` in\n{message}");
    }
    message
}

/// `line` as the second line of a function.
#[track_caller]
fn refuses_line(line: &str, phrases: &[&str]) {
    refuses("f.mlir", format!("func.func @f(%a: tensor<2xf64>, %s: f64) {{\n{line}\nreturn }}"), phrases);
}

#[test]
fn syntax_errors_point_into_the_text_as_written() {
    refuses_line(
        "%0 = mg.add %a, %a : tensor<2xf64>",
        &["expected `,`", "f.mlir:2:35", "mg.add %lhs, %rhs :"],
    );
    refuses_line("%0 = mg.neg a : tensor<2xf64>", &["expected an operand", "f.mlir:2:13"]);
    refuses_line("%0 = mg.neg %b : tensor<2xf64> -> tensor<2xf64>", &["undeclared", "f.mlir:2:13"]);
    refuses_line("%0 = mg.neg %a : tensor<2xf64> -> tensor<2xq64>", &["f.mlir:2:4"]);
    refuses_line("%0 = mg.neg %a : tensor<3xf64> -> tensor<3xf64>", &["2:13", "prior use here: f.mlir:1:14"]);
    refuses_line("%0 = \"mg.add\"(%a) : (tensor<2xf64>) -> tensor<2xf64>", &["2 operands", "f.mlir:2:6"]);
}

#[test]
fn unknown_ops_get_the_nearest_name() {
    refuses_line("%0 = mg.matmult %a", &["unknown op `mg.matmult`", "f.mlir:2:6", "`mg.matmul`?"]);
    refuses_line("\"mg.rellu\"() : () -> ()", &["unknown op `mg.rellu`", "`mg.relu`?"]);
    refuses_line("%0 = arith.mlui %s, %s : f64", &["unknown op `arith.mlui`", "`arith.muli`?"]);
    refuses_line("%0 = toy.thing %s", &["unknown op `toy.thing`"]);
    refuses_line("\"toy.thing\"() : () -> ()", &["unknown op `toy.thing`"]);
}

#[test]
fn older_syntax_is_shown_todays_spelling() {
    refuses_line("%0 = linalg.init_tensor [2] : tensor<2xf64>", &["tensor.empty("]);
    refuses_line("%0 = linalg.fill(%s, %a) : f64, tensor<2xf64> -> tensor<2xf64>", &["linalg.fill ins("]);
    refuses_line("%0 = mulf %s, %s : f64 %1 = addf %0, %t : f64", &["undeclared", "f.mlir:2:38"]);
}

#[test]
fn texts_read_the_same_however_they_are_saved() {
    let mlir = "// café\nfunc.func @f(%a: tensor<2xf64>) {\n  mg.print %a : tensor<2xf64>\n  return\n}\n";
    for text in ["# café\nlet x = [1,\n  2]\nprint x * 2\n", mlir] {
        let expected = read("-", text).unwrap();
        let variants: [Vec<u8>; 8] = [
            format!("\u{feff}{text}").into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.replace(' ', "\t").into(),
            text.replace(' ', "\u{a0}").into(),
            text.trim_end().into(),
            text.chars().map(|latin1| latin1 as u8).collect(),
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ];
        for variant in variants {
            assert_eq!(read("-", variant).unwrap(), expected);
        }
    }
}

#[test]
fn carets_are_under_the_fault_after_tabs_and_accents() {
    let message = refuses("é.mg", "\u{feff}let été = 1\r\n\tprint été + hiver", &["é.mg:2:14"]);
    assert!(message.contains("2 │     print été + hiver\n  │                 ^^^^^"), "{message}");
}

#[test]
fn the_language_is_told_by_name_and_then_by_first_word() {
    let language = |name, text| Source::new(name, text).unwrap().language();
    assert_eq!(language("A.MG", "func.func"), Language::Mg);
    assert_eq!(language("a.MLIR", "let"), Language::Mlir);
    assert_eq!(language("-", "# note\n\n  print(1)"), Language::Mg);
    assert_eq!(language("-", "#map = affine_map<() -> ()>\nmodule {}"), Language::Mlir);
    assert_eq!(language("-", "letter"), Language::Mlir);
}

#[test]
fn files_that_are_not_text_are_refused() {
    refuses("a.mlir", b"ML\xEFR\x0d", &["bytecode"]);
    refuses("a.mlir", b"\x7fELF\0\0", &["NUL"]);
}

#[test]
fn deep_nesting_is_refused_and_names_the_limit() {
    let limit = format!("more than {MAX_NESTING} deep");
    let scratch = Scratch::new();
    let compile = |name, text: String| {
        scratch.write(name, text);
        scratch.mgcc(&[name, "--emit", "mg"])
    };
    for opening in ["(", "[", "-", "exp(", "2 ** ", "x["] {
        assert!(
            compile("a.mg", format!("print {}", opening.repeat(100_000))).fails(&[&limit]).stderr.len()
                < 1000
        );
    }
    for opening in ["module {", "[", "tuple<", "- ", "d0 + "] {
        compile("a.mlir", format!("#a = affine_map<(d0) -> ({}", opening.repeat(100_000))).fails(&[&limit]);
    }
    compile("a.mg", format!("print {}1{}", "(".repeat(MAX_NESTING), ")".repeat(MAX_NESTING))).succeeds();
    compile("a.mlir", "module {".repeat(MAX_NESTING) + &"}".repeat(MAX_NESTING)).succeeds();
    scratch.write("a.mg", "def f(x: tensor[?]) = x");
    scratch.mgcc(&["--jit", "a.mg", &"[".repeat(100_000)]).fails(&["limit"]);
}

#[test]
fn long_lines_and_literals_are_read() {
    let line = read("a.mg", format!("def f(x: tensor[?]) = x{}", " + x".repeat(10_000))).unwrap();
    assert_eq!(line.matches("mg.add").count(), 10_000);
    let row = format!("[{}]", (0..1000).map(|index| format!("-{index}.12345")).join(", "));
    assert!(
        read("a.mg", format!("print [{}]", vec![row; 500].join(",\n"))).unwrap().contains("500x1000xf64")
    );
}

#[test]
fn the_number_of_faults_is_bounded() {
    assert_eq!(refuses("a.mg", "print x\n".repeat(10_000), &[]).matches("error:").count(), MAX_ERRORS);
}

/// Damaged programs are refused or read, without a panic; and what is read prints as text that reads back.
#[test]
fn damaged_programs_never_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for name in
        ["language/functions.mg", "language/views.mg", "language/contract.mg", "syntax/round_trip.mlir"]
    {
        let text = fs::read_to_string(repository().join("tests/programs").join(name)).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with(['#', '/'])).join("\n");
        let pieces = code.split_inclusive(|c: char| !c.is_alphanumeric()).collect_vec();
        for _ in 0..100 {
            let mut damaged = pieces.clone();
            damaged[random.usize(..pieces.len())] = pieces[random.usize(..pieces.len())];
            if let Ok(printed) = read(name, damaged.concat()) {
                assert_eq!(read("again.mlir", &printed), Ok(printed), "{}", damaged.concat());
                accepted += 1;
            }
        }
    }
    assert!(accepted > 10);
}

#[test]
fn the_op_reference_is_fresh() {
    let kept = fs::read_to_string(repository().join("docs/ops.md")).unwrap();
    assert!(kept == mgcc_dialect::reference(), "run the command at the top of docs/ops.md");
}

//! The `mgcc` command: its usage, its files, its streams and its exit status.

use std::fs;

use crate::support::{Architecture, Machine, Scratch};

/// A folder that holds `add.mg`.
fn folder() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("add.mg", "def add(a: tensor[?], b: tensor[?]) = a + b\n");
    scratch
}

fn files(scratch: &Scratch) -> Vec<String> {
    let entries = fs::read_dir(scratch.path("")).unwrap();
    itertools::sorted(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap())).collect()
}

#[test]
fn wrong_usage_exits_with_2() {
    let scratch = folder();
    for (arguments, cause) in [
        ("", "Usage"),
        ("add.mg", "say what to do"),
        ("--jit", "FILE"),
        ("add.mg --jti", "--jit"),
        ("add.mg --jit -o out", "cannot be used with"),
        ("add.mg --jit --target aarch64", "cannot be used with"),
        ("add.mg [1] [2] -o out", "needs --jit"),
        ("add.mg -o -", "--emit"),
        ("add.mg --emit lvm", "llvm"),
        ("add.mg -o k.o --target riscv64", "unknown target `riscv64`"),
        ("add.mg -o k.o --target x86_64-apple-darwin", "unknown target"),
        ("add.mg -o k.o --target x86_64 --cpu haswel", "did you mean `haswell`"),
        ("add.mg -o k.o --target aarch64 --cpu haswell", "other architecture"),
    ] {
        scratch.shell(&format!("mgcc {arguments}")).exits(2).complains(&[cause]);
    }
    assert_eq!(files(&scratch), ["add.mg"]);
}

#[test]
fn faults_in_the_program_or_its_inputs_exit_with_1() {
    let scratch = folder();
    scratch.shell("mgcc --jit absent.mg").fails(&["cannot read `absent.mg`"]);
    scratch.shell("mgcc --jit .").fails(&["cannot read `.`"]);
    scratch
        .shell("mgcc --jit add.mg [1]")
        .fails(&["takes 2 values", "mgcc --jit add.mg '2xf64=1' '2xf64=1'"]);
    scratch.shell("mgcc --jit add.mg [1] [1,2]").fails(&["mg.add", "add.mg:1:", "= a + b"]);
    scratch.shell("mgcc --jit add.mg [1] [2] --expect [4]").fails(&["expected 4, got 3"]);
    scratch.shell("mgcc --jit add.mg [1] [2] --shared-libs absent.so").fails(&["absent.so"]);
    scratch.shell("mgcc --jit add.mg [1] [2] > /dev/full").fails(&["standard output"]);
}

#[test]
fn names_the_limits_on_a_source_and_its_errors() {
    let scratch = Scratch::new();
    scratch.shell("truncate -s 257M huge.mg && mgcc --jit huge.mg").fails(&["huge.mg", "256"]);
    scratch.write("wrong.mg", "print nothing\n".repeat(150));
    scratch.shell("mgcc --jit wrong.mg").fails(&["stops at 100 errors"]);
}

#[test]
fn says_why_there_is_nothing_to_call() {
    let scratch = Scratch::new();
    scratch.write("v.mlir", "func.func @f(%v: vector<4xf32>) {\nreturn\n}");
    for line in ["--jit v.mlir", "--jit v.mlir -e f", "v.mlir -o out"] {
        scratch.shell(&format!("mgcc {line}")).fails(&["`f` cannot be called", "v.mlir:1:", "only numbers"]);
    }
    for flags in ["--jit", "-o out", "-o k.a"] {
        scratch.shell(&format!("mgcc /dev/null {flags}")).fails(&["no public function"]);
    }
}

#[test]
fn an_i32_main_gives_the_exit_status() {
    let scratch = Scratch::new();
    scratch.write("a.mlir", "func.func @main() -> i32 {\n%n = arith.constant 42 : i32\nreturn %n : i32\n}");
    assert_eq!(scratch.shell("mgcc --jit a.mlir").exits(42).stdout, "");
}

#[test]
fn describes_itself() {
    let scratch = Scratch::new();
    assert!(scratch.mgcc(&["--help"]).succeeds().stdout.contains("Examples:"));
    assert!(scratch.mgcc(&["--version"]).succeeds().stdout.contains("(LLVM 22."));
    let complete =
        "source <(mgcc --completions bash); COMP_WORDS=(mgcc --unc); COMP_CWORD=1; _mgcc mgcc --unc mgcc";
    scratch.shell(&format!("{complete}; echo $COMPREPLY")).prints("--unchecked");
}

#[test]
fn reads_either_language_from_standard_input_or_any_name() {
    let scratch = folder();
    scratch.shell("mgcc --jit - [1] [2] < add.mg").prints("[3]");
    scratch.shell("mgcc add.mg --emit mg | mgcc --jit - [1] [-inf]").prints("[-inf]");
    scratch.shell("cp add.mg 'é $x.MG' && mgcc --jit 'é $x.MG' [1] [2]").prints("[3]");
    scratch.shell("echo 'def f(x: f64) = x' | mgcc --jit - -1e-3").prints("-0.001");
    scratch.shell("echo 'print x' | mgcc --jit -").fails(&["<stdin>:1:7"]);
}

#[test]
fn the_output_name_chooses_what_is_written() {
    let scratch = folder();
    scratch.shell("mgcc add.mg -o add && ./add [1] [2]").prints("[3]");
    scratch
        .shell("for end in o a so ll s; do mgcc add.mg -o $end.$end --cpu native || exit; done")
        .succeeds();
    scratch.shell("llvm-as ll.ll -o /dev/null && llvm-mc s.s -o /dev/null").succeeds();
    scratch.shell("nm o.o a.a so.so | grep -c ' T _mlir_ciface_add$'").prints("3");
    scratch.shell("mgcc add.mg --emit linalg -o add.mlir && mgcc --jit add.mlir [1] [2]").prints("[3]");
    let headers = files(&scratch).into_iter().filter(|name| name.ends_with(".h"));
    assert_eq!(Vec::from_iter(headers), ["a.h", "o.h", "so.h"]);
    assert!(scratch.read("add").len() < 2 << 20);
    assert!(!scratch.shell("ldd add").succeeds().stdout.contains("LLVM"));
}

#[test]
fn a_failure_leaves_the_old_output_whole() {
    let scratch = folder();
    scratch.write("bad.mg", "print nothing");
    scratch.write(
        "open.mlir",
        "func.func private @absent()\nfunc.func @main() {\ncall @absent() : () -> ()\nreturn\n}",
    );
    scratch.write("out", "old");
    scratch.shell("mgcc bad.mg -o out").fails(&["nothing"]);
    scratch.shell("mgcc open.mlir -o out").fails(&["`absent`", "open.mlir:1:", "--shared-libs"]);
    scratch.shell("MGCC_LINKER=false mgcc add.mg -o out").fails(&["the linker `false` failed"]);
    scratch.shell("MGCC_LINKER=absent mgcc add.mg -o out").fails(&["cannot run the linker", "apt install"]);
    scratch.shell("mgcc add.mg -o absent/out").fails(&["absent/out"]);
    assert_eq!(scratch.read("out"), b"old");
    assert_eq!(files(&scratch), ["add.mg", "bad.mg", "open.mlir", "out"]);
}

#[test]
fn never_overwrites_the_input_or_a_header_of_the_users() {
    let scratch = folder();
    let source = scratch.read("add.mg");
    scratch.shell("ln -s add.mg link").succeeds();
    for line in ["add.mg -o add.mg", "add.mg --emit mg -o ./add.mg", "add.mg -o link", "- -o link < add.mg"] {
        scratch.shell(&format!("mgcc {line}")).fails(&["is the input"]);
    }
    scratch.shell("mgcc --jit add.mg [1] [2] --save add.mg").fails(&["is the input"]);
    for name in ["other.mg", "k.so.1", "k.dylib"] {
        scratch.shell(&format!("mgcc link -o {name}")).fails(&["not a name for an executable"]);
    }
    assert_eq!(scratch.read("add.mg"), source);

    scratch.shell("mgcc add.mg -o k.o && mgcc add.mg -o k.o && rm k.o").succeeds();
    scratch.write("k.h", "mine");
    scratch.shell("mgcc add.mg -o k.o").fails(&["k.h", "not written by mgcc"]);
    assert_eq!(scratch.read("k.h"), b"mine");
    assert_eq!(files(&scratch), ["add.mg", "k.h", "link"]);
}

#[test]
fn shared_libraries_serve_the_jit_and_executables() {
    let scratch = Scratch::new();
    scratch.write("seven.c", "int seven(void) { return 7; }");
    let calls = "func.func private @seven() -> i32
                 func.func @f() -> i32 {\n%n = call @seven() : () -> i32\nreturn %n : i32\n}";
    scratch.write("f.mlir", calls);
    scratch.shell("mkdir 'a b' && cc -shared seven.c -o 'a b/seven.so'").succeeds();
    scratch.shell("mgcc --jit f.mlir").fails(&["`seven`", "f.mlir:1:"]);
    scratch.shell("mgcc --jit f.mlir --shared-libs 'libm.so.6,a b/seven.so'").prints("7");
    scratch.shell("mgcc f.mlir -o f --shared-libs='a b/seven.so' && cd / && $OLDPWD/f").prints("7");
}

#[test]
fn an_object_for_either_architecture_needs_no_tool() {
    let scratch = folder();
    for (architecture, machine) in [(Architecture::X86_64, 62), (Architecture::Aarch64, 183)] {
        let target = format!("{}-unknown-linux-gnu", architecture.name());
        scratch.shell(&format!("MGCC_LINKER=false mgcc add.mg -o k.o --target {target}")).succeeds();
        assert_eq!(scratch.read("k.o")[18], machine, "ELF's e_machine");
    }
    for machine in Machine::selected().iter().filter(|machine| machine.compiled_for.is_none()) {
        let (flags, launcher) = (machine.flags(), machine.launcher());
        scratch.shell(&format!("mgcc add.mg -o add {flags} && {launcher} ./add [1] [2]")).prints("[3]");
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let scratch = folder();
    scratch.write("long.mg", format!("print [{}0]", "1, ".repeat(100_000)));
    for line in ["--jit add.mg 999999xf64=1 999999xf64=2", "--jit long.mg", "long.mg --emit asm"] {
        assert_eq!(scratch.shell(&format!("mgcc {line} | head -c 1")).succeeds().stderr, "");
    }
}

#[test]
fn only_a_terminal_gets_colour() {
    let scratch = Scratch::new();
    let is_coloured = |line| scratch.shell(line).exits(1).stdout.contains('\x1b');
    assert!(is_coloured("NO_COLOR= TERM=xterm script -qec 'mgcc --jit absent.mg' /dev/null"));
    assert!(!is_coloured("NO_COLOR=1 script -qec 'mgcc --jit absent.mg' /dev/null"));
    assert!(!is_coloured("mgcc --jit absent.mg 2>&1"));
}

#[test]
fn explains_each_kernel_with_its_lines() {
    let explained = folder().shell("mgcc add.mg --explain --target aarch64").succeeds().stdout.clone();
    for phrase in ["add.mg:1:", "NEON", "1 | def add("] {
        assert!(explained.contains(phrase), "{explained}");
    }
}

#[test]
fn names_its_code_for_perf_when_asked() {
    let run = "MGCC_PERF_MAP=1 mgcc --jit add.mg [1] [2] > /dev/null & wait $! && map=/tmp/perf-$!.map";
    let listed = folder().shell(&format!("{run} && cat $map && rm $map")).succeeds().stdout.clone();
    let is_ours =
        |line: &str| matches!(line.split(' ').collect::<Vec<_>>()[..], [_, _, name] if name.contains("add"));
    assert!(listed.lines().any(is_ours), "{listed}");
}

//! Objects, libraries and their headers, used from the C and C++ programs in `tests/c` and `examples/c`.

use itertools::Itertools;

use crate::support::{Architecture, Scratch, repository};

const C99: &str = "-std=c99 -Wall -Wextra -Werror -pedantic";
const CPP17: &str = "-std=c++17 -Wall -Wextra -Werror -pedantic";
const VALGRIND: &str =
    "valgrind -q --error-exitcode=9 --leak-check=full --errors-for-leak-kinds=definite,indirect";

/// A scratch folder that starts with the files of a folder of the checkout.
fn copy_of(folder: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.shell(&format!("cp '{}'/* .", repository().join(folder).display())).succeeds();
    scratch
}

/// A command that compiles `program` to `library` and links `harness` with it, and one that runs the result.
fn build(architecture: Architecture, program: &str, library: &str, harness: &str) -> (String, String) {
    let (target, cc) = (architecture.name(), architecture.c_compiler());
    let launcher = if architecture == Architecture::HOST { VALGRIND.into() } else { architecture.emulator() };
    (
        format!("mgcc {program} --target {target} -o {library} && {cc} {harness} ./{library}"),
        launcher + " ./a.out",
    )
}

const ARCHITECTURES: [Architecture; 2] = [Architecture::X86_64, Architecture::Aarch64];

const UPSTREAM_OUTPUT: &str =
    "1 3 5 7 9 11 13 15 17 19\n1 2 3 4 5 6 7 8 9 10\n1 3 5 7 9 11 7\n1 3 5 7 9\n7 8";

#[test]
fn an_object_links_alone_with_or_without_the_attribute() {
    let scratch = copy_of("tests/c");
    scratch.shell("sed 's/attributes {llvm.emit_c_interface}//' upstream.mlir > bare.mlir").succeeds();
    for (architecture, program) in ARCHITECTURES.into_iter().cartesian_product(["upstream.mlir", "bare.mlir"])
    {
        let (build, run) = build(architecture, program, "k.o", "upstream.c");
        scratch.shell(&format!("{build} && {run}")).prints(UPSTREAM_OUTPUT);
    }
}

#[test]
fn upstreams_conventions_abort_with_a_message() {
    let scratch = copy_of("tests/c");
    scratch.shell("mgcc upstream.mlir -o k.o && cc upstream.c k.o").succeeds();
    for (fault, phrase) in [("stepped", "argument 2 is not row-major"), ("outside", "upstream.mlir:31:")] {
        scratch
            .shell(&format!("ulimit -c 0; ./a.out {fault}; exit $?"))
            .exits(128 + libc::SIGABRT)
            .complains(&[phrase]);
    }
}

/// The first half shows that the harness has upstream's conventions right.
#[test]
fn a_module_that_is_already_lowered_keeps_its_symbols() {
    let scratch = copy_of("tests/c");
    let passes =
        "--convert-linalg-to-loops --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts";
    scratch.shell(&format!("mlir-opt upstream.mlir {passes} -o lowered.mlir")).succeeds();
    let stock =
        "mlir-translate --mlir-to-llvmir lowered.mlir | llc -filetype=obj -relocation-model=pic -o k.o";
    for compile in [stock, "mgcc lowered.mlir -o k.o"] {
        scratch.shell(&format!("{compile} && cc upstream.c k.o && ./a.out")).prints(UPSTREAM_OUTPUT);
    }
}

#[test]
fn checked_entries_refuse_bad_input_and_leak_nothing() {
    let scratch = copy_of("tests/c");
    for (architecture, library) in ARCHITECTURES.into_iter().cartesian_product(["checked.o", "checked.a"]) {
        let (build, run) = build(architecture, "checked.mlir", library, &format!("{C99} checked.c"));
        scratch.shell(&format!("{build} && {run}")).prints("");
    }
    let compile = format!("mgcc checked.mlir -o checked.so && c++ {CPP17} checked.cpp ./checked.so");
    scratch.shell(&format!("{compile} && {VALGRIND} ./a.out")).prints("");
}

#[test]
fn the_examples_run_cleanly() {
    let scratch = copy_of("examples/c");
    let failure = "code 2: `mg.add`: sizes 2 and 1 differ, on axis 0 (kernels.mlir:7:10)";
    for architecture in ARCHITECTURES {
        let (build, run) = build(architecture, "kernels.mlir", "kernels.so", &format!("{C99} main.c"));
        scratch
            .shell(&format!("{build} && {run}"))
            .prints(&format!("fresh: 6 8 10 12\nin place: 2 4 6 8\n{failure}"));
    }
    let compile = format!("mgcc kernels.mlir -o kernels.a && c++ {CPP17} main.cpp kernels.a");
    scratch
        .shell(&format!("{compile} && {VALGRIND} ./a.out"))
        .prints(&format!("2x2, last 12\n1 3 5\n{failure}"));
}

#[test]
fn a_wrong_rank_or_element_type_does_not_compile() {
    let scratch = copy_of("tests/c");
    scratch.shell("mgcc checked.mlir -o checked.o").succeeds();
    let compile = |compiler: &str, statement: &str| {
        scratch.write("use.c", format!("#include \"checked.h\"\nvoid use(float *data) {{ {statement}; }}\n"));
        scratch.shell(&format!("{compiler} -fsyntax-only use.c"))
    };
    for compiler in ["cc", "clang", "c++ -x c++"] {
        compile(compiler, "mg_i32_1d x; fill_checked(1, &x, 0)").succeeds();
        compile(compiler, "mg_f32_1d x; fill_checked(1, &x, 0)").fails(&["mg_f32_1d"]);
        compile(compiler, "mg_f64_0d x; mg_f64_2d y; _mlir_ciface_add(&y, &x, &y)").fails(&["mg_f64_0d"]);
        compile(compiler, "mg_f64_2d_of(data, 1, 1)").fails(&["float"]);
    }
}

#[test]
fn any_names_give_a_header_that_compiles_and_no_wrong_call() {
    let functions = [
        "exp",
        "free",
        "int",
        "a.b",
        "a_b",
        "a-b",
        "main",
        "new",
        "f",
        "f_checked",
        "f_release",
        "Error",
        "NULL",
        "std",
        "mg",
        "mg_error",
        "size_t",
        "errno",
        "linux",
        "printF32",
        "mgrt_alloc",
        "_start",
        "1st",
        "",
        "é",
        "a b",
        "*/ ??/",
        "x\\0Ay",
        "q\\22\\\\",
        "a@b",
        "nul\\00",
        "llvm.x",
        "result",
        "_mlir_ciface_f",
    ];
    let parameters =
        ["int", "a.b", "A", "a", "error", "result", "arg0", "0", "NULL", "errno", "f_checked", "int64_t"];
    let parameters = parameters.iter().map(|name| format!("%{name}: i32")).join(", ");
    let define = |(index, name)| {
        format!(
            "func.func @\"{name}\"({parameters}) -> i32 {{ %id = arith.constant {index} : i32\n return %id : i32 }}\n"
        )
    };
    let allocates = "func.func @ones() -> tensor<2xf64> { %c = mg.constant dense<1.0> : tensor<2xf64>\n return %c : tensor<2xf64> }";
    let scratch = Scratch::new();
    scratch.write("k.mlir", functions.into_iter().enumerate().map(define).join("") + allocates);
    scratch.shell("mgcc k.mlir -o k.o && mgcc k.mlir -o k.a && mgcc k.mlir -o k.so").succeeds();

    let header = String::from_utf8(scratch.read("k.h")).unwrap();
    let entries = header.lines().filter_map(|line| line.strip_prefix("int ")?.split_once("(int32_t"));
    let call = |(index, (name, _))| {
        format!("  if ({name}({}&id, 0) || id != {index}) return 1;\n", "0, ".repeat(12))
    };
    let calls = entries.enumerate().map(call).collect_vec();
    assert_eq!(calls.len(), functions.len());
    let includes = ["errno", "math", "stdio", "stdlib"].map(|name| format!("#include <{name}.h>\n")).concat();
    let end =
        "mg_f64_1d r;\n _mlir_ciface_ones(&r);\n printf(\"%.3f\", exp(r.aligned[0]));\n free(r.allocated);";
    let calls = calls.concat();
    scratch.write(
        "use.c",
        format!("{includes}#include \"k.h\"\nint main(void) {{\n int32_t id;\n{calls}{end}\n}}\n"),
    );
    for library in ["k.o", "k.a", "./k.so"] {
        scratch.shell(&format!("cc {C99} use.c {library} -lm && ./a.out")).prints("2.718");
    }
    let strict = "-Weverything -Werror -Wno-padded -Wno-unsafe-buffer-usage -Wno-reserved-identifier";
    let strict_cpp = "-Wno-c++98-compat-pedantic -Wno-weak-vtables";
    scratch.write("only.c", "#include \"k.h\"\n#include \"k.h\"\n");
    scratch.shell(&format!("clang -std=c99 {strict} -Wno-c++-keyword -fsyntax-only only.c")).succeeds();
    scratch.shell(&format!("clang -x c++ -std=c++17 {strict} {strict_cpp} -fsyntax-only only.c")).succeeds();
    scratch.shell(&format!("c++ -x c++ {CPP17} -std=gnu++20 -fsyntax-only use.c")).succeeds();
}

#[test]
fn a_library_exports_only_its_interface() {
    let scratch = copy_of("examples/c");
    let expected = "_mlir_ciface_add _mlir_ciface_axpy add add_checked add_release axpy axpy_checked";
    for (library, flag) in [("k.a", "--extern-only"), ("k.so", "--dynamic")] {
        let list = format!(
            "nm {flag} --defined-only {library} | awk 'NF == 3 {{ print $3 }}' | LC_ALL=C sort | xargs"
        );
        scratch.shell(&format!("mgcc kernels.mlir -o {library} && {list}")).prints(expected);
    }
}

#[test]
fn two_modules_link_into_one_program() {
    let scratch = Scratch::new();
    for (name, factor) in [("twice", 2), ("thrice", 3)] {
        let private = format!(
            "func.func private @helper(%x: tensor<?xf64>) -> tensor<?xf64> {{
               %y = mg.scalar %x {{op = \"mul\", value = {factor}.0 : f64}} : tensor<?xf64> -> tensor<?xf64>
               return %y : tensor<?xf64>
             }}
             func.func @{name}(%x: tensor<?xf64>) -> tensor<?xf64> {{
               %y = func.call @helper(%x) : (tensor<?xf64>) -> tensor<?xf64>
               return %y : tensor<?xf64>
             }}"
        );
        scratch.write(format!("{name}.mlir"), private);
        scratch
            .shell(&format!("for kind in o a so; do mgcc {name}.mlir -o {name}.$kind || exit; done"))
            .succeeds();
    }
    let harness = r#"
        #include <stdio.h>
        #include "twice.h"
        #include "thrice.h"
        int main(void) {
          double x = 7;
          mg_f64_1d given = mg_f64_1d_of(&x, 1), doubled = {0}, result = {0};
          if (twice_checked(&given, &doubled, 0) || thrice_checked(&doubled, &result, 0)) return 1;
          printf("%g", result.aligned[0]);
          twice_release(&doubled);
          thrice_release(&result);
        }"#;
    scratch.write("use.c", harness);
    for (first, second) in [("o", "o"), ("a", "a"), ("so", "so"), ("o", "a"), ("so", "o")] {
        scratch.shell(&format!("cc use.c ./twice.{first} ./thrice.{second} && ./a.out")).prints("42");
    }
}

#[test]
fn an_objects_stand_in_sees_the_cpu_as_the_c_compiler_does() {
    let scratch = Scratch::new();
    let program = "func.func private @mgrt_isa() -> i64
        func.func @level() -> i64 { %level = call @mgrt_isa() : () -> i64\n return %level : i64 }";
    scratch.write("k.mlir", program);
    let harness = r#"
        #include <stdio.h>
        #include "k.h"
        int main(void) {
          int expected = !!__builtin_cpu_supports("avx2") + !!__builtin_cpu_supports("avx512vl");
          printf("%d", (int)level());
          return level() != expected;
        }"#;
    scratch.write("use.c", harness);
    let x86 = Architecture::X86_64;
    for library in ["k.o", "k.a"] {
        scratch.shell(&build(x86, "k.mlir", library, "use.c").0).succeeds();
        for (cpu, level) in [("Nehalem", "0"), ("SandyBridge", "0"), ("Haswell", "1")] {
            scratch.shell(&format!("{} -cpu {cpu} ./a.out", x86.emulator())).prints(level);
        }
        if x86 == Architecture::HOST {
            scratch.shell("./a.out").succeeds();
        }
    }
}

#[test]
fn only_a_header_that_mgcc_wrote_is_overwritten() {
    let scratch = copy_of("examples/c");
    scratch.write("k.h", "int mine;\n");
    scratch.mgcc(&["kernels.mlir", "-o", "k.o"]).fails(&["k.h", "not written by mgcc"]);
    assert_eq!(scratch.read("k.h"), b"int mine;\n");
    assert!(!scratch.path("k.o").exists());
    scratch.shell("rm k.h && mgcc kernels.mlir -o k.o && mgcc kernels.mlir -o k.o").succeeds();
}

#[test]
fn a_program_may_declare_the_c_librarys_functions_as_it_likes() {
    let scratch = Scratch::new();
    let program = "func.func private @free(i64)\nfunc.func private @snprintf()
        func.func @drop(%address: i64) { call @free(%address) : (i64) -> ()\n return }
        func.func @fresh() -> memref<1xi8> { %new = memref.alloc() : memref<1xi8>\n return %new : memref<1xi8> }";
    scratch.write("k.mlir", program);
    scratch.write("use.c", "#include \"k.h\"\nint main(void) { mg_i8_1d r; _mlir_ciface_fresh(&r); drop((int64_t)r.allocated); }");
    scratch.shell(&format!("mgcc k.mlir -o k.o && cc use.c k.o && {VALGRIND} ./a.out")).succeeds();

    scratch.write(
        "clash.mlir",
        "func.func private @f_checked()\nfunc.func @f() { call @f_checked() : () -> ()\n return }",
    );
    scratch.mgcc(&["clash.mlir", "-o", "clash.o"]).fails(&["`f_checked` is declared here", "clash.mlir:1"]);
}

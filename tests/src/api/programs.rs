//! Compiling: faults, options, trust, imports, and what a program shows of itself.
#![allow(unsafe_code)]

use mgcc::diagnostic::Kind;
use mgcc::{Error, Imports, Options, Program, Source, Stage, Target, Tensor};

use super::{ADD, fails, function, program};
use crate::support::Scratch;

const LOAD: &str = "
func.func @at(%m: memref<?xf64>, %i: index) -> f64 {
  %x = memref.load %m[%i] : memref<?xf64>
  return %x : f64
}";

const EXTERNAL: &str = "
func.func private @halve(f64) -> f64
func.func @run(%x: f64) -> f64 {
  %y = call @halve(%x) : (f64) -> f64
  return %y : f64
}";

fn with_options(text: &str, options: Options) -> mgcc::Result<Program> {
    Program::new(Source::new("<text>", text)?, &options)
}

#[test]
fn a_fault_in_any_function_is_found_at_once_and_shown_in_place() {
    let Err(Error::Compile(error)) = mgcc::compile("def good(x: f64) = x\ndef bad(x: f64) = exq(x)") else {
        panic!("it compiled");
    };
    let [fault] = error.diagnostics() else { panic!("{error}") };
    let place = fault.place.as_ref().unwrap();
    assert_eq!((fault.kind, place.line, place.column), (Kind::Invalid, 2, 19));
    assert!(error.to_string().contains("def bad(x: f64) = exq(x)"), "{error}");
}

#[test]
fn an_unknown_function_gets_the_nearest_name() {
    let module = mgcc::compile(ADD).unwrap();
    fails(module.function("adds"), &["`adds`", "did you mean `add`"]);
    fails(module.function("multiply"), &["[add]"]);
}

#[test]
fn safe_loading_refuses_whatever_could_crash_the_host() {
    let inside = |body| format!("func.func @f(%m: memref<4xf64>) {{\n{body}\nreturn\n}}");
    for (text, why) in [
        (EXTERNAL.into(), "external"),
        ("memref.global @environ : memref<i64>".into(), "external"),
        (inside("call @f(%m) : (memref<4xf64>) -> ()"), "recursive"),
        (inside("memref.dealloc %m : memref<4xf64>"), "by hand"),
        (inside("%table = memref.alloca() : memref<2xmemref<4xf64>>"), "raw pointers"),
        (inside("%p = llvm.mlir.zero : !llvm.ptr\n%x = llvm.load %p : !llvm.ptr -> f64"), "no checks"),
    ] {
        fails(mgcc::compile(text), &[why, "load_trusted"]);
    }
    let unchecked = with_options(LOAD, Options { unchecked: true, ..Options::default() }).unwrap();
    fails(unchecked.load(), &["checks are off"]);
    let lowered =
        with_options(LOAD, Options { passes: "finalize-memref-to-llvm".into(), ..Options::default() });
    fails(lowered.unwrap().load(), &["load_trusted"]);
}

#[test]
fn a_text_cannot_claim_to_be_checked_already() {
    let claims = LOAD.replace("-> f64 {", "-> f64 attributes {mg.kernel, mg.checked} {");
    let at = function(&claims.replace("%m[%i] :", "%m[%i] {mg.checked} :"));
    fails(at.call::<f64>((&[1.0], 1_i64 << 40)), &["<text>:3:"]);
}

#[test]
fn external_functions_come_from_the_host_or_a_library() {
    extern "C" fn halve(x: f64) -> f64 {
        x / 2.0
    }
    let scratch = Scratch::new();
    scratch.write("halve.c", "double halve(double x) { return x / 2 + 100; }");
    scratch.shell("cc -shared halve.c -o halve.so").succeeds();
    let run = |imports: Imports| {
        // SAFETY: both definitions of `halve` have its declared type.
        unsafe { program(EXTERNAL).load_trusted(&imports) }?.function("run")?.call::<f64>((5,))
    };
    let library = Imports::default().library(scratch.path("halve.so"));
    assert_eq!(run(library.clone()).unwrap(), 102.5);
    assert_eq!(run(library.function("halve", halve as *const ())).unwrap(), 2.5);
    fails(run(Imports::default()), &["`halve`", "nothing defines it", "<text>:2:"]);
    fails(run(Imports::default().library("missing.so")), &["missing.so"]);
}

#[test]
fn the_functions_of_a_module_share_its_globals_and_no_others() {
    let counter = program(
        "memref.global \"private\" @count : memref<i64> = dense<0>
         func.func @set(%n: i64) {
           %count = memref.get_global @count : memref<i64>
           memref.store %n, %count[] : memref<i64>
           return
         }
         func.func @get() -> i64 {
           %count = memref.get_global @count : memref<i64>
           %n = memref.load %count[] : memref<i64>
           return %n : i64
         }",
    );
    let modules = [counter.load().unwrap(), counter.load().unwrap()];
    modules[0].function("set").unwrap().call::<()>((7,)).unwrap();
    assert_eq!(modules.map(|module| module.function("get").unwrap().call::<i64>(()).unwrap()), [7, 0]);
}

#[test]
fn passes_run_first_and_the_pipeline_lowers_what_they_leave() {
    let text = "func.func @square(%x: tensor<?xf64>) -> tensor<?xf64> {
                  %y = arith.mulf %x, %x : tensor<?xf64>
                  return %y : tensor<?xf64>
                }";
    let with_passes =
        |passes: &str| with_options(text, Options { passes: passes.into(), ..Options::default() });
    let bufferized =
        with_passes("convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries}");
    let bufferized = bufferized.unwrap();
    assert!(bufferized.emit(Stage::Mg, &Target::default()).unwrap().contains("memref<?xf64"));
    let (square, x) = (bufferized.load().unwrap().function("square").unwrap(), vec![2.0, 3.0]);
    assert_eq!(square.call::<Tensor<f64>>((&x,)).unwrap().as_slice(), [4.0, 9.0]);
    assert_eq!(x, [2.0, 3.0]);
    fails(with_passes("no-such-pass"), &["no-such-pass"]);
}

#[test]
fn a_program_shows_each_stage_and_its_kernels() {
    let (add, target) = (program(ADD), Target::new(Some("aarch64"), None).unwrap());
    let marks = ["mg.add", "linalg.generic", "linalg.generic", "scf.for", "llvm.fadd", "= fadd", "\tfadd\t"];
    for (stage, mark) in Stage::ALL.into_iter().zip(marks) {
        assert!(add.emit(stage, &target).unwrap().contains(mark), "no {mark} in {stage}");
        assert_eq!(stage.to_string().parse::<Stage>().unwrap(), stage);
    }
    assert!(add.explain(&target).unwrap().iter().any(|remark| remark.text.contains("NEON")));
}

#[test]
fn exports_what_the_command_does() {
    let scratch = Scratch::new();
    program(ADD).export(scratch.path("add"), &Target::host(), &[]).unwrap();
    scratch.shell("./add [[1]] [[2]]").prints("[[3]]");
    fails(program(ADD).export(scratch.path("absent/add.s"), &Target::host(), &[]), &["cannot write"]);
}

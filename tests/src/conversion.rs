//! The conversion framework, as a user's own conversion sees it; and the limits of inlining.

use itertools::Itertools;
use mgcc::conversion::*;
use mgcc::ir::{self, Module, Op, Type, TypeExt};

use crate::support::{Scratch, repository};

#[path = "../../examples/rust/narrow.rs"]
mod narrow;

const PROGRAM: &str = "
    func.func @f(%x: f32, %again: i1) -> f32 {
      %sum = arith.addf %x, %x : f32
      %root = math.sqrt %sum : f32
      %next = func.call @f(%root, %again) : (f32, i1) -> f32
      return %next : f32
    }";

/// Converts [`PROGRAM`], and gives it in one line, or the faults.
fn convert(
    full: bool,
    target: &ConversionTarget,
    converter: &TypeConverter,
    patterns: &RewritePatternSet,
) -> String {
    let context = ir::context();
    let mut module = Module::parse(&context, PROGRAM).unwrap();
    let driver = if full { apply_full_conversion } else { apply_partial_conversion };
    match driver(&mut module, target, converter, patterns).and_then(|()| Op::module(&module).verify()) {
        Ok(()) => Op::module(&module).to_string().split_whitespace().join(" "),
        Err(faults) => faults.to_string(),
    }
}

fn widening<'a>() -> TypeConverter<'a> {
    let mut converter = TypeConverter::new();
    converter.add_conversion(|ty| (ty.holds_floats() && ty.bits() == 32).then(|| Type::float64(ty.owner())));
    converter
}

/// Every op must have legal types, but `math`'s, which stay as they are.
fn all_but_math<'a>(converter: &'a TypeConverter) -> ConversionTarget<'a> {
    let mut target = ConversionTarget::new();
    target.mark_unknown_op_dynamically_legal(|op| converter.is_op_legal(op)).add_legal_dialect("math");
    target
}

fn retyping<'a>() -> RewritePatternSet<'a> {
    let mut patterns = RewritePatternSet::new();
    patterns.add_function_patterns().add("arith.addf", convert_op_types);
    patterns
}

#[track_caller]
fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "expected `{part}` in\n{text}");
}

#[test]
fn the_example_runs() {
    narrow::main().unwrap();
}

#[test]
fn the_manual_lists_every_pass() {
    let page = std::fs::read_to_string(repository().join("docs/pipeline.md")).unwrap();
    mgcc::pipeline::PASSES.iter().for_each(|pass| assert_holds(&page, &format!("| `{}` |", pass.flag)));
}

#[test]
fn only_a_partial_conversion_leaves_unknown_ops() {
    let mut target = ConversionTarget::new();
    target.add_legal_dialect("func").add_legal_op("arith.addf");
    let run = |full, target: &_| convert(full, target, &TypeConverter::new(), &RewritePatternSet::new());
    assert_holds(&run(false, &target), "math.sqrt %0 : f32");
    assert_eq!(
        run(true, &target),
        "-:4:15: failed to legalize operation 'math.sqrt'\n  no pattern converts it"
    );
    target.add_illegal_op("func.call");
    assert_holds(&run(false, &target), "failed to legalize operation 'func.call'");
}

#[test]
fn casts_join_converted_and_unconverted_ops() {
    let converter = widening();
    let text = convert(false, &all_but_math(&converter), &converter, &retyping());
    assert_holds(&text, "@f(%arg0: f64, %arg1: i1) -> f64 { %0 = arith.addf %arg0, %arg0 : f64");
    assert_holds(&text, "unrealized_conversion_cast %0 : f64 to f32 %2 = math.sqrt %1 : f32");
    assert_eq!(text.matches(UNREALIZED_CAST).count(), 2, "{text}");
    let faults = convert(true, &all_but_math(&converter), &converter, &retyping());
    assert_holds(&faults, "no materialization turns f64 into f32");
}

#[test]
fn materializations_take_the_place_of_casts() {
    let mut converter = widening();
    converter.add_source_materialization(|b, value, ty| Some(b.convert("arith.truncf", value, ty)));
    converter.add_target_materialization(|b, value, ty| Some(b.convert("arith.extf", value, ty)));
    let text = convert(true, &all_but_math(&converter), &converter, &retyping());
    assert_holds(
        &text,
        "arith.truncf %0 : f64 to f32 %2 = math.sqrt %1 : f32 %3 = arith.extf %2 : f32 to f64",
    );
    assert_holds(&text, "call @f(%3, %arg1) : (f64, i1) -> f64");
}

#[test]
fn what_a_pattern_makes_is_converted_too() {
    let mut target = ConversionTarget::new();
    target.add_illegal_dialect("math");
    let mut patterns = RewritePatternSet::new();
    patterns.add("math.sqrt", |_, _, _| Err("not today".into()));
    let run = |patterns: &_| convert(false, &target, &TypeConverter::new(), patterns);
    assert_holds(&run(&patterns), "a pattern declined it: not today");

    let renames = |patterns: &mut RewritePatternSet, from, to: &'static str| {
        patterns.add(from, move |op, operands, rewriter| {
            rewriter.replace_op(op, &[rewriter.builder().unary(to, operands[0])]);
            Ok(())
        });
    };
    renames(&mut patterns, "math.sqrt", "math.exp");
    assert_holds(&run(&patterns), "failed to legalize operation 'math.exp'");
    renames(&mut patterns, "math.exp", "math.log");
    renames(&mut patterns, "math.log", "math.exp");
    assert_holds(&run(&patterns), "they form a cycle");
}

#[test]
fn an_erased_op_must_have_no_users() {
    let mut patterns = RewritePatternSet::new();
    patterns.add("math.sqrt", |op, _, rewriter| {
        rewriter.erase_op(op);
        Ok(())
    });
    let faults = convert(false, &ConversionTarget::new(), &TypeConverter::new(), &patterns);
    assert_holds(&faults, "a pattern erased 'math.sqrt', but 'func.call' still uses it");
}

#[test]
fn inlining_refuses_to_blow_up() {
    let scratch = Scratch::new();
    let levels = (1..=64).map(|level| format!("def f{level}(x: tensor[?]) = f{0}(f{0}(x))", level - 1));
    scratch.write("calls.mg", format!("def f0(x: tensor[?]) = x + 1\n{}", { levels }.join("\n")));
    scratch.mgcc(&["--jit", "calls.mg", "-e", "f64", "[1]"]).fails(&["past the limit of 1000000 ops"]);
    scratch.mgcc(&["--jit", "calls.mg", "-e", "f5", "[1]"]).prints("[33]");
}

#[test]
fn a_long_chain_of_calls_is_inlined_once() {
    let function = |level: usize, body: &str| {
        format!(
            "func.func private @f{level}(%x: tensor<f64>) -> tensor<f64> {{ {body} return %y : tensor<f64> }}"
        )
    };
    let call = |level| format!("%y = func.call @f{level}(%x) : (tensor<f64>) -> tensor<f64>");
    let chain = (1..5000).map(|level| function(level, &call(level - 1))).join("\n");
    let first = function(0, "%y = mg.neg %x : tensor<f64> -> tensor<f64>");
    let scratch = Scratch::new();
    scratch.write(
        "chain.mlir",
        format!("{first}\n{chain}\n{}", function(5000, &call(4999)).replace("private ", "")),
    );
    scratch.shell("mgcc opt chain.mlir --mg-inline | grep -c func").prints("1");
}

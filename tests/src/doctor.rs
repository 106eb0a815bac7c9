//! The lowering doctor, on every list made by dropping one pass from a list that works, or swapping two.

use std::collections::BTreeSet;

use itertools::Itertools;
use mgcc::ir::{self, Op};
use mgcc::job::Job;
use mgcc::opt::doctor::{Diagnosis, examine};
use mgcc::opt::{self, Pass};
use mgcc::{Source, front};

use crate::support::{Scratch, repository};

const BUFFERIZE: &str = "one-shot-bufferize{bufferize-function-boundaries}";
const TO_LLVM: &str = "finalize-memref-to-llvm,convert-arith-to-llvm,convert-func-to-llvm,convert-cf-to-llvm,\
                       reconcile-unrealized-casts";

#[test]
fn a_loop() {
    check("loop.mlir", &format!("convert-scf-to-cf,{TO_LLVM}"));
}

#[test]
fn affine_complex_and_index() {
    let passes = "lower-affine,convert-scf-to-cf,convert-complex-to-llvm,convert-index-to-llvm";
    check("affine.mlir", &format!("{passes},{TO_LLVM}"));
}

#[test]
fn tensors_and_math() {
    let passes =
        "convert-linalg-to-loops,expand-strided-metadata,lower-affine,convert-scf-to-cf,convert-math-to-llvm";
    check("tensors.mlir", &format!("convert-elementwise-to-linalg,{BUFFERIZE},{passes},{TO_LLVM}"));
}

#[test]
fn vectors() {
    let passes =
        "lower-vector-multi-reduction,convert-vector-to-scf,convert-scf-to-cf,convert-vector-to-llvm";
    check("vectors.mlir", &format!("{passes},convert-ub-to-llvm,{TO_LLVM}"));
}

#[test]
fn mg_with_deallocation() {
    let passes = "buffer-deallocation-pipeline,convert-linalg-to-loops,convert-scf-to-cf";
    check("rows.mg", &format!("convert-mg-to-linalg,{BUFFERIZE},{passes},{TO_LLVM}"));
}

fn check(file: &str, working: &str) {
    let path = repository().join("tests/programs/opt/inputs").join(file);
    let context = ir::context();
    let module = front::read(&context, &Source::read(&path).unwrap()).unwrap();
    let examine = |passes: &[Pass]| examine(Op::module(&module), passes, &Job::new(Vec::new()));
    let working = opt::parse(working).unwrap();
    assert!(examine(&working).is_none());

    let mut cures = BTreeSet::new();
    for dropped in 0..working.len() {
        let mut passes = working.clone();
        let name = passes.remove(dropped).name;
        let Some(diagnosis) = examine(&passes) else {
            assert_eq!(name, "buffer-deallocation-pipeline", "only memory is lost without it");
            continue;
        };
        let context = format!("without {name}:\n{}", diagnosis.faults);
        for fault in &diagnosis.faults.0 {
            assert!(fault.to_string().contains(&format!("the pass `{name}` is missing")), "{context}");
        }
        cures.insert(cure(&diagnosis, &working, &context));
    }
    for [first, second] in (0..working.len()).array_combinations() {
        let mut passes = working.clone();
        passes.swap(first, second);
        let Some(diagnosis) = examine(&passes) else {
            cures.insert(opt::flags(&passes));
            continue;
        };
        let context = format!("{}:\n{}", opt::flags(&passes), diagnosis.faults);
        for fault in &diagnosis.faults.0 {
            let text = fault.to_string();
            let (early, late) = text.split_once("` ran before `").unwrap_or_else(|| panic!("{context}"));
            let [early, late] = [early.rsplit('`').next(), late.split('`').next()].map(|name| {
                working
                    .iter()
                    .position(|pass| Some(&*pass.name) == name)
                    .unwrap_or_else(|| panic!("{context}"))
            });
            // The two that it names are in the wrong order because of the swap.
            let is_inverted = first <= late && late < early && early <= second;
            assert!(is_inverted && (late == first || early == second), "{context}");
        }
        cures.insert(cure(&diagnosis, &working, &context));
    }

    // MLIR's own tools agree that each cure works, and each list that the doctor passed.
    let scratch = Scratch::new();
    scratch.shell(&format!("mgcc opt '{}' --convert-mg-to-linalg -o in.mlir", path.display())).succeeds();
    for flags in cures {
        let flags = flags.replace("--convert-mg-to-linalg", "");
        scratch.shell(&format!("mlir-opt in.mlir {flags} | mlir-translate --mlir-to-llvmir")).succeeds();
    }
}

/// The flags of the cure, which has the passes of the working list and no other.
fn cure(diagnosis: &Diagnosis, working: &[Pass], context: &str) -> String {
    let cure = diagnosis.cure.as_ref().unwrap_or_else(|| panic!("no cure {context}"));
    let names = |passes: &[Pass]| passes.iter().map(|pass| pass.name.clone()).sorted().collect_vec();
    assert_eq!(names(cure), names(working), "{context}");
    opt::flags(cure)
}

//! Brings upstream's many ways to write a loop nest to one: `linalg.generic`.

use super::{checks, decompose, stock};
use crate::diagnostic::Result;
use crate::ir::{Op, run_pipeline};
use crate::job::Job;
use melior::ir::TypeLike;

pub fn run(module: Op, _: &Job) -> Result<()> {
    // A script of the transform dialect is for `--passes`, and no part of the program.
    let is_script = |op: &Op| op.dialect() == "transform" || op.has("transform.with_named_sequence");
    module.body().ops().into_iter().filter(is_script).for_each(Op::erase);
    // Before any of MLIR's passes folds a load from one.
    checks::unprotect_constants(module);
    module.descendants().into_iter().for_each(decompose::run);
    let ops = module.descendants();
    let is_elementwise = |op: &Op| {
        matches!(op.dialect(), "arith" | "math" | "complex")
            && op.operands().iter().any(|x| x.ty().is_tensor())
    };
    let is_named = |op: &Op| {
        op.dialect() == "linalg"
            && !stock::is_among(op.name(), &["linalg.generic", "linalg.yield", "linalg.index"])
    };
    let steps = [
        (ops.iter().any(is_elementwise), "convert-elementwise-to-linalg"),
        (ops.iter().any(is_named), "linalg-generalize-named-ops"),
    ];
    let passes: Vec<_> = steps.into_iter().filter(|step| step.0).map(|step| step.1).collect();
    if passes.is_empty() {
        return Ok(());
    }
    run_pipeline(module, &passes.join(","))
}

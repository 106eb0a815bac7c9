//! Lowers what no kernel took, `linalg` and the like, to loops of scalar ops for LLVM to optimise.

use super::stock::{self, Step};
use super::{failure, masks, repairs, vectors};
use crate::diagnostic::Result;
use crate::ir::{AttributeExt, Op, TypeExt, mark};
use crate::job::Job;

/// The steps that bring out the loads, stores and divisions inside other ops.
const EXPOSE: &[Step] = &[
    (&["memref.realloc"], "expand-realloc"),
    (&["bufferization.*"], "convert-bufferization-to-memref"),
    (&["affine.delinearize_index", "affine.linearize_index"], "affine-expand-index-ops"),
    (&["affine.*"], "lower-affine"),
    (&["vector.mask"], "func.func(lower-vector-mask)"),
];

/// Unless it unrolls, this pass puts `alloca`s in loops.
const TRANSFERS: &[Step] =
    &[(&["vector.transfer_*"], "convert-vector-to-scf{full-unroll=true},lower-affine")];

const TO_LOOPS: &[Step] = &[
    (&["linalg.*"], "convert-linalg-to-loops,lower-affine"),
    (&["complex.*"], "convert-complex-to-standard"),
];

const LOOPS: &[&str] = &["scf.for", "scf.forall", "scf.parallel", "scf.while", "linalg.*"];

pub fn run(module: Op, job: &Job) -> Result<()> {
    expose(module)?;
    repairs::run(module);
    for function in module.body().ops().into_iter().filter(|op| !op.has(mark::KERNEL)) {
        remark_on_loops(function, job);
        function.descendants().into_iter().for_each(vectors::unroll);
        function.descendants().into_iter().for_each(masks::simplify);
        if needs_optimizer(function) {
            module.set_attribute(mark::OPTIMIZE, ());
        }
    }
    stock::run(module, TO_LOOPS)?;
    let is_narrow_math = |op: &Op| {
        op.dialect() == "math" && op.operand(0).ty().holds_floats() && op.operand(0).ty().bits() < 32
    };
    if module.descendants().iter().any(is_narrow_math) {
        crate::ir::run_pipeline(module, "math-extend-to-supported-types")?;
    }
    Ok(())
}

pub(super) fn expose(module: Op) -> Result<()> {
    failure::pin_assertions(module);
    stock::run(module, EXPOSE)?;
    module.descendants().into_iter().for_each(vectors::make_transfer);
    stock::run(module, TRANSFERS)
}

fn is_loop(op: Op) -> bool {
    stock::is_among(op.name(), LOOPS) && !op.regions().is_empty() && !op.has(mark::RARE)
}

fn needs_optimizer(function: Op) -> bool {
    function.blocks().len() > 1 || function.descendants().into_iter().any(is_loop)
}

fn remark_on_loops(function: Op, job: &Job) {
    for op in function.descendants().into_iter().filter(|&op| is_loop(op) && !op.ancestors().any(is_loop)) {
        let why = match op.dialect() {
            "linalg" => match op.attribute(mark::UNFIT).and_then(|why| why.text()) {
                Some(why) => format!("`{}` fits no kernel, since {why}", op.name()),
                None => format!("`{}` fits no kernel", op.name()),
            },
            _ => "a loop that the program writes out keeps its order".to_owned(),
        };
        job.remark([op.location()], format!("{why}: MLIR's lowering and LLVM's optimizer, on one thread"));
    }
}

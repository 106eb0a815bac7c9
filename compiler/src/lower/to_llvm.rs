//! The last step to the `llvm` dialect: MLIR's passes, our memory and failure, and a full conversion.

use melior::ir::TypeLike;

use super::stock::{self, Step};
use super::{failure, frame, memory, stack, symbols};
use crate::conversion::{ConversionTarget, Mode, RewritePatternSet, TypeConverter, apply_conversion};
use crate::diagnostic::Result;
use crate::ir::{Builder, Op, TypeExt, mark, run_pipeline};
use crate::job::Job;

/// What must become simpler ops first.
const EXPANSIONS: &[Step] = &[
    (&["vector.multi_reduction"], "func.func(lower-vector-multi-reduction)"),
    (&["vector.print"], "convert-vector-to-scf"),
    (&["memref.reshape"], "memref-expand"),
    (&["memref.subview", "memref.expand_shape", "memref.collapse_shape"], "expand-strided-metadata"),
    (&["affine.*"], "lower-affine"),
    (&["math.clampf"], "math-expand-ops{ops=clampf}"),
    (&["math.ipowi", "math.fpowi"], "convert-math-to-funcs"),
    // The second pass would also make calls of what has an instruction.
    (
        &["math.acosh", "math.asinh", "math.atanh", "math.cbrt", "math.erf", "math.erfc"],
        "convert-math-to-llvm,convert-math-to-libm",
    ),
];

/// The `vector` ops that `convert-to-llvm` takes as they are, if they have one dimension.
const DIRECT_VECTOR_OPS: &[&str] = &[
    "vector.bitcast",
    "vector.broadcast",
    "vector.deinterleave",
    "vector.extract",
    "vector.fma",
    "vector.from_elements",
    "vector.gather",
    "vector.insert",
    "vector.interleave",
    "vector.load",
    "vector.maskedload",
    "vector.maskedstore",
    "vector.print",
    "vector.reduction",
    "vector.scatter",
    "vector.shuffle",
    "vector.store",
    "vector.to_elements",
];

pub fn run(module: Op, job: &Job) -> Result<()> {
    failure::pin_assertions(module);
    let structured: Vec<_> = module.functions().into_iter().filter(|op| op.blocks().len() == 1).collect();
    structured.iter().for_each(|function| function.set_attribute(STRUCTURED, ()));
    for function in module.functions().into_iter().filter(|op| !op.has(mark::KERNEL)) {
        stack::confine(function, job.checked);
    }
    stock::run(module, EXPANSIONS)?;
    memory::lower(module);

    let ops = module.descendants();
    let mut passes = Vec::new();
    if ops.iter().any(|op| op.dialect() == "scf") {
        passes.push("convert-scf-to-cf{allow-pattern-rollback=false}");
    }
    if ops.iter().any(|&op| op.dialect() == "vector" && !is_direct(op)) {
        passes.push("convert-vector-to-llvm{force-32bit-vector-indices=false}");
    }
    if ops.iter().any(|op| op.dialect() != "llvm") {
        passes.push("convert-to-llvm{allow-pattern-rollback=false},reconcile-unrealized-casts");
        run_pipeline(module, &passes.join(","))?;
    }

    for function in module.body().ops().into_iter().filter(|op| op.name() == "llvm.func") {
        if let Some(cpu) = function.attribute(mark::CPU) {
            function.set_attribute("target_cpu", cpu);
        }
        if function.has(STRUCTURED) {
            function.remove_attribute(STRUCTURED);
            hoist_allocas(function);
        }
    }
    last_word(module)?;
    symbols::merge_declarations(module)?;
    frame::thread(module)?;
    symbols::internalize(module);
    Ok(())
}

/// Marks a function whose only loops were `scf`'s, where stack space lasts for one iteration.
const STRUCTURED: &str = "mg.structured";

fn is_direct(op: Op) -> bool {
    let mut types = op.operands().into_iter().chain(op.results()).map(|value| value.ty());
    let spreads_vector = op.name() == "vector.broadcast" && op.operand(0).ty().is_vector();
    DIRECT_VECTOR_OPS.contains(&op.name())
        && !spreads_vector
        && types.all(|ty| !ty.is_vector() || ty.sizes().len() == 1)
}

/// Moves `alloca`s of constant size to the entry block: in a loop, they would overflow the stack.
fn hoist_allocas(function: Op) {
    let entry = function.body();
    for alloca in function.descendants().into_iter().filter(|op| op.name() == "llvm.alloca") {
        if let Some(count) = alloca.operand(0).defined_by("llvm.mlir.constant")
            && alloca.block() != Some(entry)
        {
            let b = Builder::at_start(entry, alloca.location());
            alloca.set_operand(0, b.copy(count, &mut Default::default()).result(0));
            b.insert(alloca);
        }
    }
}

/// Reports each kind of op that is not in the `llvm` dialect.
fn last_word(module: Op) -> Result<()> {
    let mut target = ConversionTarget::new();
    target.add_legal_dialect("llvm");
    apply_conversion(module, Mode::Full, &target, &TypeConverter::new(), &RewritePatternSet::new())
}

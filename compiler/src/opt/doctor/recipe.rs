//! Orders of passes that work for any program, from which a cure takes what it needs.

use super::trial::{Census, Sign};
use crate::lower::stock::is_among;
use crate::opt::Pass;
use crate::pipeline::PASSES;

/// A place in the order of lowering.
pub struct Row {
    /// A pass, as a flag without its dashes. A name that ends in `*` stands for all that begin so.
    flag: &'static str,
    /// The ops for which it is worth trying. If there are none, a cure never adds it.
    wanted_by: &'static [&'static str],
}

/// Among ops, stands for any op on tensors.
const TENSORS: &str = "tensors";

/// MLIR's lowerings, each before those that take what it makes.
const STOCK: &[(&str, &[&str])] = &[
    ("convert-mg-to-linalg", &["mg.*"]),
    ("convert-elementwise-to-linalg", &[TENSORS]),
    ("convert-tensor-to-linalg", &[]),
    ("empty-tensor-to-alloc-tensor", &[]),
    ("one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops", &[TENSORS]),
    ("expand-realloc", &["memref.realloc"]),
    ("ownership-based-buffer-deallocation", &[]),
    ("buffer-*", &[]),
    ("bufferization-lower-deallocations", &["bufferization.dealloc"]),
    ("convert-bufferization-to-memref", &["bufferization.*"]),
    ("convert-linalg-to-affine-loops", &[]),
    ("convert-linalg-to-parallel-loops", &[]),
    ("convert-linalg-to-loops", &["linalg.*"]),
    ("affine-expand-index-ops", &["affine.delinearize_index", "affine.linearize_index"]),
    ("affine-*", &[]),
    ("lower-vector-mask", &["vector.mask"]),
    ("lower-vector-multi-reduction", &["vector.multi_reduction"]),
    ("convert-vector-to-scf", &["vector.transfer_*", "vector.print"]),
    ("memref-expand", &["memref.*"]),
    ("expand-strided-metadata", &["memref.*"]),
    ("lower-affine", &["affine.*"]),
    ("scf-*", &[]),
    ("convert-scf-to-openmp", &[]),
    ("convert-complex-to-standard", &["complex.*"]),
    ("math-expand-ops=ops=clampf", &["math.clampf"]),
    ("convert-math-to-funcs", &["math.ipowi"]),
    ("arith-expand", &[]),
    ("convert-scf-to-cf", &["scf.*"]),
    ("convert-math-to-llvm", &["math.*"]),
    ("convert-math-to-libm", &["math.*"]),
    ("convert-complex-to-llvm", &["complex.*"]),
    ("convert-vector-to-llvm", &["vector.*"]),
    ("finalize-memref-to-llvm", &["memref.*"]),
    ("convert-index-to-llvm", &["index.*"]),
    ("convert-arith-to-llvm", &["arith.*"]),
    ("llvm-request-c-wrappers", &[]),
    ("convert-func-to-llvm", &["func.*"]),
    ("convert-cf-to-llvm", &["cf.*"]),
    ("convert-ub-to-llvm", &["ub.*"]),
    ("convert-openmp-to-llvm", &[]),
    ("convert-to-llvm", &[]),
    ("reconcile-unrealized-casts", &["builtin.unrealized_conversion_cast"]),
];

pub fn stock() -> Vec<Row> {
    STOCK.iter().map(|&(flag, wanted_by)| Row { flag, wanted_by }).collect()
}

/// Our own pipeline.
pub fn ours() -> Vec<Row> {
    PASSES.iter().map(|pass| Row { flag: pass.flag, wanted_by: &["*"] }).collect()
}

impl Row {
    pub fn pass(&self) -> Pass {
        Pass::from_flag(self.flag)
    }

    pub fn holds(&self, pass: &Pass) -> bool {
        is_among(&pass.name, &[&self.pass().name])
    }

    pub fn is_wanted(&self, census: &Census) -> bool {
        census.keys().any(|sign| match sign {
            Sign::Op(name) => is_among(name, self.wanted_by),
            Sign::Tensor => self.wanted_by.contains(&TENSORS),
            Sign::CastTo(_) => false,
        })
    }
}

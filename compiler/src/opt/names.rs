//! The names of passes: ours, MLIR's, and those that MLIR once had.

use crate::pipeline::{self, PASSES};

/// The name and summary of each pass that MLIR's headers declare. Its C API cannot list them.
pub const MLIR_PASSES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/passes.rs"));

const BUFFERIZE: &str = "one-shot-bufferize";

/// Passes of 2021 and after that are gone, each with what took its place.
const RETIRED: &[(&str, &str)] = &[
    ("arith-bufferize", BUFFERIZE),
    ("buffer-deallocation", "buffer-deallocation-pipeline"),
    ("bufferization-bufferize", BUFFERIZE),
    ("convert-linalg-to-llvm", "convert-linalg-to-loops"),
    ("convert-memref-to-llvm", "finalize-memref-to-llvm"),
    ("convert-scf-to-std", "convert-scf-to-cf"),
    ("convert-std-to-llvm", "convert-to-llvm"),
    ("finalizing-bufferize", BUFFERIZE),
    ("func-bufferize", BUFFERIZE),
    ("linalg-bufferize", BUFFERIZE),
    ("linalg-comprehensive-module-bufferize", BUFFERIZE),
    ("linalg-init-tensor-to-alloc-tensor", "empty-tensor-to-alloc-tensor"),
    ("scf-bufferize", BUFFERIZE),
    ("shape-bufferize", BUFFERIZE),
    ("std-bufferize", BUFFERIZE),
    ("std-expand", "arith-expand"),
    ("tensor-bufferize", BUFFERIZE),
    ("tensor-constant-bufferize", BUFFERIZE),
    ("vector-bufferize", BUFFERIZE),
];

/// Every pass that a hint may name: ours, then MLIR's.
pub fn all() -> impl Iterator<Item = &'static str> {
    // These are made of other passes, and no header declares them.
    let pipelines = ["buffer-deallocation-pipeline", "sparsifier", "tosa-to-linalg-pipeline"];
    PASSES.iter().map(|pass| pass.flag).chain(MLIR_PASSES.iter().map(|pass| pass.0)).chain(pipelines)
}

pub(super) fn ours(name: &str) -> Option<&'static pipeline::Pass> {
    PASSES.iter().find(|pass| pass.flag == name)
}

/// What took the place of a retired pass.
pub(super) fn successor(name: &str) -> Option<&'static str> {
    RETIRED.iter().find(|retired| retired.0 == name).map(|retired| retired.1)
}

//! Fuses `linalg.generic` ops on tensors into the stages of kernels, in linear time.
//!
//! [`graph`] reads a run of ops, [`choose`] assigns each to stages, from the last to the first, and
//! [`rewrite`] makes one op of each stage. Fusion moves and repeats ops, and never changes them.

mod choose;
mod graph;
mod rewrite;

use self::graph::Graph;
use super::simplify::{blocks, has_tensors, is_barrier, remove_dead};
use crate::diagnostic::Result;
use crate::ir::Op;
use crate::job::Job;
use crate::lower::checks;

pub fn run(module: Op, job: &Job) -> Result<()> {
    for function in module.functions() {
        let generics =
            function.descendants().into_iter().filter(|&op| op.name() == "linalg.generic" && has_tensors(op));
        if generics.map(|op| checks::sizes(op, job)).count() == 0 {
            continue;
        }
        for block in blocks(function) {
            for run in block.ops().split(|&op| is_barrier(op)) {
                let graph = Graph::new(run);
                rewrite::rewrite(&graph, &choose::choose(&graph, job));
            }
        }
        remove_dead(function);
    }
    Ok(())
}

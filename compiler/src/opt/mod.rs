//! Lists of passes that a user chooses, ours and MLIR's alike, and the doctor for lists that do not lower.

pub mod doctor;
pub mod names;
mod parse;
mod pass;

pub use parse::parse;
pub use pass::{Pass, flags};

use crate::diagnostic::Result;
use crate::ir::Op;
use crate::job::Job;
use crate::pipeline::Stage;

/// Runs the passes of `--passes`, ahead of our own pipeline.
///
/// A pass that MLIR has retired, or one of ours that ends the life of tensors, stands for our pipeline. So
/// the run stops there, and the passes after it are only checked.
pub(crate) fn run_first(module: Op, passes: &str) -> Result<()> {
    let passes = parse(passes)?;
    let is_retired = |pass: &Pass| names::successor(&pass.name).is_some();
    let is_late = |pass: &Pass| names::ours(&pass.name).is_some_and(|pass| pass.stage > Stage::Fused);
    passes.iter().filter(|pass| !is_retired(pass)).try_for_each(|pass| pass.check(module.context()))?;
    // No pass that runs here asks what the target is.
    let job = Job::new(Vec::new());
    let mut first = passes.iter().take_while(|pass| !is_retired(pass) && !is_late(pass));
    first.try_for_each(|pass| pass.run(module, &job))
}

//! The lowering doctor: says why a list of passes does not take a program to LLVM IR, and corrects it.
//!
//! It knows of no op which pass lowers it. It finds a list that works, as near the user's as it can, by
//! trying lists on copies of the program. Then it compares what each pass did in the two runs.

mod cause;
mod cure;
mod recipe;
mod trial;

use self::cause::Case;
use self::trial::Patient;
use super::Pass;
use crate::diagnostic::Error;
use crate::ir::Op;
use crate::job::Job;

/// What is wrong with a list of passes.
#[derive(Clone, Debug)]
pub struct Diagnosis {
    /// One fault for each kind of op that is left, or those of the pass that failed.
    pub faults: Error,
    /// A list that was tried, and gave LLVM IR.
    pub cure: Option<Vec<Pass>>,
}

/// Diagnoses `passes` on `module`, which it does not change. There is no diagnosis if they give LLVM IR.
pub fn examine(module: Op, passes: &[Pass], job: &Job) -> Option<Diagnosis> {
    let patient = Patient { module, job };
    let run = patient.run(passes);
    if run.works() {
        return None;
    }
    let cure = cure::find(&patient, passes);
    let faults = Case { patient: &patient, passes, run: &run, cure: &cure }.faults();
    Some(Diagnosis { faults, cure: cure.run.works().then(|| cure::passes(&cure.steps)) })
}

/// Whether the module holds only ops that LLVM IR can be made of.
pub fn is_lowered(module: Op) -> bool {
    module.descendants().into_iter().all(trial::is_translatable)
}

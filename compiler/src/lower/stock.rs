//! Running MLIR's own passes, each only if the module has an op that it handles.

use rustc_hash::FxHashSet;

use crate::diagnostic::Result;
use crate::ir::{Op, run_pipeline};

/// A pipeline, after the ops that call for it. A name that ends in `*` stands for all that begin so.
pub type Step = (&'static [&'static str], &'static str);

/// Runs, in order, the steps that are called for when their turn comes.
pub fn run(module: Op, steps: &[Step]) -> Result<()> {
    let mut present = names(module);
    for (wanted, passes) in steps {
        if present.iter().any(|name| is_among(name, wanted)) {
            run_pipeline(module, passes)?;
            present = names(module);
        }
    }
    Ok(())
}

pub fn is_among(name: &str, patterns: &[&str]) -> bool {
    patterns
        .iter()
        .any(|&pattern| pattern.strip_suffix('*').map_or(name == pattern, |start| name.starts_with(start)))
}

fn names(module: Op<'_>) -> FxHashSet<&str> {
    module.descendants().into_iter().map(Op::name).collect()
}

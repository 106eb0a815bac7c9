//! Tidies code on tensors for fusion, in linear time: exact folding, common subexpressions and dead code.

mod checks;
mod dead;
mod fold;
mod reductions;
mod slices;

use melior::ir::TypeLike;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::checks::hoist_checks;
pub use self::dead::{is_pure, remove_dead};
use super::origins::Origins;
use crate::diagnostic::Result;
use crate::ir::{Block, Builder, Fingerprint, Op, Value, is_memref};
use crate::job::Job;
use crate::kernel::describe::Nest;
use crate::lower;

pub fn run(module: Op, job: &Job) -> Result<()> {
    for function in module.functions() {
        let on_tensors: Vec<_> = function.descendants().into_iter().filter(|&op| has_tensors(op)).collect();
        if on_tensors.is_empty() {
            continue;
        }
        on_tensors.into_iter().for_each(|op| lower::checks::sizes(op, job));
        for block in blocks(function) {
            let mut simplifier = Simplifier::default();
            block.ops().into_iter().for_each(|op| simplifier.simplify(op));
        }
        remove_dead(function);
        hoist_checks(function.body());
    }
    Ok(())
}

pub fn has_tensors(op: Op) -> bool {
    op.operands().into_iter().chain(op.results()).any(|value| value.ty().is_tensor())
}

/// Whether no op may move past this one: it may write the memory behind a tensor, or take long.
pub fn is_barrier(op: Op) -> bool {
    let has_buffers = op.operands().iter().any(|operand| is_memref(operand.ty()));
    has_buffers || op.name().contains(".call") || (!op.regions().is_empty() && Nest::of(op).is_err())
}

/// The blocks of a function that may hold ops on tensors, outer ones first.
pub fn blocks(function: Op<'_>) -> Vec<Block<'_>> {
    let holders = function.descendants().into_iter().filter(|op| matches!(op.dialect(), "scf" | "affine"));
    std::iter::once(function).chain(holders).flat_map(Op::blocks).collect()
}

/// The ops of a block since its last [barrier](is_barrier), which alone may be moved to the op at hand.
type Run<'c> = FxHashSet<Op<'c>>;

/// What has been seen of one block.
#[derive(Default)]
struct Simplifier<'c> {
    origins: Origins<'c>,
    run: Run<'c>,
    /// The first op to compute each thing, by its code and its inputs.
    first: FxHashMap<(Vec<usize>, Vec<Value<'c>>), Op<'c>>,
}

impl<'c> Simplifier<'c> {
    /// Folds an op, then takes the ops that this has put before it, and then the op itself.
    fn simplify(&mut self, op: Op<'c>) {
        let mark = Builder::before(op).bool(false).definition().expect("a constant is an op");
        let folded = fold::fold(op, &self.origins, &self.run);
        fold::fold_body(op);
        let added: Vec<_> =
            std::iter::successors(mark.next(), |op| op.next()).take_while(|&new| new != op).collect();
        mark.erase();
        match folded {
            Some(value) => op.replace(&[value]),
            None if fold::always_holds(op) => return op.erase(),
            None => {}
        }
        added.into_iter().chain(folded.is_none().then_some(op)).for_each(|op| self.share(op));
    }

    /// Replaces an op with an earlier one that computes or checks the same.
    fn share(&mut self, op: Op<'c>) {
        if is_barrier(op) {
            self.run = Run::default();
        }
        let mut print = Fingerprint::default();
        if is_pure(op) && op.name() != "arith.constant" {
            print.op(op);
        } else if op.name() == "cf.assert" {
            print.value(op.operand(0));
        } else {
            return self.origins.add(op);
        }
        match *self.first.entry(print.finish()).or_insert(op) {
            first if first == op => {
                self.origins.add(op);
                self.run.insert(op);
            }
            first => op.replace(&first.results()),
        }
    }
}

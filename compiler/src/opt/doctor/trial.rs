//! Runs passes on a copy of the program, and records what each leaves.

use indexmap::IndexMap;
use melior::ir::TypeLike;
use rustc_hash::FxHashMap;

use crate::backend::translate_to_text;
use crate::conversion::UNREALIZED_CAST;
use crate::diagnostic::{Error, Place};
use crate::ir::{Module, Op, Type};
use crate::job::Job;
use crate::opt::Pass;

/// The program, before any pass.
pub struct Patient<'a, 'c> {
    pub module: Op<'c>,
    pub job: &'a Job,
}

/// Something that a census counts.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Sign<'c> {
    Op(String),
    CastTo(Type<'c>),
    Tensor,
}

pub type Census<'c> = FxHashMap<Sign<'c>, usize>;

/// A copy of the program, part of the way through a list of passes.
pub struct Trial<'a, 'c> {
    job: &'a Job,
    copy: Module<'c>,
    run: Run<'c>,
}

/// What a list of passes did.
#[derive(Default)]
pub struct Run<'c> {
    /// The census before the first pass, and after each that succeeded.
    pub history: Vec<Census<'c>>,
    /// The fault of the pass after those.
    pub failure: Option<Error>,
    /// If all succeeded, an op of each kind that LLVM IR cannot be made of.
    pub left: Vec<Left<'c>>,
    /// If none is left, the fault of the translation.
    pub untranslatable: Option<Error>,
}

/// An op that is left.
pub struct Left<'c> {
    pub name: String,
    pub place: Option<Place>,
    /// The type of an operand that is cast from converted code, for this op's sake.
    pub crossing: Option<Type<'c>>,
}

impl<'a, 'c> Patient<'a, 'c> {
    pub fn start(&self) -> Trial<'a, 'c> {
        let run = Run { history: vec![census(self.module)], ..Run::default() };
        Trial { job: self.job, copy: self.module.copy_module(), run }
    }

    /// A trial that has had these passes, or as many as succeeded.
    pub fn after<'p>(&self, passes: impl IntoIterator<Item = &'p Pass>) -> Trial<'a, 'c> {
        let mut trial = self.start();
        passes.into_iter().for_each(|pass| trial.apply(pass));
        trial
    }

    pub fn run(&self, passes: &[Pass]) -> Run<'c> {
        self.after(passes).finish()
    }
}

impl<'c> Trial<'_, 'c> {
    /// Runs a pass, unless one has failed.
    pub fn apply(&mut self, pass: &Pass) {
        if self.has_failed() {
            return;
        }
        let module = Op::module(&self.copy);
        // These change nothing, and have written their output once already.
        let only_writes = ["print-ir", "print-op-stats", "snapshot-op-locations", "view-op-graph"];
        match if only_writes.contains(&&*pass.name) { Ok(()) } else { pass.run(module, self.job) } {
            Ok(()) => self.run.history.push(census(self.module())),
            Err(failure) => self.run.failure = Some(failure),
        }
    }

    pub fn has_failed(&self) -> bool {
        self.run.failure.is_some()
    }

    pub fn census(&self) -> &Census<'c> {
        self.run.census()
    }

    pub fn finish(mut self) -> Run<'c> {
        if !self.has_failed() {
            self.run.left = left(self.module());
            if self.run.left.is_empty() {
                self.run.untranslatable = translate_to_text(self.module()).err();
            }
        }
        self.run
    }

    /// The types that are read from it belong to the context, and outlive the copy.
    fn module(&self) -> Op<'c> {
        Op::wrap(Op::module(&self.copy).raw())
    }
}

impl<'c> Run<'c> {
    /// The census after the last pass that succeeded.
    pub fn census(&self) -> &Census<'c> {
        &self.history[self.history.len() - 1]
    }

    pub fn works(&self) -> bool {
        self.failure.is_none() && self.left.is_empty() && self.untranslatable.is_none()
    }

    /// The positions of the passes after which there is more of `sign` than before.
    pub fn makers(&self, sign: &Sign) -> Vec<usize> {
        self.positions(sign, |before, after| after > before)
    }

    /// The position of the last pass after which there is less of `sign` than before.
    pub fn remover(&self, sign: &Sign) -> Option<usize> {
        self.positions(sign, |before, after| after < before).pop()
    }

    fn positions(&self, sign: &Sign, is_wanted: fn(usize, usize) -> bool) -> Vec<usize> {
        let counts = Vec::from_iter(self.history.iter().map(|census| census.get(sign).copied().unwrap_or(0)));
        (1..counts.len())
            .filter(|&after| is_wanted(counts[after - 1], counts[after]))
            .map(|after| after - 1)
            .collect()
    }
}

pub fn is_translatable(op: Op) -> bool {
    matches!(op.dialect(), "llvm" | "omp" | "arm_neon" | "arm_sme" | "arm_sve")
}

fn census(module: Op<'_>) -> Census<'_> {
    let ops = Vec::from_iter(module.descendants().into_iter().filter(|&op| !is_translatable(op)));
    let names = itertools::Itertools::counts(ops.iter().map(|op| op.name()));
    let mut census = Census::from_iter(names.into_iter().map(|(name, count)| (Sign::Op(name.into()), count)));
    for op in ops {
        let is_cast = op.name() == UNREALIZED_CAST;
        let values = op.operands().into_iter().chain(op.results());
        let tensors = values.filter(|value| value.ty().is_tensor()).map(|_| Sign::Tensor);
        let casts = op.result_types().into_iter().filter(|_| is_cast).map(Sign::CastTo);
        tensors.chain(casts).for_each(|sign| *census.entry(sign).or_default() += 1);
    }
    census
}

fn left(module: Op<'_>) -> Vec<Left<'_>> {
    // A terminator goes with the op around it.
    let is_own_fault = |op: &Op| {
        let ends_own_dialect = op.parent().is_some_and(|parent| parent.dialect() == op.dialect())
            && op.block().and_then(|block| block.terminator()) == Some(*op);
        !is_translatable(*op) && !ends_own_dialect
    };
    let mut kinds = IndexMap::<_, Left>::new();
    for op in module.descendants().into_iter().filter(is_own_fault) {
        // Every `index` is cast so, which tells nothing.
        let cast = op.operands().into_iter().filter(|value| value.defined_by(UNREALIZED_CAST).is_some());
        let crossing = cast.map(|value| value.ty()).find(|ty| !ty.is_index());
        let found = Left { name: op.name().to_owned(), place: Place::of(op.location()), crossing };
        let worth = |left: &Left| (left.place.is_some(), left.crossing.is_some());
        if kinds.get(op.name()).is_none_or(|kept| worth(&found) > worth(kept)) {
            kinds.insert(op.name(), found);
        }
    }
    kinds.into_values().collect()
}

//! The one road from a verified module to the `llvm` dialect: its stages, and the passes of each.

use std::fmt;
use std::ops::RangeBounds;
use std::str::FromStr;

use clap::ValueEnum;

use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::ir::Op;
use crate::job::Job;
use crate::{buffer, kernel, lower, math, tensor};

/// Every pass, in the order in which it runs.
#[rustfmt::skip]
pub const PASSES: &[Pass] = &[
    Pass::new(Stage::Linalg, "convert-mg-to-linalg", tensor::mg_to_linalg::run),
    Pass::new(Stage::Linalg, "mg-normalize", lower::normalize::run),
    Pass::new(Stage::Linalg, "mg-inline", tensor::inline::run),
    Pass::new(Stage::Linalg, "mg-simplify", tensor::simplify::run),
    Pass::new(Stage::Fused, "mg-fuse", tensor::fuse::run),
    Pass::new(Stage::Vector, "mg-plan-buffers", buffer::plan::run),
    Pass::new(Stage::Vector, "mg-one-shot-bufferize", buffer::one_shot::run),
    Pass::new(Stage::Vector, "mg-memref-kernels", kernel::on_buffers::run),
    Pass::new(Stage::LlvmDialect, "mg-insert-checks", lower::checks::run),
    Pass::new(Stage::LlvmDialect, "mg-lower-to-loops", lower::loops::run),
    Pass::new(Stage::LlvmDialect, "mg-expand-math", math::run),
    Pass::new(Stage::LlvmDialect, "mg-add-entries", lower::entry::run),
    Pass::new(Stage::LlvmDialect, "mg-lower-to-llvm", lower::to_llvm::run),
];

/// One of our own passes.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    /// The stage that it is part of.
    pub stage: Stage,
    /// Its name, which is also its flag in `mgcc opt`.
    pub flag: &'static str,
    pub run: fn(Op<'_>, &Job) -> Result<()>,
}

/// A form that a program takes on its way to machine code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, ValueEnum)]
pub enum Stage {
    /// The program as it was read
    Mg,
    /// linalg on tensors
    Linalg,
    /// linalg, with its ops fused
    Fused,
    /// Kernels of vector and scf ops, on buffers
    Vector,
    /// MLIR's llvm dialect
    LlvmDialect,
    /// Optimised LLVM IR
    Llvm,
    /// Assembly
    Asm,
}

/// Runs the passes of these stages.
pub fn run(module: Op, job: &Job, stages: impl RangeBounds<Stage>) -> Result<()> {
    PASSES.iter().filter(|pass| stages.contains(&pass.stage)).try_for_each(|pass| (pass.run)(module, job))
}

impl Pass {
    const fn new(stage: Stage, flag: &'static str, run: fn(Op<'_>, &Job) -> Result<()>) -> Self {
        Self { stage, flag, run }
    }
}

impl Stage {
    /// Every stage, in order.
    pub const ALL: [Self; 7] =
        [Self::Mg, Self::Linalg, Self::Fused, Self::Vector, Self::LlvmDialect, Self::Llvm, Self::Asm];
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

impl FromStr for Stage {
    type Err = crate::diagnostic::Error;

    fn from_str(name: &str) -> Result<Self> {
        ValueEnum::from_str(name, false).map_err(|_| {
            let unknown = Diagnostic::new(Kind::System, format!("unknown stage `{name}`"));
            unknown.note(format!("the stages are {}", itertools::join(Self::ALL, ", "))).into()
        })
    }
}

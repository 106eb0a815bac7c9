//! Takes a copy of a program, or of one function and what it uses, down the pipeline.

use melior::ir::Module;
use mgcc_runtime::{Layouts, Order};

use crate::diagnostic::Result;
use crate::interface::{public_functions, reachable};
use crate::ir::{Builder, Mapping, Op, mark};
use crate::job::Job;
use crate::pipeline::{self, Stage};

/// The part of a program to generate code for.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    /// Every function, for any call.
    Whole,
    /// The function with this name, for calls like this.
    Function(&'a str, Call),
}

/// What generated code assumes of its calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    pub layouts: Layouts,
    /// Whether the caller may give buffers for the results.
    pub has_outputs: bool,
}

impl Call {
    /// Assumes nothing.
    pub fn any() -> Self {
        Self { layouts: Layouts::default(), has_outputs: true }
    }
}

/// A copy of `part` of the program, after the passes up to and including those of `stage`.
pub fn lower<'c>(program: Op<'c>, part: Part, job: &Job, stage: Stage) -> Result<Module<'c>> {
    let copy = copy(program, part);
    let module = Op::module(&copy);
    pipeline::run(module, job, ..=stage.min(Stage::Fused))?;
    if stage > Stage::Fused {
        let call = if let Part::Function(_, call) = part { call } else { Call::any() };
        public_functions(module).into_iter().for_each(|function| specialize(function, call));
        pipeline::run(module, job, Stage::Vector..=stage)?;
    }
    Ok(copy)
}

fn copy<'c>(program: Op<'c>, part: Part) -> Module<'c> {
    let copy = Module::new(program.location());
    let module = Op::module(&copy);
    program.attributes().into_iter().for_each(|(name, value)| module.set_attribute(name, value));
    let b = Builder::at_end(module.body(), module.location());
    let (ops, root) = match part {
        Part::Whole => (program.body().ops(), None),
        Part::Function(name, _) => (reachable(program, name), Some(name)),
    };
    for op in ops.into_iter().map(|op| b.copy(op, &mut Mapping::default())) {
        if root.is_some() && op.symbol() != root {
            op.set_attribute("sym_visibility", "private");
        }
    }
    copy
}

fn specialize(function: Op, call: Call) {
    if call.has_outputs {
        function.set_attribute(mark::DESTINATIONS, ());
    }
    for index in 0..function.body().arguments().len() {
        let layout = call.layouts.get(index);
        if layout.order != Order::Strided {
            function.set_argument_attribute(index, mark::LAYOUT, layout.order as i64);
        }
        for (name, size) in [(mark::INNER, layout.inner), (mark::OUTER, layout.outer)] {
            size.inspect(|&size| function.set_argument_attribute(index, name, size as i64));
        }
    }
}

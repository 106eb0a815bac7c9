//! Gives buffers to straight-line code on tensors, in one pass, and calls a kernel for each fused op.
//!
//! A view is only a pointer and strides, a buffer goes back to the pool after its last use, and a
//! result is computed in the buffer that the caller gets. Other functions are left to `one_shot`.

mod arguments;
mod kernels;
mod lifetimes;
mod pairs;
mod results;
mod views;

use indexmap::IndexSet;
use melior::ir::TypeLike;
use rustc_hash::{FxHashMap, FxHashSet};

use self::lifetimes::Lifetimes;
use self::results::Results;
use crate::diagnostic::Result;
use crate::interface::references;
use crate::ir::{Builder, DYNAMIC, Mapping, Op, Type, TypeExt, Value, mark};
use crate::job::Job;
use crate::kernel::Kernels;
use crate::kernel::describe::{Array, Nest, is_lane};
use crate::lower::entry;
use crate::tensor::simplify::has_tensors;

pub fn run(module: Op, job: &Job) -> Result<()> {
    entry::remember(module);
    let called: FxHashSet<_> = references(module).into_iter().map(|(_, name)| name).collect();
    let mut kernels = Kernels::new(module, job);
    for function in module.functions() {
        if !function.symbol().is_some_and(|name| called.contains(name)) && takes(function) {
            plan(function, &mut kernels, job);
        }
    }
    kernels.finish()
}

/// Whether the function has tensors, and all that it does with them is known here.
fn takes(function: Op) -> bool {
    let is_plain =
        |ty: Type| !ty.is_tensor() || (is_lane(ty.element()) && ty == ty.element().tensor(&ty.sizes()));
    let is_known = |op: Op| {
        let is_handled = match op.name() {
            "linalg.generic" => Nest::of(op).is_ok(),
            "bufferization.to_buffer" => views::is_printed(op),
            "tensor.dim" => op
                .operand(1)
                .as_integer()
                .is_some_and(|axis| (axis as usize) < op.operand(0).ty().sizes().len()),
            name => {
                views::is_view(op)
                    || matches!(name, "arith.constant" | "tensor.empty" | "tensor.extract" | "func.return")
            }
        };
        is_handled && op.parent() == Some(function) && op.result_types().into_iter().all(is_plain)
    };
    let (inputs, ops) = (function.signature().0, function.descendants());
    let mut on_tensors = ops.into_iter().filter(|&op| has_tensors(op)).peekable();
    function.blocks().len() == 1
        && function.body().terminator().is_some_and(|exit| exit.name() == "func.return")
        && (on_tensors.peek().is_some() || inputs.iter().any(|ty| ty.is_tensor()))
        && inputs.into_iter().all(is_plain)
        && on_tensors.all(is_known)
}

/// The state of the pass over one function.
struct Planner<'a, 'j, 'c> {
    kernels: &'a mut Kernels<'j, 'c>,
    /// Where each tensor is. One that is needed only for its sizes has a null pointer.
    arrays: FxHashMap<Value<'c>, Array<'c>>,
    nests: FxHashMap<Op<'c>, Nest<'c>>,
    /// What has replaced each scalar that came from a tensor. The nests were read before that.
    scalars: Mapping<'c>,
    lifetimes: Lifetimes<'c>,
    results: Results<'c>,
}

fn plan<'c>(function: Op<'c>, kernels: &mut Kernels<'_, 'c>, job: &Job) {
    let (results, pairs) = (Results::new(function), pairs::find(function));
    let ops = function.body().ops();
    let old: IndexSet<_> = ops.iter().copied().filter(|&op| has_tensors(op)).collect();
    let nests = old.iter().filter_map(|&op| Some((op, Nest::of(op).ok()?))).collect();
    let lifetimes = Lifetimes::new(&ops);
    let (arrays, scalars) = (arguments::convert(function), Mapping::default());
    let mut planner = Planner { kernels, arrays, nests, scalars, lifetimes, results };
    let mut done = 0;
    for stages in ops.chunk_by(|_, next| next.has(mark::FOLLOWS) || pairs.contains_key(next)) {
        let (op, b) = (stages[0], &Builder::before(stages[0]));
        planner.lifetimes.release(b, done);
        match op.name() {
            "func.return" => planner.give_results(b, op),
            _ if !old.contains(&op) => {}
            "linalg.generic" => planner.run_kernel(b, stages, stages.last().and_then(|map| pairs.get(map))),
            _ => planner.convert(b, op, job),
        }
        done += stages.len();
    }
    planner.lifetimes.release(&Builder::before(ops[done - 1]), done);
    old.into_iter().rev().filter(|op| op.name() != "func.return").for_each(Op::erase);
}

impl<'c> Planner<'_, '_, 'c> {
    /// A new row-major array for `tensor`: the caller's buffer for it, or one from the pool.
    fn allocate(&mut self, b: &Builder<'c>, tensor: Value<'c>, sizes: &[Value<'c>]) -> Array<'c> {
        let buffer = self
            .results
            .allocate(b, tensor, sizes)
            .unwrap_or_else(|| self.lifetimes.hold(tensor, alloc(b, tensor.ty(), sizes)));
        Array::row_major(b, Array::start_of(b, buffer), sizes)
    }
}

/// A `memref.alloc` for a tensor of this type.
fn alloc<'c>(b: &Builder<'c>, tensor: Type<'c>, sizes: &[Value<'c>]) -> Value<'c> {
    b.op("memref.alloc")
        .groups(&[&dynamic(b, tensor, sizes), &[]])
        .value(tensor.element().memref(&tensor.sizes()))
}

/// Those of the sizes that the type has a `?` for, as indices.
fn dynamic<'c>(b: &Builder<'c>, ty: Type<'c>, sizes: &[Value<'c>]) -> Vec<Value<'c>> {
    let unknown = sizes.iter().zip(ty.sizes()).filter(|&(_, shown)| shown == DYNAMIC);
    unknown.map(|(&size, _)| b.index_cast(size, b.index_type())).collect()
}

//! MLIR's one-shot bufferization and deallocation, for the functions that still have tensors.
//!
//! Tensors become buffers that are freed after their last use. Memrefs that the program makes itself
//! stay its own to free, and to share between functions as it likes.

use melior::ir::{Module, TypeLike};
use rustc_hash::FxHashMap;

use super::parked::Parked;
use crate::conversion::UNREALIZED_CAST as CAST;
use crate::diagnostic::Result;
use crate::ir::{
    AttributeExt, Block, Builder, DYNAMIC, Location, Op, Type, TypeExt, Value, is_memref, run_pipeline,
};
use crate::job::Job;
use crate::lower::{checks, entry, failure, stock};

const BUFFERIZE: &str = "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops \
                         function-boundary-type-conversion=identity-layout-map},canonicalize,cse,canonicalize";
const DEALLOCATE: &str = "ownership-based-buffer-deallocation,canonicalize,buffer-deallocation-simplification,\
                          bufferization-lower-deallocations,convert-bufferization-to-memref,cse,canonicalize,\
                          func.func(optimize-allocation-liveness)";

/// The passes take only `scf`'s loops.
const PREPARE: &[stock::Step] = &[
    (&["memref.realloc"], "expand-realloc"),
    (&["affine.for", "affine.if", "affine.parallel"], "lower-affine"),
    (&["cf.*"], "lift-cf-to-scf"),
];

type Signatures<'c> = FxHashMap<&'c str, (Vec<Type<'c>>, Vec<Type<'c>>)>;

pub fn run(module: Op, job: &Job) -> Result<()> {
    let (with_tensors, others): (Vec<_>, Vec<_>) =
        module.body().ops().into_iter().partition(|&op| has_tensors(op));
    if with_tensors.is_empty() {
        return Ok(());
    }
    // Canonicalization takes it for granted that sizes agree.
    with_tensors.iter().flat_map(|function| function.descendants()).for_each(|op| checks::sizes(op, job));
    // The passes work on whole modules, so the other functions wait outside, as declarations.
    let outside = Module::new(module.location());
    let b = Builder::at_end(Op::module(&outside).body(), module.location());
    let is_function = |op: &Op| op.has("function_type");
    let waiting =
        others.into_iter().filter(is_function).map(|op| (op, b.op("builtin.module").regions(1).build()));
    let waiting: Vec<_> = waiting.collect();
    waiting.iter().for_each(|(function, holder)| holder.regions()[0].take_body(function.regions()[0]));
    let outcome = bufferize(module, &b);
    waiting.iter().for_each(|(function, holder)| function.regions()[0].take_body(holder.regions()[0]));
    outcome
}

fn has_tensors(top: Op) -> bool {
    let declared =
        || top.name() == "func.func" && <[_; 2]>::from(top.signature()).concat().iter().any(Type::is_tensor);
    declared() || top.descendants().iter().any(|op| op.result_types().iter().any(Type::is_tensor))
}

fn bufferize<'c>(module: Op<'c>, outside: &Builder<'c>) -> Result<()> {
    entry::remember(module);
    failure::pin_assertions(module);
    stock::run(module, PREPARE)?;
    module.descendants().into_iter().for_each(admit);

    let signatures = signatures_of(module);
    // Canonicalization may rebuild an allocation without its attributes, but keeps its location.
    for allocation in module.descendants().into_iter().filter(|op| op.name() == "memref.alloc") {
        allocation.set_location(Location::name(module.context(), OWN, allocation.location()));
    }
    let own = Own { signatures };

    run_pipeline(module, BUFFERIZE)?;
    let on_buffers = signatures_of(module);
    own.hide(module);
    let parked = Parked::take(module, outside);
    run_pipeline(module, DEALLOCATE)?;
    module.descendants().into_iter().flat_map(Op::blocks).for_each(end_with_terminator);
    parked.put_back(module);
    reveal(module, &on_buffers);
    Ok(())
}

/// MLIR takes a call's scalar result for a view of its arguments, and may free those after it is returned.
fn end_with_terminator(block: Block) {
    let ops = block.ops();
    if let Some(&terminator) = ops.iter().rfind(|op| op.name() != "memref.dealloc") {
        Builder::at_end(block, terminator.location()).insert(terminator);
    }
}

fn signatures_of(module: Op<'_>) -> Signatures<'_> {
    let functions = module.body().ops().into_iter().filter(|op| op.name() == "func.func");
    functions.filter_map(|op| Some((op.symbol()?, op.signature()))).collect()
}

/// Rewrites an op on tensors that bufferization would refuse, or get wrong.
fn admit(op: Op) {
    let Some(&result) = op.results().first().filter(|result| result.ty().is_ranked_tensor()) else { return };
    let (b, ty) = (Builder::after(op), result.ty());
    match op.name() {
        "ub.poison" => {
            let sizes = ty.sizes().into_iter().filter(|&size| size == DYNAMIC).map(|_| b.index(0));
            op.replace(&[b.op("tensor.empty").operands(Vec::from_iter(sizes)).value(ty)]);
        }
        "linalg.generic" => keep_unwritten(op),
        // Other ops may write to the memref, so the tensor is a copy of what it holds now.
        "bufferization.to_tensor" if !op.has("restrict") => {
            let view = b.op(op.name()).operands(op.operands()).attr("restrict", ()).value(ty);
            op.replace(&[b.op("bufferization.alloc_tensor").groups(&[&[], &[view], &[]]).value(ty)]);
        }
        _ => {}
    }
}

/// Bufferization drops what an output held if the body does not read it, even where some of it is never
/// written. So the body then seems to read it.
fn keep_unwritten(generic: Op) {
    let maps = generic.attribute("indexing_maps").and_then(|maps| maps.elements()).unwrap_or_default();
    let Some(exit) = generic.body().terminator() else { return };
    let outputs =
        generic.body().arguments().into_iter().zip(maps).rev().zip((0..exit.operands().len()).rev());
    for ((held, map), at) in outputs {
        if !held.is_used() && !map.affine_map().is_some_and(|map| map.is_permutation()) {
            let b = Builder::before(exit);
            exit.set_operand(
                at,
                b.op("arith.select").operands([b.bool(true), exit.operand(at), held]).value(held.ty()),
            );
        }
    }
}

/// What tells the program's own memrefs from those that were tensors.
struct Own<'c> {
    signatures: Signatures<'c>,
}

/// Names the location of an allocation of the program's own.
const OWN: &str = "mg.own";
const MANUAL: &str = "bufferization.manual_deallocation";

impl<'c> Own<'c> {
    /// Deallocation would copy a returned memref that the function does not own, and free one that a call
    /// returns. So the program's own cross those borders as values of no type, until [`reveal`].
    fn hide(&self, module: Op<'c>) {
        let none = Type::none(module.context());
        for op in module.descendants() {
            match op.name() {
                "memref.dealloc" => op.set_attribute(MANUAL, ()),
                "memref.alloc" if is_own(op) => op.set_attribute(MANUAL, ()),
                "func.call" => {
                    for result in op.results().into_iter().filter(|&result| self.returned(op, result)) {
                        let cast = Builder::after(op).op(CAST).results([result.ty()]).build();
                        result.replace_uses(cast.result(0));
                        result.set_type(none);
                        cast.set_operands(&[result]);
                    }
                }
                "func.return" => {
                    let Some((inputs, results)) =
                        op.parent().and_then(|op| self.signatures.get(op.symbol()?))
                    else {
                        continue;
                    };
                    for (index, value) in op.operands().into_iter().enumerate() {
                        if is_memref(results[index]) && self.owns(value, inputs) {
                            op.set_operand(index, Builder::before(op).convert(CAST, value, none));
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn returned(&self, call: Op, result: Value) -> bool {
        let signature = call.attribute("callee").and_then(|callee| self.signatures.get(callee.text()?));
        signature.is_some_and(|(_, results)| is_memref(results[result.index()]))
    }

    /// Whether `value` is sure to be a view of a buffer that was never a tensor.
    fn owns(&self, mut value: Value<'c>, inputs: &[Type]) -> bool {
        while let Some(op) = value.definition() {
            match op.name() {
                "memref.alloc" => return is_own(op),
                "memref.get_global" | CAST => return true,
                _ if op.dialect() == "memref" && op.operands().first().is_some_and(|x| is_memref(x.ty())) => {
                    value = op.operand(0);
                }
                _ => return false,
            }
        }
        let function = value.block().and_then(|block| block.parent()).filter(|op| op.name() == "func.func");
        function.is_some_and(|op| value.block() == Some(op.body())) && is_memref(inputs[value.index()])
    }
}

fn is_own(allocation: Op) -> bool {
    let location = allocation.location();
    location.is_name() && location.name_value().as_string_ref().as_str() == Ok(OWN)
}

fn reveal<'c>(module: Op<'c>, signatures: &Signatures<'c>) {
    let ops = module.descendants();
    for &op in &ops {
        let signature = |name| signatures.get(op.attribute(name)?.text()?);
        if let Some((_, results)) = signature("callee") {
            op.results().into_iter().zip(results).for_each(|(result, &ty)| result.set_type(ty));
        } else if let Some((inputs, results)) = signature("sym_name") {
            op.set_attribute("function_type", Builder::before(op).function_type(inputs, results));
        }
    }
    for cast in ops.into_iter().filter(|op| op.name() == CAST) {
        if let ([value], [result]) = (&cast.operands()[..], &cast.results()[..])
            && (result.ty().is_none() || result.ty() == value.ty())
        {
            cast.replace(&[*value]);
        }
    }
}

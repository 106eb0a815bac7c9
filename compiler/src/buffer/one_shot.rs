//! MLIR's one-shot bufferization and deallocation, for the functions that still have tensors.
//!
//! Tensors become buffers that are freed after their last use. Memrefs that the program makes itself
//! stay its own to free, and to share between functions as it likes.

use melior::ir::{Module, TypeLike};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Result;
use crate::ir::{AttributeExt, Builder, Op, Type, Value, run_pipeline};
use crate::job::Job;
use crate::lower::descriptor::is_memref;
use crate::lower::{checks, entry, failure, stock};

const BUFFERIZE: &str = "one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops \
                         function-boundary-type-conversion=identity-layout-map},canonicalize,cse,canonicalize";
const DEALLOCATE: &str = "ownership-based-buffer-deallocation,canonicalize,buffer-deallocation-simplification,\
                          bufferization-lower-deallocations,convert-bufferization-to-memref,cse,canonicalize,\
                          func.func(optimize-allocation-liveness)";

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
    let outcome = bufferize(module);
    waiting.iter().for_each(|(function, holder)| function.regions()[0].take_body(holder.regions()[0]));
    outcome
}

fn has_tensors(top: Op) -> bool {
    let declared =
        || top.name() == "func.func" && <[_; 2]>::from(top.signature()).concat().iter().any(Type::is_tensor);
    declared() || top.descendants().iter().any(|op| op.result_types().iter().any(Type::is_tensor))
}

fn bufferize(module: Op) -> Result<()> {
    entry::remember(module);
    failure::pin_assertions(module);
    // Deallocation takes only structured loops.
    let steps: &[stock::Step] = &[(&["memref.realloc"], "expand-realloc"), (&["cf.*"], "lift-cf-to-scf")];
    stock::run(module, steps)?;

    let functions = module.body().ops().into_iter().filter(|op| op.name() == "func.func");
    let signatures = functions.filter_map(|op| Some((op.symbol()?, op.signature()))).collect();
    // Canonicalization may rebuild an allocation without its attributes, but keeps its location.
    let allocations = module.descendants().into_iter().filter(|op| op.name() == "memref.alloc");
    let own =
        Own { signatures, allocations: allocations.map(|op| op.location().to_raw().ptr as usize).collect() };

    run_pipeline(module, BUFFERIZE)?;
    own.hide(module);
    run_pipeline(module, DEALLOCATE)?;
    reveal(module);
    Ok(())
}

/// What tells the program's own memrefs from those that were tensors.
struct Own<'c> {
    signatures: FxHashMap<&'c str, (Vec<Type<'c>>, Vec<Type<'c>>)>,
    /// The locations of its allocations.
    allocations: FxHashSet<usize>,
}

const CAST: &str = "builtin.unrealized_conversion_cast";
const MANUAL: &str = "bufferization.manual_deallocation";

impl<'c> Own<'c> {
    /// Deallocation would copy a returned memref that the function does not own, and free one that a call
    /// returns. So the program's own cross those borders as values of no type, until [`reveal`].
    fn hide(&self, module: Op<'c>) {
        let none = Type::none(module.context());
        for op in module.descendants() {
            match op.name() {
                "memref.dealloc" => op.set_attribute(MANUAL, ()),
                "memref.alloc" if self.made(op) => op.set_attribute(MANUAL, ()),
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

    fn made(&self, allocation: Op) -> bool {
        self.allocations.contains(&(allocation.location().to_raw().ptr as usize))
    }

    fn returned(&self, call: Op, result: Value) -> bool {
        let signature = call.attribute("callee").and_then(|callee| self.signatures.get(callee.text()?));
        signature.is_some_and(|(_, results)| is_memref(results[result.index()]))
    }

    /// Whether `value` is sure to be a view of a buffer that was never a tensor.
    fn owns(&self, mut value: Value<'c>, inputs: &[Type]) -> bool {
        while let Some(op) = value.definition() {
            match op.name() {
                "memref.alloc" => return self.made(op),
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

fn reveal(module: Op) {
    let functions = module.body().ops().into_iter().filter(|op| op.name() == "func.func");
    let results: FxHashMap<_, _> =
        functions.filter_map(|op| Some((op.symbol()?, op.signature().1))).collect();
    let ops = module.descendants();
    for call in ops.iter().filter(|op| op.name() == "func.call") {
        let types = call.attribute("callee").and_then(|callee| results.get(callee.text()?));
        call.results()
            .into_iter()
            .zip(types.into_iter().flatten())
            .for_each(|(result, &ty)| result.set_type(ty));
    }
    for cast in ops.into_iter().filter(|op| op.name() == CAST) {
        if let ([value], [result]) = (&cast.operands()[..], &cast.results()[..])
            && (result.ty().is_none() || result.ty() == value.ty())
        {
            cast.replace(&[*value]);
        }
    }
}

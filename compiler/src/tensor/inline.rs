//! Inlines calls of functions on tensors, so that fusion sees across them.
//!
//! The size of the result is worked out first, from the call graph. Then only the functions that stay are
//! expanded, so the time is linear in that size.

use melior::ir::TypeLike;
use mgcc_runtime::limits::{MAX_INLINED_OPS, MAX_NESTING};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::ir::{AttributeExt, Builder, Mapping, Op};
use crate::job::Job;

pub fn run(module: Op, _: &Job) -> Result<()> {
    let functions = module.body().ops().into_iter().filter(|op| op.has("function_type"));
    let functions = Vec::from_iter(functions.map(Function::new));
    let calls = |function: &Function| function.ops.iter().any(|&op| callee(op).is_some());
    if !functions.iter().any(calls) || !functions.iter().any(Function::is_on_arrays) {
        return Ok(());
    }
    let inlined = choose(&functions);

    let ops = || functions.iter().flat_map(|function| &function.ops);
    let called =
        FxHashSet::from_iter(ops().filter_map(|&op| callee(op)).filter(|name| inlined.contains_key(name)));
    let addressed = ops().filter(|op| op.name() == "func.constant");
    let addressed = FxHashSet::from_iter(addressed.filter_map(|op| op.attribute("value")?.text()));
    let (gone, kept): (Vec<_>, Vec<_>) = functions.iter().partition(|function| {
        !function.op.is_public() && called.contains(function.name) && !addressed.contains(function.name)
    });
    if called.is_empty() {
        return Ok(());
    }

    let mut total = 0usize;
    for function in &kept {
        total = total.saturating_add(function.measure(&inlined).size);
        if total > MAX_INLINED_OPS {
            let message =
                format!("with its calls inlined, the program is past the limit of {MAX_INLINED_OPS} ops");
            return Err(Diagnostic::new(Kind::Limit, message).at(function.op.location()).into());
        }
    }
    kept.into_iter().for_each(|function| expand(function.op, &inlined));
    gone.into_iter().for_each(|function| function.op.erase());
    Ok(())
}

struct Function<'c> {
    op: Op<'c>,
    name: &'c str,
    /// All that is inside it before any inlining.
    ops: Vec<Op<'c>>,
}

/// A function, measured as if its calls were inlined.
struct Measured<'c> {
    function: Op<'c>,
    /// Its ops, and the calls that inlining passes through.
    size: usize,
    /// How many regions are around its deepest inlined call.
    depth: usize,
}

/// The functions whose calls are inlined, by name.
type Inlined<'c> = FxHashMap<&'c str, Measured<'c>>;

impl<'c> Function<'c> {
    fn new(op: Op<'c>) -> Self {
        Self { op, name: op.symbol().unwrap_or_default(), ops: op.descendants() }
    }

    fn is_on_arrays(&self) -> bool {
        self.has_tensors() || self.ops.iter().any(|op| op.dialect() == "linalg")
    }

    fn has_tensors(&self) -> bool {
        let arguments = self.op.blocks().into_iter().flat_map(|block| block.arguments());
        let mut types =
            arguments.map(|value| value.ty()).chain(self.ops.iter().flat_map(|op| op.result_types()));
        types.any(|ty| ty.is_tensor())
    }

    /// Functions on tensors are, and formulas, which a kernel can take only once they are in its body.
    fn is_candidate(&self) -> bool {
        let is_formula = || self.ops.iter().all(|op| matches!(op.dialect(), "arith" | "math" | "func"));
        // Stack space and affine symbols belong to their function.
        let is_tied = |op: &Op| op.name().ends_with(".alloca") || op.dialect() == "affine";
        self.op.name() == "func.func"
            && self.op.blocks().len() == 1
            && self.op.body().terminator().is_some_and(|op| op.name() == "func.return")
            && !self.op.has("no_inline")
            && !self.ops.iter().any(is_tied)
            && (self.has_tensors() || is_formula())
    }

    fn measure(&self, inlined: &Inlined<'c>) -> Measured<'c> {
        let mut measured = Measured { function: self.op, size: self.ops.len(), depth: 0 };
        for &op in &self.ops {
            if let Some(callee) = callee(op).and_then(|name| inlined.get(name)) {
                let depth = op.ancestors().take_while(|&outer| outer != self.op).count();
                measured.size = measured.size.saturating_add(callee.size);
                measured.depth = measured.depth.max(depth + callee.depth);
            }
        }
        measured
    }
}

/// Takes the candidates from the leaves of the call graph up, and so never reaches a recursive one.
fn choose<'c>(functions: &[Function<'c>]) -> Inlined<'c> {
    let candidates = Vec::from_iter(functions.iter().filter(|function| function.is_candidate()));
    let numbers = FxHashMap::from_iter(candidates.iter().map(|function| function.name).zip(0usize..));
    let (mut callers, mut waiting) = (vec![Vec::new(); candidates.len()], vec![0; candidates.len()]);
    for (caller, function) in candidates.iter().enumerate() {
        for &callee in function.ops.iter().filter_map(|&op| numbers.get(callee(op)?)) {
            callers[callee].push(caller);
            waiting[caller] += 1;
        }
    }
    let mut ready = Vec::from_iter((0..candidates.len()).filter(|&number| waiting[number] == 0));
    let mut inlined = Inlined::default();
    while let Some(number) = ready.pop() {
        let measured = candidates[number].measure(&inlined);
        if measured.depth < MAX_NESTING {
            inlined.insert(candidates[number].name, measured);
        }
        for &caller in &callers[number] {
            waiting[caller] -= 1;
            if waiting[caller] == 0 {
                ready.push(caller);
            }
        }
    }
    inlined
}

/// Replaces each call in the function by a copy of its callee's ops, which keep their locations.
fn expand<'c>(function: Op<'c>, inlined: &Inlined<'c>) {
    let calls_in = |op: Op<'c>| {
        let ops = std::iter::once(op).chain(op.descendants());
        ops.filter_map(|op| Some((op, inlined.get(callee(op)?)?.function.body())))
    };
    let mut pending = Vec::from_iter(calls_in(function));
    while let Some((call, body)) = pending.pop() {
        let mut mapping = Mapping::from_iter(body.arguments().into_iter().zip(call.operands()));
        let (b, mut ops) = (Builder::before(call), body.ops());
        let returned = ops.pop().map(Op::operands).unwrap_or_default();
        for op in ops {
            pending.extend(calls_in(b.copy(op, &mut mapping)));
        }
        call.replace(&Vec::from_iter(returned.iter().map(|value| mapping[value])));
    }
}

fn callee(op: Op<'_>) -> Option<&str> {
    (op.name() == "func.call").then(|| op.attribute("callee")?.text())?
}

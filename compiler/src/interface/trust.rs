//! Finds what makes a program trusted: the things that no check can keep from crashing the host.

use melior::ir::TypeLike;
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::references;
use crate::diagnostic::{Diagnostic, Kind};
use crate::ir::{Op, Type, TypeExt};

/// The dialects whose ops are checked, apart from those in [`reason`].
const CHECKED_DIALECTS: [&str; 16] = [
    "affine",
    "arith",
    "bufferization",
    "builtin",
    "cf",
    "complex",
    "func",
    "index",
    "linalg",
    "math",
    "memref",
    "mg",
    "scf",
    "tensor",
    "ub",
    "vector",
];

/// The first op that has to be trusted, and why.
pub fn first_trusted(module: Op) -> Option<Diagnostic> {
    let by_itself = module.descendants().into_iter().find_map(|op| Some((op, reason(op)?)));
    let (op, why) = by_itself.or_else(|| trusted_call(module))?;
    Some(Diagnostic::new(Kind::Invalid, format!("`{}` {why}", op.name())).at(op.location()))
}

/// Whether a call can leave something behind for the next one.
pub fn has_state(module: Op) -> bool {
    module.body().ops().iter().any(|op| op.name() == "memref.global" && !op.has("constant"))
}

fn reason(op: Op) -> Option<&'static str> {
    match op.name() {
        "memref.dealloc" | "memref.realloc" | "bufferization.dealloc" | "bufferization.dealloc_tensor" => {
            Some("frees memory by hand")
        }
        "builtin.unrealized_conversion_cast" | "memref.reinterpret_cast" | "vector.type_cast" => {
            Some("treats memory as a raw pointer")
        }
        "memref.extract_strided_metadata" if op.result(0).is_used() => Some("treats memory as a raw pointer"),
        "memref.reshape" if op.operand(0).ty().is_unranked_mem_ref() => {
            Some("treats memory as a raw pointer")
        }
        _ if op.result_types().into_iter().any(holds_addresses) => Some("keeps raw pointers in memory"),
        _ if op.result_types().into_iter().any(TypeExt::has_memory_space) => {
            Some("uses another memory space")
        }
        "memref.global" if !op.has("initial_value") => Some("is external"),
        "func.call_indirect" => Some("calls through a pointer"),
        "ub.unreachable" => Some("has no checks"),
        _ => (!CHECKED_DIALECTS.contains(&op.dialect())).then_some("has no checks"),
    }
}

fn holds_addresses(ty: Type) -> bool {
    let element = ty.element();
    ty.is_shaped() && (element.is_mem_ref() || element.is_unranked_mem_ref())
}

/// A call of an external function, or one that recursion reaches.
fn trusted_call(module: Op<'_>) -> Option<(Op<'_>, &'static str)> {
    let is_call = |(op, _): &(Op, &str)| op.name() == "func.call";
    let calls_of = |function| references(function).into_iter().filter(is_call).collect::<Vec<_>>();
    let functions: Vec<_> =
        module.functions().into_iter().filter_map(|op| Some((op.symbol()?, calls_of(op)))).collect();
    let calls: FxHashMap<_, _> = functions.iter().map(|(name, calls)| (*name, calls)).collect();

    // A depth-first search, with its own stack: a call of a function that is on the path is recursive.
    let (mut seen, mut on_path) = (FxHashSet::default(), FxHashSet::default());
    for (root, first) in &functions {
        let mut path = Vec::from_iter(seen.insert(*root).then(|| (*root, first.iter())));
        while let Some((caller, rest)) = path.last_mut() {
            on_path.insert(*caller);
            let Some(&(call, callee)) = rest.next() else {
                on_path.remove(caller);
                path.pop();
                continue;
            };
            match calls.get(callee) {
                None => return Some((call, "calls an external function")),
                Some(_) if on_path.contains(callee) => return Some((call, "is recursive")),
                Some(next) => path.extend(seen.insert(callee).then(|| (callee, next.iter()))),
            }
        }
    }
    None
}

//! Takes from a program the promises that LLVM would act on, and that no check tests.
//!
//! A broken one gives poison, and LLVM may then delete the check of any index that is made from it.

use melior::ir::TypeLike;
use rustc_hash::FxHashMap;

use crate::interface::Writes;
use crate::ir::{AttributeExt, Builder, Op, TypeExt, Value};
use crate::lower::descriptor::{cast, llvm_type};

pub fn drop(op: Op) {
    if op.dialect() == "arith" {
        op.remove_attribute("isExact");
        if op.has("overflowFlags") {
            op.set_attribute("overflowFlags", Builder::before(op).parse_attribute("#arith.overflow<none>"));
        }
    }
    match op.name() {
        "arith.shli" | "arith.shrsi" | "arith.shrui" | "index.shl" | "index.shrs" | "index.shru" => {
            let widths = 0..i64::from(op.result(0).ty().bits());
            if !op.operand(1).as_integer().is_some_and(|by| widths.contains(&by)) {
                freeze(op);
            }
        }
        "arith.fptosi" | "arith.fptoui" => freeze(op),
        "ub.poison" if !op.result(0).ty().is_shaped() || op.result(0).ty().is_vector() => freeze(op),
        "memref.assume_alignment" => op.result(0).replace_uses(op.operand(0)),
        "memref.alloc" | "memref.alloca" => {}
        _ if matches!(op.dialect(), "memref" | "vector") => op.remove_attribute("alignment"),
        _ => {}
    }
}

/// Keeps out of read-only memory the constant globals that the program may write to.
pub fn unprotect_constants(module: Op) {
    let is_constant = |op: &Op| op.name() == "memref.global" && op.has("constant");
    let constants = module.body().ops().into_iter().filter(is_constant);
    let constants: FxHashMap<_, _> = constants.filter_map(|op| Some((op.symbol()?, op))).collect();
    if constants.is_empty() {
        return;
    }
    let writes = Writes::of(module);
    for op in module.descendants().into_iter().filter(|op| op.name() == "memref.get_global") {
        let global = op.attribute("name").and_then(|name| constants.get(name.text()?));
        global.filter(|_| writes.reach(op.result(0))).inspect(|global| global.remove_attribute("constant"));
    }
}

/// Makes the result some fixed value where it would have been poison.
fn freeze(op: Op) {
    let (b, result) = (&Builder::after(op), op.result(0));
    let (users, ty) = (result.uses(), result.ty());
    let frozen = b.shape_cast(frozen(b, b.flatten(result)), ty);
    users.into_iter().for_each(|(user, at)| user.set_operand(at, frozen));
}

fn frozen<'c>(b: &Builder<'c>, x: Value<'c>) -> Value<'c> {
    let lowered = x.ty().with_element(llvm_type(b, x.ty().element()));
    cast(b, b.unary("llvm.freeze", cast(b, x, lowered)), x.ty())
}

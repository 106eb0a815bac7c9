//! Rewrites the ops that MLIR's own lowerings get wrong.

use crate::ir::{Builder, Op, TypeExt, Value};

pub fn run(module: Op) {
    // Innermost first, since a repair erases what is inside its op.
    for op in module.descendants().into_iter().rev() {
        match op.name() {
            // MLIR gives the least integer's quotient the wrong sign.
            "index.ceildivs" => {
                op.replace(&[Builder::before(op).binary("arith.ceildivsi", op.operand(0), op.operand(1))])
            }
            "vector.mask" => unmask_reduction(op),
            _ => {}
        }
    }
}

/// MLIR fills the idle lanes of a masked reduction with values that are not its identity.
fn unmask_reduction(mask: Op) {
    let is_reduction = |op: &Op| matches!(op.name(), "vector.reduction" | "vector.multi_reduction");
    let Some(reduction) = mask.body().first().filter(is_reduction) else { return };
    let (b, lanes) = (&Builder::before(mask), reduction.operand(0));
    let kind = reduction.attribute("kind").map(|kind| kind.to_string()).unwrap_or_default();
    let identity = identity(b, kind.trim_start_matches("#vector.kind<").trim_end_matches('>'), lanes);
    reduction.set_operand(0, b.select(mask.operand(0), lanes, identity));
    b.insert(reduction);
    mask.replace(&reduction.results());
}

fn identity<'c>(b: &Builder<'c>, kind: &str, like: Value<'c>) -> Value<'c> {
    let ty = like.ty();
    let greatest = || b.binary("arith.shrui", b.integer(ty, -1), 1);
    match kind {
        "add" if ty.holds_floats() => b.float(ty, -0.0),
        "mul" => b.integer(ty, 1),
        "minimumf" => b.float(ty, f64::INFINITY),
        "maximumf" => b.float(ty, f64::NEG_INFINITY),
        "minnumf" | "maxnumf" => b.float(ty, f64::NAN),
        "minsi" => greatest(),
        "maxsi" => b.not(greatest()),
        "minui" | "and" => b.integer(ty, -1),
        _ => b.integer(ty, 0),
    }
}

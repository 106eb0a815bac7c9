//! Folds that change no result. Arithmetic on constants is left to LLVM, which is exact too.

use melior::ir::TypeLike;

use super::Run;
use crate::ir::{AttributeExt, Builder, Compare, DYNAMIC, Op, Size, TypeExt, Value};
use crate::kernel::describe::Nest;
use crate::tensor::origins::Origins;

/// A simpler value for the op's result. It may build ops before this one.
pub fn fold<'c>(op: Op<'c>, origins: &Origins<'c>, run: &Run<'c>) -> Option<Value<'c>> {
    let b = &Builder::before(op);
    let scalar = match op.name() {
        "tensor.dim" => return size(b, origins.of(op.operand(0)), op.operand(1).as_integer()?, op),
        "linalg.generic" => return super::reductions::merge(b, op, run),
        "tensor.extract_slice" => return super::slices::sink(b, op, run),
        "tensor.from_elements" if op.operands().len() == 1 => op.operand(0),
        "tensor.splat" => op.operand(0),
        "arith.constant" if op.result(0).ty().is_ranked_tensor() => {
            let scalar = op.attribute("value")?.splat()?;
            b.constant(op.result(0).ty().element(), scalar)
        }
        _ => return None,
    };
    let ty = op.result(0).ty();
    let sizes = Size::join(&ty.sizes(), op.operands().get(1..).unwrap_or_default());
    (ty == scalar.ty().tensor(&ty.sizes())).then(|| b.map(&[], scalar.ty(), &sizes, |_, _| scalar))
}

/// What `dim` asks of `tensor`, from the ops that made it.
fn size<'c>(b: &Builder<'c>, tensor: Value<'c>, axis: i64, dim: Op<'c>) -> Option<Value<'c>> {
    let axis = usize::try_from(axis).ok().filter(|&axis| axis < tensor.ty().sizes().len())?;
    if let Some(collapse) = tensor.defined_by("tensor.collapse_shape") {
        let axes = collapse.reassociation().swap_remove(axis);
        return Some(axes.fold(b.index(1), |size, axis| b.mul(size, b.dim(collapse.operand(0), axis))));
    }
    let size = b.dim(tensor, axis);
    let is_same = size.defined_by("tensor.dim").is_some_and(|new| new.operand(0) == dim.operand(0));
    (!is_same || tensor.ty().sizes()[axis] != DYNAMIC).then_some(size)
}

/// Whether the op asserts that a value equals itself.
pub fn always_holds(op: Op) -> bool {
    let equality = |test: Op| {
        test.attribute("predicate").and_then(|predicate| predicate.integer())
            == Some(Compare::Eq.predicates().0)
            && test.operand(0) == test.operand(1)
    };
    op.name() == "cf.assert" && op.operand(0).defined_by("arith.cmpi").is_some_and(equality)
}

/// Has a `linalg.generic` read through casts and fills, and moves before it what is the same for every element.
pub fn fold_body(op: Op) {
    let Ok(nest) = Nest::of(op) else { return };
    for (at, element) in nest.elements[..nest.first_output()].iter().enumerate() {
        let is_ranked = |cast: &Op| {
            cast.operand(0).ty() == cast.result(0).ty().element().tensor(&cast.operand(0).ty().sizes())
        };
        while let Some(cast) = op.operand(at).defined_by("tensor.cast").filter(is_ranked) {
            op.set_operand(at, cast.operand(0));
        }
        if let Some(scalar) = Nest::fill_of(op.operand(at)) {
            element.replace_uses(scalar);
        }
    }
    for inner in nest.ops {
        if inner.name() == "arith.select"
            && let Some(choice) = inner.operand(0).as_integer()
        {
            inner.replace(&[inner.operand(if choice == 0 { 2 } else { 1 })]);
        } else if inner.operands().iter().all(|operand| operand.block() != Some(op.body())) {
            Builder::before(op).insert(inner);
        }
    }
}

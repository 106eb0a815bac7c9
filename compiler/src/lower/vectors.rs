//! Unrolls the `vector` ops that no pass of MLIR's lowers.

use melior::ir::AffineMap;

use crate::ir::{Attr, AttributeExt, Builder, Compare, Op, Size, Type, TypeExt, Value};

/// Makes a load or store of several dimensions a transfer, which MLIR unrolls.
pub fn make_transfer(op: Op) {
    let (name, vector, array) = match op.name() {
        "vector.load" => ("vector.transfer_read", op.result(0).ty(), 0),
        "vector.store" => ("vector.transfer_write", op.operand(0).ty(), 1),
        _ => return,
    };
    let (b, operands, rank) = (Builder::before(op), op.operands(), vector.sizes().len());
    let (memref, indices) = (operands[array], &operands[array + 1..]);
    if rank < 2 || rank > indices.len() || memref.ty().element() != vector.element() {
        return;
    }
    let transfer = match array {
        0 => b.op(name).groups(&[&[memref], indices, &[b.integer(vector.element(), 0)], &[]]),
        _ => b.op(name).groups(&[&operands[..1], &[memref], indices, &[]]),
    };
    let transfer =
        transfer.attr("permutation_map", AffineMap::minor_identity(b.context(), indices.len(), rank));
    let transfer = transfer.attr("in_bounds", vec![true.attribute(b.context()); rank]);
    op.replace(&transfer.results(op.result_types()).build().results());
}

pub fn unroll(op: Op) {
    match op.name() {
        "vector.scan" => scan(op),
        "vector.extract" | "vector.insert" => select_rows(op),
        _ => {}
    }
}

/// Each result is a reduction of the lanes before it on one axis.
fn scan<'c>(op: Op<'c>) {
    let (b, source) = (&Builder::before(op), op.operand(0));
    let number = |name| op.attribute(name).and_then(|it| it.integer()).unwrap_or_default();
    let (axis, sizes, element) =
        (number("reduction_dim") as usize, source.ty().sizes(), source.ty().element());
    let (length, inner) = (sizes[axis], sizes[axis + 1..].iter().product::<i64>());
    let (flat, count) = (b.flatten(source), sizes.iter().product::<i64>());
    let layer =
        |at| b.shuffle(flat, flat, &Vec::from_iter((0..count).filter(|lane| lane / inner % length == at)));
    let combine = |x: Value<'c>, y: Value<'c>| {
        let rows = b.shape_cast(y, Type::vector(&[1, (count / length) as u64], element));
        let reduction =
            b.op("vector.multi_reduction").operands([rows, x]).attr("reduction_dims", &[0i64][..]);
        reduction.attrs(op.attribute("kind").map(|kind| ("kind", kind))).value(x.ty())
    };
    let inclusive = number("inclusive");
    let mut total = if inclusive == 1 { layer(0) } else { b.flatten(op.operand(1)) };
    let mut result = flat;
    for at in 0..length {
        if at > 0 {
            total = combine(total, layer(at - 1 + inclusive));
        }
        let spread = b.shuffle(
            total,
            total,
            &Vec::from_iter((0..count).map(|lane| lane / inner / length * inner + lane % inner)),
        );
        let pick = |lane| if lane / inner % length == at { count + lane } else { lane };
        result = b.shuffle(result, spread, &Vec::from_iter((0..count).map(pick)));
    }
    op.replace(&[b.shape_cast(result, source.ty()), b.shape_cast(total, op.result(1).ty())]);
}

/// Only a vector's last dimension is a register, with lanes that can be picked at run time. So a position
/// on another becomes a choice among all that it could be.
fn select_rows(op: Op) {
    let (operands, whole) = (op.operands(), usize::from(op.name() == "vector.insert"));
    let numbers = op.attribute("static_position").and_then(|numbers| numbers.integers()).unwrap_or_default();
    let (mut position, sizes) = (Size::join(&numbers, &operands[whole + 1..]), operands[whole].ty().sizes());
    let dynamic = |(axis, size): (usize, &Size<'_>)| matches!(size, Size::Dynamic(_)).then_some(axis);
    let Some(axis) = position.iter().enumerate().find_map(dynamic).filter(|axis| axis + 1 < sizes.len())
    else {
        return;
    };
    let b = &Builder::before(op);
    let (wanted, mut chosen, mut cases) = (position[axis].value(b), None, Vec::new());
    for row in 0..sizes[axis] {
        position[axis] = Size::Static(row);
        let (numbers, values) = Size::split(&position);
        let case = b.op(op.name()).operands(operands[..=whole].to_vec()).operands(values);
        let case = case.attr("static_position", &numbers[..]).value(op.result(0).ty());
        chosen =
            Some(chosen.map_or(case, |others| b.select(b.compare(Compare::Eq, wanted, row), case, others)));
        cases.extend(case.definition());
    }
    op.replace(chosen.as_slice());
    cases.into_iter().for_each(select_rows);
}

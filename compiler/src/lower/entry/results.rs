//! Handing a function's results to the caller: fresh, or in the buffers that the caller gave.

use super::arguments::{Argument, check_sizes};
use crate::ir::{Builder, Compare, DYNAMIC, Type, TypeExt, Value};
use crate::lower::copy::{compact, copy, limit_rank, move_bytes};
use crate::lower::descriptor::{Descriptor, address, cast, is_array, is_set, is_unranked, llvm_type, null};
use crate::lower::descriptor::{are_apart, row_major_words, slot};
use crate::lower::failure::{Fault, require};
use crate::lower::memory::{allocate, free};

/// The allocated pointer that MLIR gives to a global's memref.
const GLOBAL: i64 = 0xdead_beef;

/// The slots of one result.
pub struct Output<'c> {
    name: String,
    slots: Value<'c>,
    ty: Type<'c>,
    /// Whether they describe a buffer of the caller's.
    given: Value<'c>,
    /// Whether the function writes that buffer itself, if it has been told of it and so checks its sizes.
    direct: Option<Value<'c>>,
}

impl<'c> Output<'c> {
    /// `fills` says whether callers may give buffers.
    pub fn new(b: &Builder<'c>, index: usize, slots: Value<'c>, ty: Type<'c>, fills: bool) -> Self {
        let name = format!("the buffer for result {}", index + 1);
        let mut given = b.bool(false);
        if fills && is_array(ty) && !is_unranked(ty) {
            let buffer = Descriptor::at(b, slots, ty);
            given = is_set(b, buffer.aligned(b));
            check_sizes(b, &name, buffer, ty, b.not(given));
        }
        Self { name, slots, ty, given, direct: None }
    }

    fn buffer(&self, b: &Builder<'c>) -> Descriptor<'c> {
        Descriptor::at(b, self.slots, self.ty)
    }

    fn may_be_given(&self) -> bool {
        self.given.as_integer().is_none()
    }
}

/// The words of the `mg.destination` arguments, for the results with these indices.
pub fn offer<'c>(
    b: &Builder<'c>,
    outputs: &mut [Output<'c>],
    destinations: &[usize],
    arguments: &[Argument<'c>],
) -> Vec<Vec<Value<'c>>> {
    if destinations.is_empty() {
        return Vec::new();
    }
    let read: Vec<_> =
        arguments.iter().flat_map(|argument| argument.given).map(|given| given.span(b)).collect();
    let span = |output: &Output<'c>| output.may_be_given().then(|| (output.given, output.buffer(b).span(b)));
    let written: Vec<_> = outputs.iter().map(span).collect();
    let words = |&index: &usize| {
        let (given, buffer) = (outputs[index].given, outputs[index].buffer(b));
        let own = written[index].map_or_else(|| [b.i64(0); 2], |(_, span)| span);
        let apart = |other| are_apart(b, own, other);
        let others =
            written.iter().enumerate().filter(|&(other, _)| other != index).flat_map(|(_, span)| *span);
        let clear = others
            .map(|(given, span)| b.or(b.not(given), apart(span)))
            .chain(read.iter().copied().map(apart));
        let direct = clear.fold(b.and(given, buffer.is_row_major(b)), |all, one| b.and(all, one));
        outputs[index].direct = Some(direct);

        let axes = 0..outputs[index].ty.sizes().len() as i64;
        let sizes: Vec<_> = axes.map(|axis| b.select(given, buffer.size(b, b.i64(axis)), -1)).collect();
        row_major_words(b, [null(b), b.select(direct, buffer.first(b), null(b))], &sizes)
    };
    destinations.iter().map(words).collect()
}

/// Stores `values` in their slots, or copies them to the caller's buffers once all are known to fit.
pub fn deliver<'c>(
    b: &Builder<'c>,
    outputs: &[Output<'c>],
    values: &[Value<'c>],
    fresh: &[bool],
    arguments: &[Argument<'c>],
) {
    let (mut arrays, mut taken, mut spent) = (Vec::new(), Vec::new(), Vec::new());
    if outputs.iter().zip(fresh).any(|(output, fresh)| is_array(output.ty) && !fresh) {
        let lent =
            arguments.iter().flat_map(|argument| argument.given).map(|given| address(b, given.allocated(b)));
        taken = lent.chain([b.i64(0), b.i64(GLOBAL)]).collect();
    }
    // The results that are sure to be fresh come first, since the others may be views of them.
    let mut order: Vec<_> = (0..outputs.len()).collect();
    order.sort_by_key(|&index| !fresh[index]);
    for (output, value, is_fresh) in
        order.into_iter().map(|index| (&outputs[index], values[index], fresh[index]))
    {
        let value = cast(b, value, llvm_type(b, output.ty));
        if !is_array(output.ty) {
            let is_bit = value.ty() == b.int_type(1);
            b.store(
                if is_bit { b.convert("arith.extui", value, b.int_type(8)) } else { value },
                output.slots,
            );
        } else if is_fresh && !output.may_be_given() && taken.is_empty() {
            b.store(value, output.slots);
        } else {
            let result = Descriptor::spill(b, value, output.ty);
            let allocated = address(b, result.allocated(b));
            if !is_fresh {
                spent.push(make_fresh(b, result, &taken));
            }
            taken.push(allocated);
            arrays.push((output, result));
        }
    }
    spent.into_iter().for_each(|buffer| free(b, buffer));

    for (output, result) in
        arrays.iter().filter(|(output, _)| output.may_be_given() && output.direct.is_none())
    {
        for (axis, _) in (0..).zip(output.ty.sizes()).filter(|&(_, size)| size == DYNAMIC) {
            let sizes = [output.buffer(b), *result].map(|array| array.size(b, b.i64(axis)));
            let fits = b.or(b.not(output.given), b.compare(Compare::Eq, sizes[0], sizes[1]));
            let message =
                format!("{} has size {{0}} on axis {axis}, but the result has size {{1}}", output.name);
            require(b, fits, Fault::Argument, &message, &sizes);
        }
    }
    for (output, result) in arrays {
        let fill = |b: &Builder<'c>| {
            b.when(b.not(output.direct.unwrap_or_else(|| b.bool(false))), |b| {
                copy(b, result, output.buffer(b));
                free(b, result.allocated(b));
            });
        };
        b.either(output.given, fill, |b| hand_over(b, output, result));
    }
}

/// Makes `result` describe a row-major buffer of its own, which no pointer in `taken` has allocated.
/// Returns the buffer that it had, if that is now to be freed, and else null.
fn make_fresh<'c>(b: &Builder<'c>, result: Descriptor<'c>, taken: &[Value<'c>]) -> Value<'c> {
    let allocated = result.allocated(b);
    let differs = |other| b.compare(Compare::Ne, address(b, allocated), other);
    let owned = taken.iter().fold(b.bool(true), |all, &other| b.and(all, differs(other)));
    let whole = b.and(b.not(differs(address(b, result.first(b)))), result.is_row_major(b));
    let copied = |b: &Builder<'c>| vec![compact(b, result), b.select(owned, allocated, null(b))];
    let buffers = b.branch(b.and(owned, whole), |b| vec![allocated, null(b)], copied);
    result.point_at(b, buffers[0]);
    buffers[1]
}

fn hand_over<'c>(b: &Builder<'c>, output: &Output<'c>, result: Descriptor<'c>) {
    if is_unranked(output.ty) {
        limit_rank(b, result);
        let bytes = b.mul(b.add(b.mul(result.rank, 2), 3), 8);
        let words = allocate(b, bytes);
        move_bytes(b, result.words, words, bytes);
        b.store(result.rank, output.slots);
        b.store(words, slot(b, output.slots, 1));
    } else {
        b.store(b.load(llvm_type(b, output.ty), result.words), output.slots);
    }
}

//! Makes one reduction of two in a row, since a sum over several axes is written as one sum for each.

use super::Run;
use crate::ir::{Access, Builder, Fingerprint, Op, TypeExt, Value, mark};
use crate::kernel::describe::Nest;

/// What `op` gives, from the input of the reduction that it reduces further.
pub fn merge<'c>(b: &Builder<'c>, op: Op<'c>, run: &Run<'c>) -> Option<Value<'c>> {
    let (second, name, start) = plain(op)?;
    let between = &second.operands[0];
    let (first, first_name, first_start) = plain(between.value.definition().filter(|op| run.contains(op))?)?;
    let is_only_user =
        between.value.uses().iter().all(|&(user, _)| user == op || user.name() == "tensor.dim");
    if first_name != name || key(first_start) != key(start) || !is_only_user {
        return None;
    }
    let earlier = |position| first.operands[1].axes[between.axis_of(position)?];
    let output = &second.operands[1];
    let output =
        Access { value: output.value, axes: output.axes.iter().map(|axis| earlier((*axis)?)).collect() };
    let merged = b.generic(&first.operands[..1], &output, |b, x| b.binary(name, x[1], x[0]));
    merged.definition()?.set_attribute(mark::CHECKED, ());
    Some(merged)
}

/// A reduction of all of one tensor, its combiner, and its start, if combining that twice is as once.
fn plain(op: Op<'_>) -> Option<(Nest<'_>, &'static str, Value<'_>)> {
    let nest = Nest::of(op).ok()?;
    let ([input, output], [(value, Some(combiner))]) = (&nest.operands[..], &nest.results[..]) else {
        return None;
    };
    let (combiner, start) = (*combiner, Nest::fill_of(output.value)?);
    let is_whole =
        input.axes.iter().zip(input.value.ty().sizes()).all(|(axis, size)| axis.is_some() || size == 1);
    (*value == nest.elements[0] && is_whole && combiner.is_idempotent_on(start)).then_some((
        nest,
        combiner.name,
        start,
    ))
}

fn key(value: Value<'_>) -> (Vec<usize>, Vec<Value<'_>>) {
    let mut print = Fingerprint::default();
    print.value(value);
    print.finish()
}

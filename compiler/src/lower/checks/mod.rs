//! Run-time checks on upstream ops, so that a program with no raw pointers cannot crash its host.
//!
//! A check that the types and constants decide leaves no code.

mod accesses;
mod arithmetic;
mod linalg;
mod nest;
mod promises;
mod shapes;
mod slices;

pub(super) use self::promises::unprotect_constants;
use super::{failure, loops};
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::ir::{Builder, Compare, Op, TypeExt, Value, mark};
use crate::job::Job;

pub fn run(module: Op, job: &Job) -> Result<()> {
    // Before the loads, stores and divisions inside other ops come out, with copies of the same shapes.
    functions(module).into_iter().flat_map(Op::descendants).for_each(|op| sizes(op, job));
    loops::expose(module)?;
    for function in functions(module) {
        let ops = function.descendants();
        ops.iter().try_for_each(|&op| refuse_scalable_vectors(op))?;
        let quiet = nest::Quiet::among(&ops);
        if job.checked {
            ops.iter().for_each(|&op| promises::drop(op));
        }
        ops.iter().for_each(|&op| arithmetic::check(op));
        if job.checked {
            nest::check(ops.into_iter().flat_map(accesses::indices), &quiet);
        }
        function.set_attribute(mark::CHECKED, ());
    }
    failure::pin_assertions(module);
    Ok(())
}

/// Checks what one op, on tensors or memrefs, requires of sizes, and marks it so that this is done once.
pub fn sizes(op: Op, job: &Job) {
    let is_shaped = matches!(op.dialect(), "linalg" | "tensor" | "memref" | "bufferization");
    if !is_shaped || op.has(mark::CHECKED) {
        return;
    }
    let b = &Builder::before(op);
    if linalg::check(b, op) || shapes::check(b, op) || (job.checked && slices::check(b, op)) {
        op.set_attribute(mark::CHECKED, ());
    }
}

/// Their length is the CPU's, so the checks cannot count their lanes, and most CPUs have none.
fn refuse_scalable_vectors(op: Op) -> Result<()> {
    match op
        .result_types()
        .into_iter()
        .chain(op.operands().into_iter().map(Value::ty))
        .find(|ty| ty.is_scalable())
    {
        None if op.name() != "vector.vscale" => Ok(()),
        _ => Err(Diagnostic::new(Kind::Lowering, "scalable vectors are not supported")
            .note("use vectors of a fixed length, which give the same results on every CPU")
            .at(op.location())
            .into()),
    }
}

fn functions(module: Op<'_>) -> Vec<Op<'_>> {
    let is_open = |op: &Op| op.has("function_type") && !op.has(mark::KERNEL) && !op.has(mark::CHECKED);
    module.body().ops().into_iter().filter(is_open).collect()
}

/// Fails the call unless `x` compares so with `y`, or `excused` holds. `how` is `Eq` or `Below`.
fn check_unless<'c>(
    b: &Builder<'c>,
    excused: Value<'c>,
    how: Compare,
    [x, y]: [Value<'c>; 2],
    message: &str,
) {
    if x.as_integer().and(y.as_integer()).is_some() && b.compare(how, x, y).as_integer() == Some(1) {
        return;
    }
    let [zero, passing] = [0, i64::from(how == Compare::Below)].map(|number| b.integer(x.ty(), number));
    b.check(how, b.select(excused, zero, x), b.select(excused, passing, y), message);
}

pub fn out_of_bounds(op: Op, axis: usize) -> String {
    format!("`{}` is out of bounds: index {{0}} on axis {axis}, which has size {{1}}", op.name())
}

/// More elements than any memory holds, yet so few that hundreds of such distances add up in a word.
const FAR: i64 = 1 << 53;

/// The lowest and highest values of an index.
#[derive(Clone, Copy)]
struct Span<'c> {
    low: Value<'c>,
    high: Value<'c>,
}

impl<'c> Span<'c> {
    fn at(index: Value<'c>) -> Self {
        Self { low: index, high: index }
    }

    /// Widens it by `count` steps, which is unsigned. It never wraps round: it stops at [`FAR`] steps.
    fn sweep(self, b: &Builder<'c>, step: Value<'c>, count: Value<'c>) -> Self {
        let (up, down) = (b.max(step, 0), b.neg(b.min(step, 0)));
        let [up, down] = [up, down].map(|step| distance(b, step, count));
        Self { low: b.sub(self.low, down), high: b.add(self.high, up) }
    }

    /// Fails the call unless it lies in `0..size`, or `excused` holds.
    fn check(self, b: &Builder<'c>, size: Value<'c>, excused: Value<'c>, message: &str) {
        check_unless(b, excused, Compare::Below, [self.low, size], message);
        if self.high != self.low {
            check_unless(b, excused, Compare::Below, [self.high, size], message);
        }
    }
}

/// The product of two unsigned indices, or [`FAR`] if that is less.
fn distance<'c>(b: &Builder<'c>, x: Value<'c>, y: Value<'c>) -> Value<'c> {
    let product = super::memory::saturating_product(b, x, y);
    b.select(b.compare(Compare::Below, product, FAR), product, FAR)
}

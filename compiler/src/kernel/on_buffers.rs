//! Calls kernels for the `linalg.generic` ops on memrefs.
//!
//! Such an op means its loops in their order. A kernel means the same only if what is written overlaps
//! nothing, so where that is not plain it is tested at run time, and the op stays for the other case.

use itertools::Itertools;
use mgcc_runtime::Order;

use super::Kernels;
use super::describe::{Array, Nest, Stage, count};
use crate::diagnostic::Result;
use crate::ir::{Access, Builder, Compare, Op, TypeExt, Value, is_memref, mark};
use crate::job::Job;
use crate::lower::checks;
use crate::lower::descriptor::{address, are_apart, widen_span};

/// Inside a loop, an op with at most this many iterations is faster inlined than called.
const SMALL: i64 = 256;

pub fn run(module: Op, job: &Job) -> Result<()> {
    let mut kernels = Kernels::new(module, job);
    let ops = module.functions().into_iter().filter(|op| !op.has(mark::KERNEL)).flat_map(Op::descendants);
    for op in ops.filter(|op| op.name() == "linalg.generic" && op.results().is_empty()).collect_vec() {
        match Nest::of(op) {
            Ok(nest) => {
                checks::sizes(op, job);
                lower(&nest, &mut kernels);
            }
            Err(why) => op.set_attribute(mark::UNFIT, why.as_str()),
        }
    }
    kernels.finish()
}

fn is_repeated(op: Op) -> bool {
    let is_loop =
        |name: &str| name.ends_with(".for") || matches!(name, "scf.while" | "scf.forall" | "scf.parallel");
    op.ancestors().any(|op| is_loop(op.name()))
}

fn lower<'c>(nest: &Nest<'c>, kernels: &mut Kernels<'_, 'c>) {
    let b = &Builder::before(nest.op);
    let memrefs = nest.operands.iter().map(|operand| operand.value).filter(|value| is_memref(value.ty()));
    let arrays: rustc_hash::FxHashMap<_, _> =
        memrefs.unique().map(|memref| (memref, Array::of_memref(b, memref))).collect();
    let sizes = nest.sizes(|memref| arrays[&memref].sizes.clone());
    let may_be_small = is_repeated(nest.op) && !nest.is_product;
    let mut conditions =
        Vec::from_iter(may_be_small.then(|| b.compare(Compare::Gt, count(b, &sizes), SMALL)));
    for written in nest.first_output()..nest.operands.len() {
        let output = &nest.operands[written];
        conditions.push(has_distinct_elements(b, &arrays[&output.value]));
        for other in
            nest.reads().chain(nest.first_output()..written).unique().filter(|&other| other != written)
        {
            let may_coincide = other < nest.first_output() && !nest.is_start(written);
            let sides = [output, &nest.operands[other]].map(|side| (side, &arrays[&side.value]));
            conditions.push(are_independent(b, sides, may_coincide));
        }
    }
    let call = |b: &Builder<'c>| {
        let outputs = nest.outputs().iter().map(|output| (arrays[&output.value].clone(), None)).collect_vec();
        kernels.call(
            b,
            vec![Stage::new(b, nest, &sizes, |memref| arrays[&memref].clone(), &outputs)],
            "on memrefs",
        );
    };
    let is_safe = b.all(conditions);
    b.either(is_safe, call, |b| b.copy(nest.op, &mut Default::default()).set_attribute(mark::RARE, ()));
    nest.op.erase();
}

/// Whether it is sure that no two indices give one element: of any two axes, one spans the other.
fn has_distinct_elements<'c>(b: &Builder<'c>, array: &Array<'c>) -> Value<'c> {
    if array.order == Order::RowMajor {
        return b.bool(true);
    }
    let axes =
        array.sizes.iter().zip(&array.strides).map(|(&size, &stride)| (size, b.max(stride, b.neg(stride))));
    let axes = axes.collect_vec();
    let is_single = |size| b.compare(Compare::Le, size, 1);
    let moves = axes.iter().map(|&(size, stride)| b.or(is_single(size), b.compare(Compare::Gt, stride, 0)));
    let spans = |outer: (Value<'c>, Value<'c>), inner: (Value<'c>, Value<'c>)| {
        b.or(is_single(inner.0), b.compare(Compare::Ge, outer.1, b.mul(inner.0, inner.1)))
    };
    b.all(moves.chain(axes.iter().array_combinations().map(|[&x, &y]| b.or(spans(x, y), spans(y, x)))))
}

/// Whether two operands share no memory; or, if they `may_coincide`, have the same element in each iteration.
fn are_independent<'c>(
    b: &Builder<'c>,
    sides: [(&Access<'c>, &Array<'c>); 2],
    may_coincide: bool,
) -> Value<'c> {
    let [(x, first), (y, second)] = sides;
    let may_coincide = may_coincide && x.axes == y.axes && x.value.ty().bytes() == y.value.ty().bytes();
    let [mine, its] = [x.value, y.value].map(base);
    let is_fresh =
        |buffer: Value| buffer.definition().is_some_and(|op| op.name().starts_with("memref.alloc"));
    let is_older = |buffer: Value| match buffer.definition() {
        Some(op) => op.name() == "memref.get_global" || is_fresh(buffer),
        None => b.enclosing("func.func").is_some_and(|function| buffer.block() == Some(function.body())),
    };
    if (may_coincide && x.value == y.value)
        || (mine != its && (is_fresh(mine) || is_fresh(its)) && is_older(mine) && is_older(its))
    {
        return b.bool(true);
    }
    let [one, other] = sides.map(|(side, array)| span(b, array, side.value.ty().bytes()));
    let is_apart = are_apart(b, one, other);
    if !may_coincide {
        return is_apart;
    }
    let pointers = [(address(b, first.pointer), address(b, second.pointer))];
    let pairs = first.strides.iter().copied().zip(second.strides.iter().copied()).chain(pointers);
    b.or(is_apart, b.all(pairs.map(|(x, y)| b.compare(Compare::Eq, x, y))))
}

/// The lowest address of an array's bytes, and one past the highest.
fn span<'c>(b: &Builder<'c>, array: &Array<'c>, bytes: i64) -> [Value<'c>; 2] {
    let first = address(b, array.pointer);
    let axes = array.sizes.iter().copied().zip(array.strides.iter().copied());
    axes.fold([first, b.add(first, bytes)], |span, axis| widen_span(b, span, axis, bytes))
}

/// The memref that this one is a view of.
fn base(memref: Value<'_>) -> Value<'_> {
    const VIEWS: [&str; 5] =
        ["memref.subview", "memref.cast", "memref.collapse_shape", "memref.expand_shape", "memref.transpose"];
    let mut base = memref;
    while let Some(view) = base.definition().filter(|op| VIEWS.contains(&op.name())) {
        base = view.operand(0);
    }
    base
}

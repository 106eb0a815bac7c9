//! Checks that the operands of a `linalg` op agree on its loops, and cover the indices that those give.

use melior::ir::{AffineExpr, AffineMap};

use super::{FAR, Span, distance};
use crate::ir::{Builder, Compare, Op, Value};

/// One axis of one operand, and the index that the op uses on it.
struct Axis<'c> {
    operand: usize,
    axis: usize,
    index: AffineExpr<'c>,
}

/// Returns whether `op` is a structured op.
pub fn check<'c>(b: &Builder<'c>, op: Op<'c>) -> bool {
    let Some((axes, deciding)) = op.indexing_maps().and_then(|maps| axes(&maps)) else { return false };
    let sizes: Vec<_> = axes.iter().map(|axis| axis.size(b, op)).collect();
    let loops: Vec<_> = deciding.iter().map(|&at| sizes[at]).collect();
    let name = op.name();
    for (at, Axis { operand, axis, index }) in axes.iter().enumerate() {
        let operand = operand + 1;
        if !index.is_dim() {
            let is_empty = |any, &size| b.or(any, b.compare(Compare::Eq, size, 0));
            let message = format!(
                "`{name}` is out of bounds: index {{0}} on axis {axis} of operand {operand}, which has size {{1}}"
            );
            span(b, *index, &loops).check(b, sizes[at], loops.iter().fold(b.bool(false), is_empty), &message);
        } else if let first = deciding[index.dim_position()]
            && first != at
        {
            let message = format!(
                "`{name}` has sizes that differ: {{0}} on axis {} of operand {}, and {{1}} on axis {axis} of \
                 operand {operand}",
                axes[first].axis,
                axes[first].operand + 1
            );
            b.check(Compare::Eq, sizes[first], sizes[at], &message);
        }
    }
    true
}

/// How often each loop of a structured op runs.
pub fn loop_sizes<'c>(b: &Builder<'c>, op: Op<'c>) -> Option<Vec<Value<'c>>> {
    let (axes, deciding) = axes(&op.indexing_maps()?)?;
    Some(deciding.into_iter().map(|at| axes[at].size(b, op)).collect())
}

/// Every axis, and for each loop the first one that it runs along, which gives it its size.
fn axes<'c>(maps: &[AffineMap<'c>]) -> Option<(Vec<Axis<'c>>, Vec<usize>)> {
    let of_operand = |(operand, map): (usize, &AffineMap<'c>)| {
        let axis = |axis| Some(Axis { operand, axis, index: map.result(axis).ok()? });
        Vec::from_iter((0..map.result_count()).filter_map(axis))
    };
    let axes: Vec<_> = maps.iter().enumerate().flat_map(of_operand).collect();
    let first = |dim| axes.iter().position(|axis| axis.index.is_dim() && axis.index.dim_position() == dim);
    let deciding = (0..maps.first()?.dim_count()).map(first).collect::<Option<_>>()?;
    Some((axes, deciding))
}

impl<'c> Axis<'c> {
    fn size(&self, b: &Builder<'c>, op: Op<'c>) -> Value<'c> {
        b.dim(op.operand(self.operand), self.axis)
    }
}

/// Bounds on an index, over loops that are not empty. They are exact unless a loop appears in it twice.
fn span<'c>(b: &Builder<'c>, index: AffineExpr<'c>, loops: &[Value<'c>]) -> Span<'c> {
    let unbounded = || Span { low: b.index(-FAR), high: b.index(FAR) };
    if index.is_dim() {
        return Span { low: b.index(0), high: b.min(b.sub(loops[index.dim_position()], 1), FAR) };
    } else if index.is_constant() {
        return Span::at(b.index(index.constant_value().clamp(-FAR, FAR)));
    } else if !index.is_binary() {
        return unbounded();
    }
    let Span { low, high } = span(b, index.lhs(), loops);
    if index.is_add() {
        let other = span(b, index.rhs(), loops);
        return Span { low: b.add(low, other.low), high: b.add(high, other.high) };
    }
    let number = index.rhs().is_constant().then(|| index.rhs().constant_value());
    let Some(number) = number.filter(|&number| index.is_mul() || (1..FAR).contains(&number)) else {
        return unbounded();
    };
    let floor =
        |x| b.sub(b.div(x, number), b.select(b.compare(Compare::Lt, b.rem(x, number), 0), b.index(1), 0));
    let scaled = |x| {
        let times = |x| distance(b, x, b.index(number.wrapping_abs()));
        b.sub(times(b.max(x, 0)), times(b.neg(b.min(x, 0))))
    };
    // A bound that has stopped at `FAR` is not the true one, so it must not come back into range.
    let divided = |x, up| {
        let is_near = b.compare(Compare::Below, b.add(x, FAR / 2), FAR);
        b.select(is_near, floor(b.add(x, up)), x)
    };
    if index.is_mul() && number < 0 {
        Span { low: b.neg(scaled(high)), high: b.neg(scaled(low)) }
    } else if index.is_mul() {
        Span { low: scaled(low), high: scaled(high) }
    } else if index.is_mod() {
        let (round, same) = (b.mul(floor(low), number), b.compare(Compare::Eq, floor(low), floor(high)));
        Span {
            low: b.select(same, b.sub(low, round), 0),
            high: b.select(same, b.sub(high, round), number - 1),
        }
    } else {
        let up = if index.is_ceil_div() { number - 1 } else { 0 };
        Span { low: divided(low, up), high: divided(high, up) }
    }
}

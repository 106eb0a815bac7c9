//! Decides a stage's kind, the order of its loops, and which of them merge.
//!
//! Invariant: what is decided for a reduction depends on the program and on run-time sizes and strides,
//! never on how much of those is known at compile time. So the JIT's bits are those of a library.

use itertools::Itertools;

use super::{Cursor, Loop, Role, Stage};
use crate::ir::{Builder, Compare, Value};

/// The kinds of kernel, with the order of their loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Two or more parallel loops.
    Map,
    /// One or more parallel loops, then reduced ones. With several stages, each has one loop after the
    /// parallel ones that they share.
    Rows,
    /// Parallel loops, reduced loops, then a parallel one.
    Columns,
    /// A matrix product, then perhaps a map over the same parallel loops. The loops stay as they were.
    Product,
}

impl Kind {
    /// For a reduction that is alone in its kernel, before it is arranged.
    pub(super) fn of_reduction(stage: &Stage) -> Self {
        if stage.loops[stage.fastest].reduced { Self::Rows } else { Self::Columns }
    }

    /// Puts the loops of a kernel's stages in the order of their kind.
    pub fn arrange<'c>(b: &Builder<'c>, stages: &mut [Stage<'c>]) -> Self {
        let stage = match stages {
            [first, ..] if first.is_product => return Self::Product,
            [only] => only,
            _ => return Self::Rows,
        };
        let (mut parallel, mut reduced) = (stage.positions(false), stage.positions(true));
        if reduced.is_empty() {
            stage.reorder(b, &stage.map_order(), 0);
            stage.arrange_map(b);
            return Self::Map;
        }
        parallel.retain(|&position| position != stage.fastest);
        reduced.retain(|&position| position != stage.fastest);
        let kind = Self::of_reduction(stage);
        let padding = usize::from(kind == Self::Rows && parallel.is_empty());
        stage.reorder(b, &[parallel, reduced, vec![stage.fastest]].concat(), padding);
        stage.merge_known(b);
        kind
    }
}

impl<'c> Stage<'c> {
    /// Gives a map whose loops are in their order as few of them as it can have, and at least two.
    pub(super) fn arrange_map(&mut self, b: &Builder<'c>) {
        self.merge_known(b);
        self.reorder(b, &Vec::from_iter(0..self.loops.len()), 2_usize.saturating_sub(self.loops.len()));
    }

    /// Innermost is the loop along which most arrays are contiguous. Next to it is the loop along which
    /// another one is, so that it can be transposed in tiles.
    fn map_order(&self) -> Vec<usize> {
        let contiguous = |cursor: &Cursor| {
            cursor.strides.iter().rposition(|stride| stride.as_integer() == Some(1)).or(cursor.last)
        };
        let whole =
            |cursor: &&Cursor| (0..self.loops.len()).filter(|&at| !cursor.repeats_along(at)).count() > 1;
        let votes = self.cursors.iter().filter(whole).filter_map(contiguous).counts();
        let written = self.cursors.last().and_then(contiguous);
        let rank = |&position: &usize| (votes.get(&position).copied(), Some(position) == written);
        (0..self.loops.len()).sorted_by_key(rank).collect()
    }

    /// Keeps these loops, in this order, inside `padding` new ones that run once.
    pub(super) fn reorder(&mut self, b: &Builder<'c>, order: &[usize], padding: usize) {
        let once = Loop { size: b.i64(1), reduced: false };
        self.loops =
            std::iter::repeat_n(once, padding).chain(order.iter().map(|&at| self.loops[at])).collect();
        for cursor in &mut self.cursors {
            let strides = order.iter().map(|&at| cursor.strides[at]);
            cursor.strides = std::iter::repeat_n(b.i64(0), padding).chain(strides).collect();
        }
    }

    /// Merges each loop into the next where it is plain at compile time that all arrays allow it.
    fn merge_known(&mut self, b: &Builder<'c>) {
        for next in (1..self.loops.len()).rev() {
            let (outer, Loop { size, reduced }) = (self.loops[next - 1], self.loops[next]);
            let follows = |cursor: &Cursor<'c>| {
                let is_simple = matches!(cursor.strides[next].as_integer(), Some(0 | 1));
                is_product(cursor.strides[next - 1], cursor.strides[next], size)
                    && (!reduced || (next == self.inner() && is_simple))
            };
            if outer.reduced == reduced && self.cursors.iter().all(follows) {
                self.loops[next].size = b.mul(size, outer.size);
                self.reorder(b, &Vec::from_iter((0..self.loops.len()).filter(|&at| at != next - 1)), 0);
            }
        }
    }

    /// Merges outer loops into the inner one at run time, as far as the arrays allow. They then run once.
    pub fn merge(&self, b: &Builder<'c>) -> Self {
        let (mut merged, inner) = (self.clone(), self.inner());
        let mut allowed = b.bool(true);
        for outer in (0..inner).rev().take_while(|&at| self.loops[at].reduced == self.loops[inner].reduced) {
            let moves_alike = |cursor: &Cursor| cursor.repeats_along(outer) == cursor.repeats_along(inner);
            let (size, length) = (self.loops[outer].size, merged.loops[inner].size);
            if size.as_integer() == Some(1) {
                continue;
            } else if !self.cursors.iter().all(moves_alike) {
                break;
            }
            // The stride of a loop that runs once may be anything. It becomes 1, or that of the next to merge.
            let is_single = b.compare(Compare::Eq, length, 1);
            let mut follows = b.bool(true);
            for cursor in merged.cursors.iter_mut().filter(|cursor| !cursor.is_uniform()) {
                let keeps_step = cursor.step().is_some() && !self.loops[inner].reduced;
                if !matches!(cursor.role, Role::Index) && !keeps_step {
                    cursor.strides[inner] = b.select(is_single, b.i64(1), cursor.strides[inner]);
                }
                let span = b.mul(cursor.strides[inner], length);
                follows = b.and(follows, b.compare(Compare::Eq, cursor.strides[outer], span));
            }
            allowed = b.and(allowed, b.or(follows, b.compare(Compare::Eq, size, 1)));
            merged.loops[inner].size = b.select(allowed, b.mul(length, size), length);
            merged.loops[outer].size = b.select(allowed, b.i64(1), size);
        }
        merged
    }
}

/// Whether it is plain at compile time that `product` is `x * y`.
fn is_product<'c>(product: Value<'c>, x: Value<'c>, y: Value<'c>) -> bool {
    let (left, right) = (factors(&[product]), factors(&[x, y]));
    left.0 == right.0 && (left.0 == 0 || left.1.into_iter().counts() == right.1.into_iter().counts())
}

/// The product of some values, as a constant and the other factors.
fn factors<'c>(values: &[Value<'c>]) -> (i64, Vec<Value<'c>>) {
    // A stride has a factor for each axis. The limit is for a size that the program computes by squaring.
    const MOST: usize = 64;
    let (mut constant, mut others, mut pending) = (1_i64, Vec::new(), values.to_vec());
    while let Some(value) = pending.pop() {
        match (value.as_integer(), value.defined_by("arith.muli")) {
            (Some(number), _) => constant = constant.wrapping_mul(number),
            (_, Some(product)) if others.len() + pending.len() < MOST => pending.extend(product.operands()),
            _ => others.push(value),
        }
    }
    (constant, others)
}

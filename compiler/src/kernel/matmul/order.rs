//! The order in which a product's terms are summed. A change here changes results.
//!
//! The terms of one result are cut into *segments*, whose sums are added pairwise. A segment is cut into
//! *runs*, whose sums are added in turn. A run is one chain of fused multiply-adds or, in a dot product,
//! a fixed number of interleaved chains that are then added pairwise.

use super::product::Product;
use crate::ir::{Builder, Compare, Type, TypeExt, Value};
use crate::kernel::emit::round_up;

/// The terms in a run that is one chain. Twice as many would save 1% of the time.
pub const CHAIN: i64 = 128;
/// The terms in a run of a dot product.
pub const DOT_RUN: i64 = 1024;

const LEAST_SEGMENT: i64 = 4096;
/// A segment has this many terms for each row or column, whichever are fewer. So the sums of all the
/// segments take a small part of the memory that the operands do.
const SEGMENT_A_LINE: i64 = 32;

/// Dot products win up to this many rows or columns, if there are so many terms for each.
const DOT_LINES: i64 = 4;
const DOT_TERMS_A_LINE: i64 = 16;

/// The interleaved chains of a dot product: two of the widest registers, or 64 bytes of `i8`.
pub fn dot_chains(element: Type) -> i64 {
    128 / element.bytes().max(2)
}

impl<'c> Product<'c> {
    /// Whether each result is a dot product of two contiguous vectors.
    pub fn uses_dots(&self, b: &Builder<'c>) -> Value<'c> {
        let ([m, n, k], [left, right]) = (self.sizes(), self.factors());
        let lines = b.min(m, n);
        // A static size can settle it, whatever the other one is.
        let is_thin = b.or(b.compare(Compare::Le, m, DOT_LINES), b.compare(Compare::Le, n, DOT_LINES));
        b.all([
            is_thin,
            b.compare(Compare::Eq, left.strides[1], 1),
            b.compare(Compare::Eq, right.strides[0], 1),
            b.compare(Compare::Ge, k, dot_chains(self.element)),
            b.compare(Compare::Ge, k, b.mul(lines, DOT_TERMS_A_LINE)),
        ])
    }

    /// The terms in a segment, and the number of segments, which is at least 1.
    pub fn segments(&self, b: &Builder<'c>) -> (Value<'c>, Value<'c>) {
        let [m, n, k] = self.sizes();
        if k.as_integer().is_some_and(|k| k <= LEAST_SEGMENT) {
            return (b.i64(LEAST_SEGMENT), b.i64(1));
        }
        let length = round_up(b, b.mul(b.min(m, n), SEGMENT_A_LINE), LEAST_SEGMENT);
        (length, b.ceil_div(b.max(k, 1), length))
    }
}

/// `sum + x * y`: on floats, rounded once.
pub fn multiply_add<'c>(b: &Builder<'c>, x: Value<'c>, y: Value<'c>, sum: Value<'c>) -> Value<'c> {
    if x.ty().holds_floats() { b.fma(x, y, sum) } else { b.add(sum, b.mul(x, y)) }
}

/// The sum of no terms, which changes nothing that it is added to.
pub fn nothing<'c>(b: &Builder<'c>, ty: Type<'c>) -> Value<'c> {
    if ty.holds_floats() { b.float(ty, -0.0) } else { b.integer(ty, 0) }
}

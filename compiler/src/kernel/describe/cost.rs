//! Rough costs, which decide what is recomputed, what is unrolled, and when threads pay.

use super::{Cursor, Role, Stage};
use crate::ir::{Builder, Op, TypeExt, Value};
use crate::job::Isa;

/// The cost of an op that is one quick instruction.
pub const SIMPLE: i64 = 1;

/// Picoseconds for a simple vector instruction, a byte through the L2 cache, and the start of a row.
/// They are about the least that any core takes: on slower ones threads pay sooner still.
const INSTRUCTION_PS: i64 = 100;
const BYTE_PS: i64 = 6;
const ROW_PS: i64 = 2000;

/// About how many simple instructions take as long as this op.
pub fn op_cost(op: Op) -> i64 {
    match op.name() {
        "arith.constant" => 0,
        "arith.divf" | "math.sqrt" | "math.rsqrt" => 12,
        "math.absf" | "math.absi" | "math.floor" | "math.ceil" | "math.fma" | "math.copysign" => SIMPLE,
        "math.powf" => 80,
        name if name.starts_with("math.") || name.contains("div") || name.contains("rem") => 25,
        _ => SIMPLE,
    }
}

impl<'c> Stage<'c> {
    /// The instructions for one vector of elements, beside loads and stores.
    pub fn cost(&self) -> i64 {
        let combiners = self.reductions().count() as i64;
        let shuffles: i64 = self.cursors.iter().filter_map(|cursor| Some(cursor.step()?.abs())).sum();
        self.varying().0.into_iter().map(op_cost).sum::<i64>() + combiners + shuffles
    }

    /// The bytes of memory that it touches for each element.
    fn traffic(&self) -> i64 {
        let moving = self.cursors.iter().filter(|cursor| !cursor.is_uniform());
        let stored = moving.filter(|cursor| matches!(cursor.role, Role::Read | Role::Write { .. }));
        let reach = |cursor: &Cursor| cursor.step().filter(|_| cursor.field.is_none()).map_or(1, i64::abs);
        stored.map(|cursor| cursor.element.bytes() * reach(cursor)).sum()
    }

    /// The bytes of memory that it touches in all.
    pub fn bytes(&self, b: &Builder<'c>) -> Value<'c> {
        b.mul(self.count(b, 0..self.loops.len()), self.traffic())
    }

    /// About how long one thread takes.
    pub fn nanoseconds(&self, b: &Builder<'c>, isa: Isa) -> Value<'c> {
        let element = self.cost() * INSTRUCTION_PS / self.lanes(isa) + self.traffic() * BYTE_PS;
        let row = b.add(b.mul(self.loops[self.inner()].size, element.max(1)), ROW_PS);
        b.div(b.mul(self.count(b, 0..self.inner()), row), 1024)
    }
}

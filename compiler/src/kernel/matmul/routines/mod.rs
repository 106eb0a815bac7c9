//! The inner loops of products. A module has one copy of each that it needs, for each element type.
//!
//! Sums are kept in rows of whole vectors, and in strips of whole tiles, so nothing here masks them.

mod pack;
mod thin;
mod tiles;

pub use self::thin::{SWEEP_BYTES, SWEEP_ROWS};
use super::order::CHAIN;
use super::product::Product;
use crate::ir::{Builder, Type, TypeExt, Value};
use crate::job::Isa;
use crate::kernel::emit::{Emitter, Pace, Tile};

/// The vectors across a register tile. With 8 rows that is 24 sums in 32 registers, and with 4, 12 in 16.
const TILE_VECTORS: i64 = 3;

pub struct Routines<'a, 'c> {
    pub emitter: &'a Emitter<'a, 'c>,
    element: Type<'c>,
    pub lanes: i64,
    /// The rows of a register tile.
    pub rows: i64,
}

/// `sums += left * right`, for at most a register tile's rows.
pub struct Strip<'c> {
    pub left: Tile<'c>,
    pub right: Tile<'c>,
    pub sums: Tile<'c>,
    pub rows: Value<'c>,
    pub columns: Value<'c>,
    pub depth: Value<'c>,
}

impl<'a, 'c> Routines<'a, 'c> {
    pub fn new(emitter: &'a Emitter<'a, 'c>, product: &Product<'c>) -> Self {
        let (isa, element) = (emitter.isa, product.element);
        let rows = match (isa, element.holds_floats()) {
            // Each multiply-add is a call of the C library.
            (Isa::Sse2, true) => 1,
            (_, true) => isa.registers() / 4,
            // An integer product needs registers of its own, and some take many instructions.
            (_, false) => isa.registers() / 8,
        };
        Self { emitter, element, lanes: product.lanes(isa), rows }
    }

    /// The columns of a register tile.
    pub fn panel(&self) -> i64 {
        TILE_VECTORS * self.lanes
    }

    /// Adds `count` arrays of `size` elements, which lie one after another, pairwise into the first.
    pub fn merge(&self, b: &Builder<'c>, first: Value<'c>, size: Value<'c>, count: Value<'c>) {
        // From the last down, each array is complete by the time that it is added to its parent.
        b.each((1, count, 1), |b, number| {
            let child = b.sub(count, number);
            let [to, from] = [b.and(child, b.sub(child, 1)), child]
                .map(|at| b.advance(first, self.element, b.mul(at, size)));
            self.add(b, to, from, size);
        });
    }

    /// Sets `size` elements, which are whole vectors.
    pub fn fill(&self, b: &Builder<'c>, to: Value<'c>, size: Value<'c>, value: Value<'c>) {
        let vector = b.splat(value, self.lanes);
        b.each((0, size, self.lanes), |b, at| {
            b.store(vector, b.advance(to, self.element, at));
        });
    }

    fn add(&self, b: &Builder<'c>, to: Value<'c>, from: Value<'c>, size: Value<'c>) {
        b.each((0, size, self.lanes), |b, at| {
            add_to(
                b,
                b.advance(to, self.element, at),
                b.load(self.vector(), b.advance(from, self.element, at)),
            );
        });
    }

    fn each_chain(
        &self,
        b: &Builder<'c>,
        depth: Value<'c>,
        body: impl FnOnce(&Builder<'c>, Value<'c>, Value<'c>),
    ) {
        b.each((0, depth, CHAIN), |b, begin| body(b, begin, b.min(b.add(begin, CHAIN), depth)));
    }

    /// Gives `body` each vector of a contiguous row, after its first column.
    fn along_row(
        &self,
        b: &Builder<'c>,
        columns: Value<'c>,
        row: Value<'c>,
        body: impl Fn(&Builder<'c>, Value<'c>, Value<'c>),
    ) {
        Pace { isa: self.emitter.isa, lanes: self.lanes, unroll: 1 }.sweep(
            b,
            columns,
            &[],
            |b, lanes, column, _| {
                body(b, column, lanes.load(b, self.element, b.advance(row, self.element, column)));
                Vec::new()
            },
        );
    }

    fn vector(&self) -> Type<'c> {
        self.element.vector_of(self.lanes)
    }

    /// Calls a shared function of a strip. `spacing` stands in for the right factor's column stride.
    fn on_strip(
        &self,
        b: &Builder<'c>,
        name: &str,
        &Strip { left, right, sums, rows, columns, depth }: &Strip<'c>,
        spacing: Value<'c>,
        define: impl FnOnce(&Builder<'c>, &Strip<'c>, Value<'c>),
    ) {
        let ([x_row, x_term], y_term, pitch) = (left.strides, right.strides[0], sums.strides[0]);
        let arguments = [
            left.pointer,
            right.pointer,
            sums.pointer,
            x_row,
            x_term,
            y_term,
            pitch,
            rows,
            columns,
            depth,
            spacing,
        ];
        self.call(b, name, arguments, |b, arguments| {
            let [left, right, sums, x_row, x_term, y_term, pitch, rows, columns, depth, spacing] = arguments;
            let left = Tile { pointer: left, strides: [x_row, x_term] };
            let [right, sums] = [(right, y_term), (sums, pitch)]
                .map(|(pointer, stride)| Tile { pointer, strides: [stride, b.i64(1)] });
            define(b, &Strip { left, right, sums, rows, columns, depth }, spacing);
        });
    }

    fn call<const N: usize>(
        &self,
        b: &Builder<'c>,
        name: &str,
        arguments: [Value<'c>; N],
        define: impl FnOnce(&Builder<'c>, [Value<'c>; N]),
    ) {
        self.emitter.call_shared(
            b,
            &format!("matmul.{name}.{}", self.element),
            &arguments,
            |b, arguments| {
                define(b, std::array::from_fn(|at| arguments[at]));
            },
        );
    }
}

fn add_to<'c>(b: &Builder<'c>, pointer: Value<'c>, value: Value<'c>) {
    b.store(b.add(b.load(value.ty(), pointer), value), pointer);
}

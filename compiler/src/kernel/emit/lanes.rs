//! Vectors along a run of contiguous elements, with a masked tail.

use crate::ir::{Builder, Compare, Type, TypeExt, Value};
use crate::job::Isa;
use crate::kernel::describe::{Cursor, Stage};

/// The widths of the two loops that sweep a run.
#[derive(Clone, Copy)]
pub struct Pace {
    /// The elements in a step of the masked loop.
    pub lanes: i64,
    /// How many of those make a step of the main loop. With none, the masked loop does everything.
    pub unroll: i64,
}

/// The elements of one step.
#[derive(Clone, Copy)]
pub struct Lanes<'c> {
    pub count: i64,
    /// Absent if all lanes are inside the run.
    tail: Option<Tail<'c>>,
}

#[derive(Clone, Copy)]
struct Tail<'c> {
    /// The elements that are left of the run, which may be more than the lanes.
    left: Value<'c>,
    mask: Value<'c>,
}

/// Up to this cost a body is unrolled, since the loop's own instructions would show.
const LIGHT: i64 = 12;
/// From this cost on, AVX-512's masks cost nothing beside a body, and a second copy would cost compile time.
const HEAVY: i64 = 24;
/// With less than this for each array that it reads, the masks and prefetches of its loads would show.
const COST_A_READ: i64 = 8;
/// A heavy body takes up to four registers at once, so that their long chains of latencies overlap, while
/// they cost this much together. Four make `exp` 18% faster than one does.
const INTERLEAVED_COST: i64 = 200;

impl Pace {
    pub fn of(stage: &Stage, isa: Isa) -> Self {
        let reads = stage.cursors.iter().filter(|cursor| cursor.is_source() && !cursor.is_uniform());
        // Wide steps would be wasted on short rows, so they are for a map whose rows may all merge.
        let across = stage.inner().saturating_sub(1);
        let merges = |cursor: &Cursor| {
            let is_one_row = stage.loops[across].size.as_integer() == Some(1);
            cursor.local.is_none() && (is_one_row || cursor.repeats_along(across) == cursor.is_uniform())
        };
        let is_one_run = stage.reductions().next().is_none() && stage.cursors.iter().all(merges);
        let (registers, unroll) = match (stage.cost(), isa) {
            (..=LIGHT, Isa::Avx512) => (1, 2),
            (..=LIGHT, _) => (1, 4),
            (cost, Isa::Avx512) if cost >= HEAVY.max(COST_A_READ * reads.count() as i64) => {
                let most = if is_one_run { 4 } else { 2 };
                (1 << (INTERLEAVED_COST / cost).clamp(1, most).ilog2(), 0)
            }
            _ => (1, 1),
        };
        Self { lanes: (registers * stage.lanes(isa)).min(64), unroll }
    }

    /// Folds `step` over a run of `length` elements. It gets the position of its first lane.
    pub fn sweep<'c>(
        self,
        b: &Builder<'c>,
        length: Value<'c>,
        initial: &[Value<'c>],
        step: impl Fn(&Builder<'c>, Lanes<'c>, Value<'c>, &[Value<'c>]) -> Vec<Value<'c>>,
    ) -> Vec<Value<'c>> {
        let wide = self.lanes * self.unroll;
        let whole = b.and(length, -wide);
        let state = b.fold((0, whole, wide), initial, |b, at, state| step(b, Lanes::all(wide), at, state));
        b.fold((whole, length, self.lanes), &state, |b, at, state| {
            let divides = length.as_integer().is_some_and(|length| length % self.lanes == 0);
            let lanes =
                if divides { Lanes::all(self.lanes) } else { Lanes::first(b, self.lanes, b.sub(length, at)) };
            step(b, lanes, at, state)
        })
    }
}

impl<'c> Lanes<'c> {
    pub fn all(count: i64) -> Self {
        Self { count, tail: None }
    }

    /// At most `left` of `count` lanes. `left` is not negative, and `count` at most 64.
    pub fn first(b: &Builder<'c>, count: i64, left: Value<'c>) -> Self {
        if left.as_integer().is_some_and(|left| left >= count) {
            return Self::all(count);
        }
        let below = b.not(b.binary("arith.shli", b.i64(-1), left));
        let mut bits = b.select(b.compare(Compare::Lt, left, count), below, -1);
        if count < 64 {
            bits = b.convert("arith.trunci", bits, b.int_type(count as u32));
        }
        let mask = b.convert("llvm.bitcast", bits, b.int_type(1).vector_of(count));
        Self { count, tail: Some(Tail { left, mask }) }
    }

    /// Whether some lanes may be outside the run.
    pub fn is_masked(self) -> bool {
        self.tail.is_some()
    }

    /// The lanes of one vector of a run that is `scale` times as long, less `skipped` elements.
    pub fn piece(self, b: &Builder<'c>, scale: i64, skipped: i64) -> Self {
        self.tail.filter(|_| scale > 1).map_or(self, |Tail { left, .. }| {
            Self::first(b, self.count, b.max(b.sub(b.mul(left, scale), skipped), 0))
        })
    }

    /// The same lanes, from the last to the first.
    pub fn reversed(self, b: &Builder<'c>) -> Self {
        Self { tail: self.tail.map(|tail| Tail { mask: b.reverse(tail.mask), ..tail }), ..self }
    }

    /// `inside` in the lanes that are inside the run, and `outside` in the others.
    pub fn blend(self, b: &Builder<'c>, inside: Value<'c>, outside: Value<'c>) -> Value<'c> {
        self.tail.map_or(inside, |tail| b.select(tail.mask, inside, outside))
    }

    pub fn load(self, b: &Builder<'c>, element: Type<'c>, pointer: Value<'c>) -> Value<'c> {
        let ty = stored(element).vector_of(self.count);
        let loaded = self.tail.map_or_else(
            || b.load(ty, pointer),
            |Tail { mask, .. }| {
                // No math function takes its slow branch for a 1.
                let load = b.op("llvm.intr.masked.load").operands([pointer, mask, b.integer(ty, 1)]);
                load.attr("alignment", ty.bytes() as i32).value(ty)
            },
        );
        from_stored(b, loaded, element)
    }

    pub fn store(self, b: &Builder<'c>, vector: Value<'c>, pointer: Value<'c>) {
        let vector = to_stored(b, vector);
        match self.tail {
            None => b.store(vector, pointer),
            Some(Tail { mask, .. }) => {
                let store = b.op("llvm.intr.masked.store").operands([vector, pointer, mask]);
                store.attr("alignment", vector.ty().bytes() as i32).build()
            }
        };
    }

    /// Stores past the cache if `streams` holds and all lanes are inside. `streams` implies `alignment`.
    pub fn stream(
        self,
        b: &Builder<'c>,
        vector: Value<'c>,
        pointer: Value<'c>,
        streams: Value<'c>,
        alignment: i64,
    ) {
        let bypass = |b: &Builder<'c>| {
            let store = b.store(to_stored(b, vector), pointer);
            store.set_attribute("nontemporal", ());
            store.set_attribute("alignment", alignment);
        };
        let streams =
            self.tail.map_or(streams, |tail| b.and(streams, b.compare(Compare::Ge, tail.left, self.count)));
        b.either(streams, bypass, |b| self.store(b, vector, pointer));
    }
}

impl<'c> Builder<'c> {
    /// Loads one element of an array.
    pub fn load_element(&self, element: Type<'c>, pointer: Value<'c>) -> Value<'c> {
        from_stored(self, self.load(stored(element), pointer), element)
    }

    /// Stores one element of an array.
    pub fn store_element(&self, value: Value<'c>, pointer: Value<'c>) {
        self.store(to_stored(self, value), pointer);
    }

    /// Asks for a line to be brought into this level of cache. Any address is allowed.
    pub fn prefetch(&self, pointer: Value<'c>, level: i32) {
        self.op("llvm.intr.prefetch")
            .operands([pointer])
            .attr("rw", 0)
            .attr("hint", 4 - level)
            .attr("cache", 1)
            .build();
    }

    /// Whether an address is a multiple of `bytes`, a power of two.
    pub fn is_aligned(&self, pointer: Value<'c>, bytes: i64) -> Value<'c> {
        self.compare(
            Compare::Eq,
            self.and(self.convert("llvm.ptrtoint", pointer, self.int_type(64)), bytes - 1),
            0,
        )
    }
}

/// In memory an `i1` is a byte, and an `index` an `i64`.
fn stored(ty: Type<'_>) -> Type<'_> {
    if ty.holds_floats() { ty } else { ty.with_integers(ty.bits().max(8)) }
}

fn from_stored<'c>(b: &Builder<'c>, value: Value<'c>, element: Type<'c>) -> Value<'c> {
    match element.bits() {
        1 => b.compare(Compare::Ne, value, 0),
        _ => b.index_cast(value, value.ty().with_element(element)),
    }
}

fn to_stored<'c>(b: &Builder<'c>, value: Value<'c>) -> Value<'c> {
    match value.ty().bits() {
        1 => b.convert("arith.extui", value, stored(value.ty())),
        _ => b.index_cast(value, stored(value.ty())),
    }
}

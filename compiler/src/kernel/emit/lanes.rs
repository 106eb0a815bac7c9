//! Vectors along a run of contiguous elements, with a masked tail.

use crate::ir::{Builder, Compare, Type, TypeExt, Value};
use crate::job::Isa;

/// The elements of one step.
#[derive(Clone, Copy)]
pub struct Lanes<'c> {
    pub count: i64,
    /// Absent if all lanes are inside the run.
    tail: Option<Tail<'c>>,
}

#[derive(Clone, Copy)]
struct Tail<'c> {
    isa: Isa,
    /// The elements that are left of the run, which may be more than the lanes.
    left: Value<'c>,
    /// Whether they are the last lanes, and not the first.
    is_reversed: bool,
}

impl<'c> Lanes<'c> {
    pub fn all(count: i64) -> Self {
        Self { count, tail: None }
    }

    /// At most `left` of `count` lanes. `left` is not negative, and `count` at most 64.
    pub fn first(isa: Isa, count: i64, left: Value<'c>) -> Self {
        let is_full = left.as_integer().is_some_and(|left| left >= count);
        Self { count, tail: (!is_full).then_some(Tail { isa, left, is_reversed: false }) }
    }

    /// Whether some lanes may be outside the run.
    pub fn is_masked(self) -> bool {
        self.tail.is_some()
    }

    /// Emits `access` on these lanes. Only AVX-512's masks are cheap, so any other set also gets a copy
    /// with no mask, for when all lanes turn out to be inside.
    pub fn unmasked_if_full(
        self,
        b: &Builder<'c>,
        access: impl Fn(&Builder<'c>, Self) -> Vec<Value<'c>>,
    ) -> Vec<Value<'c>> {
        match self.tail {
            Some(Tail { isa, left, .. }) if isa != Isa::Avx512 => {
                let is_full = b.compare(Compare::Ge, left, self.count);
                b.branch(is_full, |b| access(b, Self::all(self.count)), |b| access(b, self))
            }
            _ => access(b, self),
        }
    }

    /// The lanes of one vector of a run that is `scale` times as long, less `skipped` elements.
    pub fn piece(self, b: &Builder<'c>, scale: i64, skipped: i64) -> Self {
        self.tail.filter(|_| scale > 1).map_or(self, |Tail { isa, left, .. }| {
            Self::first(isa, self.count, b.max(b.sub(b.mul(left, scale), skipped), 0))
        })
    }

    /// The same lanes, from the last to the first.
    pub fn reversed(self) -> Self {
        Self { tail: self.tail.map(|tail| Tail { is_reversed: true, ..tail }), ..self }
    }

    /// `inside` in the lanes that are inside the run, and `outside` in the others.
    pub fn blend(self, b: &Builder<'c>, inside: Value<'c>, outside: Value<'c>) -> Value<'c> {
        self.tail.map_or(inside, |tail| b.select(tail.mask(b, inside.ty()), inside, outside))
    }

    pub fn load(self, b: &Builder<'c>, element: Type<'c>, pointer: Value<'c>) -> Value<'c> {
        let ty = stored(element).vector_of(self.count);
        // No math function takes its slow branch for a 1.
        let outside = || b.integer(ty, 1);
        let loaded = match self.tail {
            None => b.load(ty, pointer),
            Some(tail) if tail.is_copied(ty) => {
                let room = tail.room(b, outside());
                tail.copy(b, ty, pointer, room);
                b.load(ty, room)
            }
            Some(tail) => {
                let load = b.op("llvm.intr.masked.load").operands([pointer, tail.mask(b, ty), outside()]);
                load.attr("alignment", ty.bytes() as i32).value(ty)
            }
        };
        from_stored(b, loaded, element)
    }

    pub fn store(self, b: &Builder<'c>, vector: Value<'c>, pointer: Value<'c>) {
        let vector = to_stored(b, vector);
        let ty = vector.ty();
        match self.tail {
            None => _ = b.store(vector, pointer),
            Some(tail) if tail.is_copied(ty) => tail.copy(b, ty, tail.room(b, vector), pointer),
            Some(tail) => {
                let store = b.op("llvm.intr.masked.store").operands([vector, pointer, tail.mask(b, ty)]);
                store.attr("alignment", ty.bytes() as i32).build();
            }
        }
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

/// `ty` is the vector that the tail is of.
impl<'c> Tail<'c> {
    /// AVX-512's masks are the bits of an integer. Other sets would take 40 instructions to spread those
    /// over a vector, so they compare each lane's number.
    fn mask(self, b: &Builder<'c>, ty: Type<'c>) -> Value<'c> {
        let count = ty.sizes()[0];
        let narrow = |x, bits| if bits < 64 { b.convert("arith.trunci", x, b.int_type(bits)) } else { x };
        let mask = if self.isa == Isa::Avx512 {
            let below = b.not(b.binary("arith.shli", b.i64(-1), self.left));
            let bits = b.select(b.compare(Compare::Lt, self.left, count), below, -1);
            b.convert("llvm.bitcast", narrow(bits, count as u32), b.int_type(1).vector_of(count))
        } else {
            b.lanes_below(narrow(b.min(self.left, count), ty.bits().max(8)), count)
        };
        if self.is_reversed { b.reverse(mask) } else { mask }
    }

    /// Whether it goes through the stack. Where a set has no masked load, LLVM makes a branch for each lane,
    /// and narrow lanes are so many that this would double the compile time.
    fn is_copied(self, ty: Type<'c>) -> bool {
        self.isa != Isa::Avx512 && is_narrow(ty)
    }

    /// A place on the stack that holds `vector`.
    fn room(self, b: &Builder<'c>, vector: Value<'c>) -> Value<'c> {
        let room = b.stack(vector.ty(), 1, 16);
        b.store(vector, room);
        room
    }

    fn copy(self, b: &Builder<'c>, ty: Type<'c>, from: Value<'c>, to: Value<'c>) {
        let (count, inside) = (b.i64(ty.sizes()[0]), b.min(self.left, ty.sizes()[0]));
        let skipped = if self.is_reversed { b.sub(count, inside) } else { b.i64(0) };
        let [from, to] = [from, to].map(|pointer| b.advance(pointer, ty.element(), skipped));
        b.op("llvm.intr.memcpy")
            .operands([to, from, b.mul(inside, ty.bytes())])
            .attr("isVolatile", false)
            .build();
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

/// Whether AVX2 has no masked loads and stores of this type's elements.
pub fn is_narrow(ty: Type) -> bool {
    ty.bytes() < 4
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

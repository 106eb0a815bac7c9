//! MLIR's memref descriptors, as generated code reads, tests and makes them.

use melior::dialect::llvm::r#type as llvm;
use melior::ir::TypeLike;

use crate::ir::{Builder, Compare, Type, TypeExt, Value, is_memref};

/// A ranked descriptor in memory: the allocated and aligned pointers, the offset, the sizes and the
/// strides, a word each. Every number here is an `i64`.
#[derive(Clone, Copy)]
pub struct Descriptor<'c> {
    pub words: Value<'c>,
    /// A constant, unless the array's type is unranked.
    pub rank: Value<'c>,
    pub element_bytes: i64,
}

impl<'c> Descriptor<'c> {
    /// The descriptor of the array of type `ty` whose slots begin at `slots`.
    pub fn at(b: &Builder<'c>, slots: Value<'c>, ty: Type<'c>) -> Self {
        let element_bytes = stored_bytes(ty.element()).unwrap_or(1);
        if is_unranked(ty) {
            let words = b.load(b.pointer_type(), slot(b, slots, 1));
            Self { words, rank: b.load(b.int_type(64), slots), element_bytes }
        } else {
            Self { words: slots, rank: b.i64(ty.sizes().len() as i64), element_bytes }
        }
    }

    /// The descriptor of an array of type `ty`, which is given as a memref or as its struct.
    pub fn spill(b: &Builder<'c>, array: Value<'c>, ty: Type<'c>) -> Self {
        let slots = b.stack(b.int_type(64), slot_count(ty), 8);
        b.store(cast(b, array, llvm_type(b, ty)), slots);
        Self::at(b, slots, ty)
    }

    pub fn allocated(self, b: &Builder<'c>) -> Value<'c> {
        b.load(b.pointer_type(), self.words)
    }

    pub fn aligned(self, b: &Builder<'c>) -> Value<'c> {
        b.load(b.pointer_type(), slot(b, self.words, 1))
    }

    pub fn offset(self, b: &Builder<'c>) -> Value<'c> {
        b.load(b.int_type(64), slot(b, self.words, 2))
    }

    /// The address of the element whose indices are all 0.
    pub fn first(self, b: &Builder<'c>) -> Value<'c> {
        b.advance(self.aligned(b), b.int_type(8), b.mul(self.offset(b), self.element_bytes))
    }

    pub fn size_words(self, b: &Builder<'c>) -> Value<'c> {
        slot(b, self.words, 3)
    }

    pub fn stride_words(self, b: &Builder<'c>) -> Value<'c> {
        b.advance(self.words, b.int_type(64), b.add(self.rank, 3))
    }

    pub fn size(self, b: &Builder<'c>, axis: Value<'c>) -> Value<'c> {
        b.load(b.int_type(64), b.advance(self.words, b.int_type(64), b.add(axis, 3)))
    }

    pub fn stride(self, b: &Builder<'c>, axis: Value<'c>) -> Value<'c> {
        self.size(b, b.add(self.rank, axis))
    }

    /// Folds over the axes, innermost first, with no loop if the rank is known.
    pub fn fold_axes(
        self,
        b: &Builder<'c>,
        initial: &[Value<'c>],
        step: impl Fn(&Builder<'c>, Value<'c>, &[Value<'c>]) -> Vec<Value<'c>>,
    ) -> Vec<Value<'c>> {
        match self.rank.as_integer() {
            Some(rank) => (0..rank).rev().fold(initial.to_vec(), |state, axis| step(b, b.i64(axis), &state)),
            None => b.fold((0, self.rank, 1), initial, |b, done, state| {
                step(b, b.sub(b.sub(self.rank, 1), done), state)
            }),
        }
    }

    /// The least size: 0 for an empty array, and 1 for rank 0.
    pub fn least_size(self, b: &Builder<'c>) -> Value<'c> {
        self.fold_axes(b, &[b.i64(1)], |b, axis, least| vec![b.min(self.size(b, axis), least[0])])[0]
    }

    /// Whether the elements follow each other in row-major order, with no gaps.
    pub fn is_row_major(self, b: &Builder<'c>) -> Value<'c> {
        let dense = self.fold_axes(b, &[b.bool(true), b.i64(1)], |b, axis, state| {
            vec![b.and(state[0], self.has_stride(b, axis, state[1])), b.mul(state[1], self.size(b, axis))]
        });
        b.or(dense[0], b.compare(Compare::Eq, dense[1], 0))
    }

    /// Whether an axis has this stride, or is too short for its stride to matter.
    pub fn has_stride(self, b: &Builder<'c>, axis: Value<'c>, stride: Value<'c>) -> Value<'c> {
        b.or(
            b.compare(Compare::Eq, self.stride(b, axis), stride),
            b.compare(Compare::Le, self.size(b, axis), 1),
        )
    }

    /// The lowest address of its bytes, and one past the highest.
    pub fn span(self, b: &Builder<'c>) -> [Value<'c>; 2] {
        let first = address(b, self.first(b));
        let ends = self.fold_axes(b, &[first, b.add(first, self.element_bytes)], |b, axis, ends| {
            let axis = (self.size(b, axis), self.stride(b, axis));
            widen_span(b, [ends[0], ends[1]], axis, self.element_bytes).into()
        });
        [ends[0], ends[1]]
    }

    /// Makes it describe the row-major array of its sizes that starts at `buffer`.
    pub fn point_at(self, b: &Builder<'c>, buffer: Value<'c>) {
        for (index, word) in (0..).zip([buffer, buffer, b.i64(0)]) {
            b.store(word, slot(b, self.words, index));
        }
        self.write_row_major_strides(b, self.stride_words(b));
    }

    pub fn write_row_major_strides(self, b: &Builder<'c>, strides: Value<'c>) {
        self.fold_axes(b, &[b.i64(1)], |b, axis, stride| {
            b.store(stride[0], b.advance(strides, b.int_type(64), axis));
            vec![b.mul(stride[0], self.size(b, axis))]
        });
    }
}

/// Widens a span of addresses by an axis with this size and stride.
pub fn widen_span<'c>(
    b: &Builder<'c>,
    [low, high]: [Value<'c>; 2],
    (size, stride): (Value<'c>, Value<'c>),
    element_bytes: i64,
) -> [Value<'c>; 2] {
    let reach = b.mul(b.sub(size, 1), b.mul(stride, element_bytes));
    [b.add(low, b.min(reach, 0)), b.add(high, b.max(reach, 0))]
}

/// Whether two spans of addresses share no byte.
pub fn are_apart<'c>(b: &Builder<'c>, one: [Value<'c>; 2], other: [Value<'c>; 2]) -> Value<'c> {
    b.or(b.compare(Compare::AtLeast, one[0], other[1]), b.compare(Compare::AtLeast, other[0], one[1]))
}

pub fn is_unranked(ty: Type) -> bool {
    ty.is_unranked_mem_ref() || ty.is_unranked_tensor()
}

/// Whether values of this type are passed as descriptors.
pub fn is_array(ty: Type) -> bool {
    is_memref(ty) || ty.is_tensor()
}

/// Whether this is a ranked memref type with the default layout and memory space.
pub fn is_plain(ty: Type) -> bool {
    ty == ty.element().memref(&ty.sizes())
}

/// The words that a value of this type takes in an entry's arguments or results.
pub fn slot_count(ty: Type) -> i64 {
    match (is_array(ty), is_unranked(ty)) {
        (false, _) => (stored_bytes(ty).unwrap_or(1) + 7) / 8,
        (true, true) => 2,
        (true, false) => 3 + 2 * ty.sizes().len() as i64,
    }
}

/// The bytes from one element of this type to the next, in a memref.
pub fn stored_bytes(ty: Type) -> Option<i64> {
    if ty.is_vector() {
        // LLVM pads a vector to a power of two; further dimensions are arrays of such vectors.
        let sizes = ty.sizes();
        let (lanes, outer) = sizes.split_last().unwrap_or((&1, &[]));
        let bytes = (*lanes as u64).checked_mul(ty.bits().into())?.div_ceil(8).checked_next_power_of_two()?;
        outer.iter().try_fold(bytes as i64, |bytes, &size| bytes.checked_mul(size))
    } else if is_memref(ty) {
        Some(8 * slot_count(ty))
    } else if let Some(part) = ty.complex_part() {
        Some(2 * part.bytes())
    } else {
        (ty.is_integer() || ty.is_index() || ty.is_float() || ty.is_llvm_pointer_type()).then(|| ty.bytes())
    }
}

/// What MLIR's lowering makes of a scalar or array type.
pub fn llvm_type<'c>(b: &Builder<'c>, ty: Type<'c>) -> Type<'c> {
    let (word, pointer) = (b.int_type(64), b.pointer_type());
    if is_unranked(ty) {
        llvm::r#struct(b.context(), &[word, pointer], false)
    } else if is_array(ty) {
        let rank = ty.sizes().len() as u32;
        let fields = [pointer, pointer, word, llvm::array(word, rank), llvm::array(word, rank)];
        llvm::r#struct(b.context(), &fields[..if rank == 0 { 3 } else { 5 }], false)
    } else if let Some(part) = ty.complex_part() {
        llvm::r#struct(b.context(), &[part; 2], false)
    } else if ty.is_integer() || ty.is_index() {
        b.int_type(ty.bits())
    } else {
        ty
    }
}

/// The value of type `ty` that has these words, in the order of its slots.
pub fn pack<'c>(b: &Builder<'c>, words: &[Value<'c>], ty: Type<'c>) -> Value<'c> {
    if !is_array(ty) {
        return cast(b, words[0], ty);
    }
    let rank = ty.sizes().len() as i64;
    let position =
        |index| if index < 3 { vec![index] } else { vec![3 + (index - 3) / rank, (index - 3) % rank] };
    let fields = (0..).zip(words).map(|(index, &word)| (position(index), word));
    cast(b, aggregate(b, llvm_type(b, ty), fields), ty)
}

/// The words of a row-major array.
pub fn row_major_words<'c>(b: &Builder<'c>, pointers: [Value<'c>; 2], sizes: &[Value<'c>]) -> Vec<Value<'c>> {
    let mut strides = vec![b.i64(1); sizes.len()];
    for axis in (1..sizes.len()).rev() {
        strides[axis - 1] = b.mul(strides[axis], sizes[axis]);
    }
    [&pointers[..], &[b.i64(0)], sizes, &strides].concat()
}

/// An LLVM struct with these values at these positions.
pub fn aggregate<'c>(
    b: &Builder<'c>,
    ty: Type<'c>,
    fields: impl IntoIterator<Item = (Vec<i64>, Value<'c>)>,
) -> Value<'c> {
    fields.into_iter().fold(b.op("llvm.mlir.poison").value(ty), |whole, (position, field)| {
        b.op("llvm.insertvalue").operands([whole, field]).attr("position", &position[..]).value(ty)
    })
}

pub fn field<'c>(b: &Builder<'c>, whole: Value<'c>, index: i64, ty: Type<'c>) -> Value<'c> {
    b.op("llvm.extractvalue").operands([whole]).attr("position", &[index][..]).value(ty)
}

/// The same value, seen from the other side of a conversion of types.
pub fn cast<'c>(b: &Builder<'c>, value: Value<'c>, ty: Type<'c>) -> Value<'c> {
    if value.ty() == ty { value } else { b.convert(crate::conversion::UNREALIZED_CAST, value, ty) }
}

pub fn slot<'c>(b: &Builder<'c>, slots: Value<'c>, index: i64) -> Value<'c> {
    b.advance(slots, b.int_type(64), index)
}

pub fn null<'c>(b: &Builder<'c>) -> Value<'c> {
    b.op("llvm.mlir.zero").value(b.pointer_type())
}

pub fn address<'c>(b: &Builder<'c>, pointer: Value<'c>) -> Value<'c> {
    b.convert("llvm.ptrtoint", pointer, b.int_type(64))
}

pub fn is_set<'c>(b: &Builder<'c>, pointer: Value<'c>) -> Value<'c> {
    let test = b.op("llvm.icmp").operands([pointer, null(b)]);
    test.attr("predicate", Compare::Ne.predicates().0).value(b.int_type(1))
}

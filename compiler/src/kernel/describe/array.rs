//! Arrays in memory, as a pointer and strides.

use mgcc_runtime::Order;

use crate::ir::{Builder, DYNAMIC, TypeExt, Value};

/// Sizes and strides are `i64`s that count elements. Those known at compile time are constants.
#[derive(Clone)]
pub struct Array<'c> {
    /// The element whose indices are all 0.
    pub pointer: Value<'c>,
    pub sizes: Vec<Value<'c>>,
    pub strides: Vec<Value<'c>>,
    /// What is known of the strides.
    pub order: Order,
    /// Its number, if it passes between the stages of one kernel, which then finds room for it.
    pub local: Option<usize>,
}

impl<'c> Array<'c> {
    pub fn row_major(b: &Builder<'c>, pointer: Value<'c>, sizes: &[Value<'c>]) -> Self {
        Self { pointer, sizes: Vec::new(), strides: Vec::new(), order: Order::RowMajor, local: None }
            .with_sizes(b, sizes)
    }

    /// An array that has sizes and no memory.
    pub fn absent(b: &Builder<'c>, sizes: &[Value<'c>]) -> Self {
        Self::row_major(b, b.op("llvm.mlir.zero").value(b.pointer_type()), sizes)
    }

    /// The elements of a ranked memref that has strides.
    pub fn of_memref(b: &Builder<'c>, memref: Value<'c>) -> Self {
        let (ty, word) = (memref.ty(), b.int_type(64));
        let (sizes, (strides, offset)) = (ty.sizes(), ty.strides().expect("the memref has strides"));
        let shown = [&[offset], &sizes[..], &strides].concat();
        let types = std::iter::once(ty.element().memref(&[])).chain(vec![b.index_type(); shown.len()]);
        let metadata = shown.contains(&DYNAMIC).then(|| {
            b.op("memref.extract_strided_metadata").operands([memref]).results(types).build().results()
        });
        let number = |(at, &shown): (usize, &i64)| match &metadata {
            Some(metadata) if shown == DYNAMIC => b.index_cast(metadata[1 + at], word),
            _ => b.i64(shown),
        };
        let numbers: Vec<_> = shown.iter().enumerate().map(number).collect();
        let (sizes, strides) = numbers[1..].split_at(sizes.len());
        let is_plain = ty == ty.element().memref(&ty.sizes());
        Self {
            pointer: b.advance(Self::start_of(b, memref), ty.element(), numbers[0]),
            sizes: sizes.to_vec(),
            strides: strides.to_vec(),
            order: if is_plain { Order::RowMajor } else { Order::Strided },
            local: None,
        }
    }

    /// A memref's aligned pointer.
    pub fn start_of(b: &Builder<'c>, memref: Value<'c>) -> Value<'c> {
        let address = b.convert("memref.extract_aligned_pointer_as_index", memref, b.index_type());
        b.convert("llvm.inttoptr", b.index_cast(address, b.int_type(64)), b.pointer_type())
    }

    /// The same array, with other values that are equal to its sizes. A contiguous array's strides become
    /// products of those, which is how a schedule sees at compile time that loops can merge.
    pub fn with_sizes(&self, b: &Builder<'c>, sizes: &[Value<'c>]) -> Self {
        let spans = |sizes: &mut dyn Iterator<Item = &Value<'c>>| {
            Vec::from_iter(
                sizes.scan(b.i64(1), |span, &size| Some(std::mem::replace(span, b.mul(*span, size)))),
            )
        };
        let mut strides = self.strides.clone();
        match (self.order, strides.last_mut()) {
            (Order::RowMajor, _) => strides = spans(&mut sizes.iter().rev()).into_iter().rev().collect(),
            (Order::ColumnMajor, _) => strides = spans(&mut sizes.iter()),
            (order, Some(last)) => *last = order.step().map_or(*last, |step| b.i64(step)),
            _ => {}
        }
        Self { sizes: sizes.to_vec(), strides, ..*self }
    }
}

/// The number of elements in these sizes.
pub fn count<'c>(b: &Builder<'c>, sizes: &[Value<'c>]) -> Value<'c> {
    sizes.iter().fold(b.i64(1), |count, &size| b.mul(count, size))
}

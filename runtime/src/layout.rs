//! Classifies the strides of a call's tensors, so that the JIT can pick code made for them.

/// The [`Layout`] of each argument of one call, packed into a key that is cheap to compare.
///
/// The default says nothing about any argument, and so does the key for scalars, memrefs and
/// every argument past the 25th.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Layouts(u128);

/// What generated code may assume of one tensor argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The pattern of its strides.
    pub order: Order,
    /// Its last size, if that is `?` in the type and is 2 to 8 in a large array (`mg.inner`).
    pub inner: Option<usize>,
}

/// A pattern of strides. Axes of size 1 may have any stride in each of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Any strides.
    Strided,
    /// Contiguous, with the last axis fastest. An empty array is this.
    RowMajor,
    /// Contiguous, with the first axis fastest.
    ColumnMajor,
    /// The last axis has stride 1.
    UnitInner,
}

const ORDER_BITS: usize = 2;
const LAYOUT_BITS: usize = 5;
const CLASSIFIED_ARGUMENTS: usize = u128::BITS as usize / LAYOUT_BITS;

/// Below this many elements, code for one inner size is not worth its compile time.
const INNER_MIN_ELEMENTS: i64 = 1024;

impl Layouts {
    /// The layout of the argument at `position`.
    pub fn get(self, position: usize) -> Layout {
        let bits = if position < CLASSIFIED_ARGUMENTS { self.0 >> (position * LAYOUT_BITS) } else { 0 };
        let bits = bits as usize % (1 << LAYOUT_BITS);
        let orders = [Order::Strided, Order::RowMajor, Order::ColumnMajor, Order::UnitInner];
        let inner = bits >> ORDER_BITS;
        Layout { order: orders[bits % (1 << ORDER_BITS)], inner: (inner != 0).then_some(inner + 1) }
    }

    #[inline]
    pub(crate) fn insert(&mut self, position: usize, layout: Layout) {
        if position < CLASSIFIED_ARGUMENTS {
            let bits = layout.order as usize | layout.inner.map_or(0, |inner| inner - 1) << ORDER_BITS;
            self.0 |= (bits as u128) << (position * LAYOUT_BITS);
        }
    }
}

impl Layout {
    /// Classifies an array whose strides count elements.
    #[inline]
    pub fn of(sizes: &[i64], strides: &[i64], last_size_is_dynamic: bool) -> Self {
        let elements = sizes.iter().fold(1, |product: i64, &size| product.wrapping_mul(size));
        let axes = || sizes.iter().zip(strides).filter(|&(&size, _)| size != 1);
        let order = if is_contiguous(axes().rev()) || elements == 0 {
            Order::RowMajor
        } else if is_contiguous(axes()) {
            Order::ColumnMajor
        } else if axes().next_back().is_some_and(|(_, &stride)| stride == 1) {
            Order::UnitInner
        } else {
            Order::Strided
        };
        let inner = match sizes.last() {
            Some(&size @ 2..=8) if elements >= INNER_MIN_ELEMENTS && last_size_is_dynamic => {
                Some(size as usize)
            }
            _ => None,
        };
        Self { order, inner }
    }
}

impl Order {
    /// The value of the argument attribute `mg.layout`, which is absent for any strides.
    pub fn attribute(self) -> Option<&'static str> {
        match self {
            Self::Strided => None,
            Self::RowMajor => Some("row_major"),
            Self::ColumnMajor => Some("column_major"),
            Self::UnitInner => Some("unit_inner"),
        }
    }
}

/// Whether these (size, stride) pairs, fastest first, leave no gap.
#[inline]
fn is_contiguous<'a>(mut axes: impl Iterator<Item = (&'a i64, &'a i64)>) -> bool {
    axes.try_fold(1_i64, |span, (&size, &stride)| (stride == span).then(|| span.wrapping_mul(size))).is_some()
}

//! Classifies the strides of a call's tensors, so that the JIT can pick code made for them.

/// The [`Layout`] of each argument of one call, packed into a key that is cheap to compare.
///
/// The default says nothing about any argument, and so does the key for scalars, memrefs and
/// every argument past the 16th.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Layouts(u128);

/// What generated code may assume of one tensor argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The pattern of its strides.
    pub order: Order,
    /// Its last size, if that is `?` in the type and is 2 to 8 in a large array (`mg.inner`).
    pub inner: Option<usize>,
    /// Its first size, if that is 2 to 4 in a large matrix (`mg.outer`).
    pub outer: Option<usize>,
}

/// A pattern of strides, whose number is the argument attribute `mg.layout`. Axes of size 1 may have any stride in each of them.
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
    /// The last axis has stride -1.
    Reversed,
    /// The last axis has stride 2.
    Step2,
    /// The last axis has stride 3.
    Step3,
    /// The last axis has stride 4.
    Step4,
}

const ORDER_BITS: usize = 3;
const INNER_BITS: usize = 3;
const LAYOUT_BITS: usize = 8;
const CLASSIFIED_ARGUMENTS: usize = u128::BITS as usize / LAYOUT_BITS;

/// Below this many elements, code for one short size is not worth its compile time.
const MIN_ELEMENTS: i64 = 1024;

impl Layouts {
    /// The layout of the argument at `position`.
    pub fn get(self, position: usize) -> Layout {
        let bits = if position < CLASSIFIED_ARGUMENTS { self.0 >> (position * LAYOUT_BITS) } else { 0 };
        let bits = bits as usize % (1 << LAYOUT_BITS);
        let sizes = [(bits >> ORDER_BITS) % (1 << INNER_BITS), bits >> (ORDER_BITS + INNER_BITS)];
        let [inner, outer] = sizes.map(|size| (size != 0).then_some(size + 1));
        Layout { order: Order::ALL[bits % (1 << ORDER_BITS)], inner, outer }
    }

    #[inline]
    pub(crate) fn insert(&mut self, position: usize, layout: Layout) {
        if position < CLASSIFIED_ARGUMENTS {
            let [inner, outer] = [layout.inner, layout.outer].map(|size| size.map_or(0, |size| size - 1));
            let bits = layout.order as usize | (inner | outer << INNER_BITS) << ORDER_BITS;
            self.0 |= (bits as u128) << (position * LAYOUT_BITS);
        }
    }
}

impl Layout {
    /// Classifies an array whose strides count elements.
    #[inline]
    pub fn of(sizes: &[i64], strides: &[i64], last_size_is_dynamic: bool) -> Self {
        let (mut elements, mut is_row_major) = (1_i64, true);
        for (&size, &stride) in sizes.iter().zip(strides).rev() {
            is_row_major &= size == 1 || stride == elements;
            elements = elements.wrapping_mul(size);
        }
        let order =
            if is_row_major || elements == 0 { Order::RowMajor } else { Order::of_view(sizes, strides) };
        let inner = match sizes.last() {
            Some(&size @ 2..=8) if elements >= MIN_ELEMENTS && last_size_is_dynamic => Some(size as usize),
            _ => None,
        };
        let outer = match *sizes {
            [size @ 2..=4, _] if elements >= MIN_ELEMENTS => Some(size as usize),
            _ => None,
        };
        Self { order, inner, outer }
    }
}

impl Order {
    /// Every order, as they are declared.
    pub const ALL: [Self; 1 << ORDER_BITS] = [
        Self::Strided,
        Self::RowMajor,
        Self::ColumnMajor,
        Self::UnitInner,
        Self::Reversed,
        Self::Step2,
        Self::Step3,
        Self::Step4,
    ];

    /// The order of an array that is not row-major.
    fn of_view(sizes: &[i64], strides: &[i64]) -> Self {
        let axes = || sizes.iter().zip(strides).filter(|&(&size, _)| size != 1);
        let span =
            |span: i64, (&size, &stride): (&i64, &i64)| (stride == span).then(|| span.wrapping_mul(size));
        if axes().try_fold(1, span).is_some() {
            return Self::ColumnMajor;
        }
        let step = axes().next_back().map(|(_, &stride)| stride);
        Self::ALL.into_iter().find(|order| order.step() == step).unwrap_or(Self::Strided)
    }

    /// The stride of the last axis, if that is all it says.
    pub fn step(self) -> Option<i64> {
        match self {
            Self::Strided | Self::RowMajor | Self::ColumnMajor => None,
            Self::UnitInner => Some(1),
            Self::Reversed => Some(-1),
            Self::Step2 => Some(2),
            Self::Step3 => Some(3),
            Self::Step4 => Some(4),
        }
    }
}

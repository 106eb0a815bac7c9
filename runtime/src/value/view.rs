//! A borrowed array with any strides.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use smallvec::SmallVec;

use super::describe_shape;
use crate::abi::DESCRIPTOR_HEADER_SLOTS;
use crate::limits::MAX_RANK;
use crate::{DType, Element, Error, ErrorKind, Number, Result, Tensor};

/// An array in someone else's memory. Like a `&Cell`, a writable one may be copied but stays on its thread.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    data: *mut u8,
    dtype: DType,
    writable: bool,
    shape: Shape<'a>,
    strides: Strides<'a>,
    borrow: PhantomData<&'a [u8]>,
}

/// How far apart the neighbours along each axis are.
#[derive(Clone, Copy, Debug)]
pub enum Strides<'a> {
    /// Contiguous, with the last axis fastest.
    RowMajor,
    /// In elements, as MLIR, DLPack and `ndarray` count.
    Elements(&'a [isize]),
    /// In bytes, as NumPy counts. They need not be whole elements.
    Bytes(&'a [isize]),
}

/// A slice has no shape to borrow, so its length is held here.
#[derive(Clone, Copy, Debug)]
enum Shape<'a> {
    Borrowed(&'a [usize]),
    Length([usize; 1]),
}

impl<'a> View<'a> {
    /// A view of the array whose first element is at `data`, which need not be aligned.
    ///
    /// # Safety
    /// There is a stride for each size, and `data` is not null. For `'a`, every element can be read and is
    /// not written by another thread; if `writable`, it can be written and is not borrowed elsewhere.
    #[inline]
    pub unsafe fn from_raw(
        dtype: DType,
        data: *mut u8,
        shape: &'a [usize],
        strides: Strides<'a>,
        writable: bool,
    ) -> Self {
        Self { data, dtype, writable, shape: Shape::Borrowed(shape), strides, borrow: PhantomData }
    }

    /// A read-only view of what one of MLIR's descriptors describes.
    ///
    /// # Safety
    /// `descriptor` points to a valid descriptor of this rank and type, which lasts with its data for `'a`.
    #[inline]
    pub unsafe fn from_descriptor(dtype: DType, rank: usize, descriptor: *const i64) -> Self {
        // SAFETY: the caller's promise. Sizes are not negative, so they read the same as `usize`.
        unsafe {
            let aligned = *descriptor.add(1).cast::<*mut u8>();
            let data =
                aligned.wrapping_offset((*descriptor.add(2) as isize).wrapping_mul(dtype.size() as isize));
            let sizes = descriptor.add(DESCRIPTOR_HEADER_SLOTS);
            let strides = Strides::Elements(std::slice::from_raw_parts(sizes.add(rank).cast(), rank));
            Self::from_raw(dtype, data, std::slice::from_raw_parts(sizes.cast(), rank), strides, false)
        }
    }

    /// A read-only view of rank 1.
    #[inline]
    pub fn of_slice<T: Element>(elements: &'a [T]) -> Self {
        Self::of_elements(elements.as_ptr().cast_mut(), elements.len(), false)
    }

    /// A writable view of rank 1.
    #[inline]
    pub fn of_mut_slice<T: Element>(elements: &'a mut [T]) -> Self {
        Self::of_elements(elements.as_mut_ptr(), elements.len(), true)
    }

    #[inline]
    fn of_elements<T: Element>(data: *mut T, length: usize, writable: bool) -> Self {
        let (shape, strides) = (Shape::Length([length]), Strides::RowMajor);
        Self { data: data.cast(), dtype: T::DTYPE, writable, shape, strides, borrow: PhantomData }
    }

    /// The elements of a view made from a slice or a tensor, in another shape of the same count.
    pub fn reshaped(self, shape: &'a [usize]) -> Result<Self> {
        let count = shape.iter().try_fold(1_usize, |count, &size| count.checked_mul(size));
        if !matches!(self.strides, Strides::RowMajor) || count != Some(self.len()) {
            let (from, to) = (describe_shape(self.shape()), describe_shape(shape));
            return Err(Error::new(ErrorKind::Argument, format!("cannot view this array of {from} as {to}")));
        }
        Ok(Self { shape: Shape::Borrowed(shape), ..self })
    }

    /// The element type.
    #[inline]
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    /// The size of each axis.
    #[inline]
    pub fn shape(&self) -> &[usize] {
        match &self.shape {
            Shape::Borrowed(shape) => shape,
            Shape::Length(length) => length,
        }
    }

    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.shape().iter().fold(1, |count, &size| count.saturating_mul(size))
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The first element.
    #[inline]
    pub fn data(&self) -> *mut u8 {
        self.data
    }

    /// Whether a call may write to it.
    #[inline]
    pub fn is_writable(&self) -> bool {
        self.writable
    }

    /// The element at `index`, if there is one.
    pub fn get(&self, index: &[usize]) -> Option<Number> {
        let shape = self.shape();
        if index.len() != shape.len() || index.iter().zip(shape).any(|(at, size)| at >= size) {
            return None;
        }
        let offset = index.iter().zip(self.byte_strides()).map(|(&at, stride)| at as isize * stride).sum();
        // SAFETY: the index is in bounds.
        Some(unsafe { self.read(offset) })
    }

    /// Every element, in row-major order.
    pub fn numbers(&self) -> impl Iterator<Item = Number> + use<'a> {
        let view = *self;
        // SAFETY: these are the offsets of the view's own elements.
        self.offsets().map(move |offset| unsafe { view.read(offset) })
    }

    /// A row-major copy with elements of type `dtype`, if that cast is safe.
    pub fn to_tensor(&self, dtype: DType) -> Result<Tensor> {
        if !self.dtype.casts_safely_to(dtype) {
            let message = format!("expected {dtype}, got {}, which does not cast to it safely", self.dtype);
            return Err(Error::new(ErrorKind::Type, message));
        }
        let mut tensor = Tensor::zeros(dtype, self.shape())?;
        tensor.view_mut().assign(self)?;
        Ok(tensor)
    }

    /// Copies the elements of a view of the same shape into this writable one.
    pub(crate) fn assign(&self, source: &View<'_>) -> Result<()> {
        assert!(self.writable && self.shape() == source.shape());
        let same_type = self.dtype.storage() == source.dtype.storage() && self.dtype != DType::I1;
        for (to, from) in self.offsets().zip(source.offsets()) {
            // SAFETY: each offset is that of one of its view's elements, and this view is writable.
            unsafe {
                let bits =
                    if same_type { source.read_bits(from) } else { source.read(from).to_bits(self.dtype)? };
                store(self.data.offset(to), self.dtype, bits);
            }
        }
        Ok(())
    }

    /// Writes this view as one of MLIR's descriptors, and says whether compiled code can use that:
    /// whether the data is aligned and the strides are whole elements.
    #[inline]
    pub(crate) fn describe(&self, descriptor: &mut [i64]) -> bool {
        let shape = self.shape();
        let (header, axes) = descriptor.split_at_mut(DESCRIPTOR_HEADER_SLOTS);
        let (sizes, strides) = axes.split_at_mut(shape.len());
        let address = self.data.expose_provenance();
        header.copy_from_slice(&[address as i64, address as i64, 0]);
        let mut remainders = address & (self.dtype.part_size() - 1);
        let mut span = 1_isize;
        for axis in (0..shape.len()).rev() {
            sizes[axis] = shape[axis] as i64;
            strides[axis] = match self.strides {
                Strides::RowMajor => span,
                Strides::Elements(strides) => strides[axis],
                Strides::Bytes(strides) => {
                    remainders |= strides[axis] as usize & (self.dtype.size() - 1);
                    strides[axis] >> self.dtype.size().trailing_zeros()
                }
            } as i64;
            span = span.wrapping_mul(shape[axis] as isize);
        }
        remainders == 0
    }

    pub(super) fn byte_strides(&self) -> SmallVec<isize, MAX_RANK> {
        let size = self.dtype.size() as isize;
        match self.strides {
            Strides::Bytes(strides) => strides.into(),
            Strides::Elements(strides) => strides.iter().map(|stride| stride.wrapping_mul(size)).collect(),
            Strides::RowMajor => {
                let span = |axes: &[usize]| axes.iter().fold(size, |span, &n| span.wrapping_mul(n as isize));
                (1..=self.shape().len()).map(|axis| span(&self.shape()[axis..])).collect()
            }
        }
    }

    /// The byte offset of every element, in row-major order.
    fn offsets(&self) -> impl Iterator<Item = isize> + use<> {
        let sizes = self.shape().iter().zip(self.byte_strides());
        let mut axes: Vec<_> = sizes.rev().map(|(&size, stride)| (0, size, stride)).collect();
        let mut next = 0_isize;
        (0..self.len()).map(move |_| {
            let offset = next;
            for (at, size, stride) in &mut axes {
                *at += 1;
                next = next.wrapping_add(*stride);
                if at < size {
                    break;
                }
                *at = 0;
                next = next.wrapping_sub(stride.wrapping_mul(*size as isize));
            }
            offset
        })
    }

    /// # Safety
    /// `offset` is that of an element.
    #[inline]
    unsafe fn read(&self, offset: isize) -> Number {
        // SAFETY: the caller's promise.
        Number::from_bits(self.dtype, unsafe { self.read_bits(offset) })
    }

    /// # Safety
    /// `offset` is that of an element.
    #[inline]
    unsafe fn read_bits(&self, offset: isize) -> u128 {
        // SAFETY: the element can be read, and has this size.
        unsafe {
            let element = self.data.offset(offset);
            match self.dtype.size() {
                1 => element.read().into(),
                2 => element.cast::<u16>().read_unaligned().into(),
                4 => element.cast::<u32>().read_unaligned().into(),
                8 => element.cast::<u64>().read_unaligned().into(),
                _ => element.cast::<u128>().read_unaligned(),
            }
        }
    }
}

/// # Safety
/// An element of type `dtype` can be written at `element`.
#[inline]
unsafe fn store(element: *mut u8, dtype: DType, bits: u128) {
    // SAFETY: the caller's promise.
    unsafe {
        match dtype.size() {
            1 => element.write(bits as u8),
            2 => element.cast::<u16>().write_unaligned(bits as u16),
            4 => element.cast::<u32>().write_unaligned(bits as u32),
            8 => element.cast::<u64>().write_unaligned(bits as u64),
            _ => element.cast::<u128>().write_unaligned(bits),
        }
    }
}

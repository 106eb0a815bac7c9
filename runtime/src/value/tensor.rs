//! An owned, row-major array in a pooled buffer.
#![allow(unsafe_code)]

use std::fmt;
use std::ptr::NonNull;

use smallvec::SmallVec;

use super::describe_shape;
use crate::{DType, Element, Error, ErrorKind, Number, Result, Strides, View, pool};

/// A row-major array that gives its buffer back to the pool when dropped. It outlives the code that made it.
pub struct Tensor {
    block: *mut u8,
    data: NonNull<u8>,
    dtype: DType,
    shape: SmallVec<usize, 4>,
}

// SAFETY: a tensor is the only owner of its buffer, and writes to it need `&mut`.
unsafe impl Send for Tensor {}
// SAFETY: as above.
unsafe impl Sync for Tensor {}

impl Tensor {
    /// A tensor of zeros.
    pub fn zeros(dtype: DType, shape: &[usize]) -> Result<Self> {
        let bytes = Self::bytes_needed(dtype, shape)?;
        let data = pool::allocate(bytes).ok_or_else(|| {
            Error::new(ErrorKind::Memory, format!("out of memory: cannot allocate {bytes} bytes"))
        })?;
        // SAFETY: the block has at least this many bytes.
        unsafe { data.write_bytes(0, bytes) };
        Ok(Self { block: data.as_ptr(), data, dtype, shape: shape.into() })
    }

    /// A tensor with `number` in every place.
    pub fn filled(dtype: DType, shape: &[usize], number: Number) -> Result<Self> {
        let element = number.to_bits(dtype)?.to_le_bytes();
        let mut tensor = Self::zeros(dtype, shape)?;
        let places = tensor.bytes_mut().chunks_exact_mut(dtype.size());
        places.for_each(|place| place.copy_from_slice(&element[..dtype.size()]));
        Ok(tensor)
    }

    /// The size of a buffer for this shape. Sizes that would overflow are refused even if another is 0.
    pub(crate) fn bytes_needed(dtype: DType, shape: &[usize]) -> Result<usize> {
        let span = shape.iter().try_fold(dtype.size(), |bytes, &size| bytes.checked_mul(size.max(1)));
        match span.filter(|&span| isize::try_from(span).is_ok()) {
            Some(span) => Ok(if shape.contains(&0) { 0 } else { span }),
            None => Err(Error::new(
                ErrorKind::Memory,
                format!("the shape {} is too large", describe_shape(shape)),
            )),
        }
    }

    /// Takes over a result of compiled code.
    ///
    /// # Safety
    /// `descriptor` describes a row-major buffer of this rank and type, whose `allocated` no one else releases.
    #[inline(always)]
    pub(crate) unsafe fn from_descriptor(dtype: DType, rank: usize, descriptor: *const i64) -> Self {
        // SAFETY: the caller's promise.
        let (block, view) = unsafe { (*descriptor.cast(), View::from_descriptor(dtype, rank, descriptor)) };
        let data = NonNull::new(view.data()).unwrap_or(NonNull::<u128>::dangling().cast());
        // A copy of a fixed length needs no call of `memcpy`.
        let first: [_; 4] = std::array::from_fn(|axis| view.shape().get(axis).copied().unwrap_or(0));
        let shape =
            if rank <= first.len() { SmallVec::inline_with_length(first, rank) } else { view.shape().into() };
        Self { block, data, dtype, shape }
    }

    /// The same numbers as elements of type `dtype`, if that cast is safe.
    pub(crate) fn cast(self, dtype: DType) -> Result<Self> {
        if self.dtype.storage() == dtype.storage() { Ok(self) } else { self.view().to_tensor(dtype) }
    }

    /// A copy with the axes in reverse order.
    pub(crate) fn transposed(&self) -> Result<Self> {
        let shape: Vec<_> = self.shape.iter().rev().copied().collect();
        let strides: Vec<_> = self.view().byte_strides().into_iter().rev().collect();
        // SAFETY: these are the tensor's own elements, in another order.
        unsafe { View::from_raw(self.dtype, self.as_ptr(), &shape, Strides::Bytes(&strides), false) }
            .to_tensor(self.dtype)
    }

    /// The element type.
    #[inline]
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    /// The size of each axis.
    #[inline]
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The first element. It stays where it is when the tensor moves.
    #[inline]
    pub fn as_ptr(&self) -> *mut u8 {
        self.data.as_ptr()
    }

    /// Gives up the buffer: a block that starts with the elements, for [`pool::release`] or C's `free`.
    #[inline(always)]
    pub fn into_block(mut self) -> *mut u8 {
        let block = std::mem::replace(&mut self.block, std::ptr::null_mut());
        if block != self.as_ptr() && !block.is_null() {
            // SAFETY: the elements are inside the block.
            unsafe { block.copy_from(self.as_ptr(), self.bytes().len()) };
        }
        block
    }

    /// A read-only view.
    #[inline]
    pub fn view(&self) -> View<'_> {
        // SAFETY: the buffer holds the shape's elements, and is borrowed for as long as the view.
        unsafe { View::from_raw(self.dtype, self.as_ptr(), &self.shape, Strides::RowMajor, false) }
    }

    /// A view that a call may write to.
    #[inline]
    pub fn view_mut(&mut self) -> View<'_> {
        // SAFETY: as in `view`, and the borrow is exclusive.
        unsafe { View::from_raw(self.dtype, self.as_ptr(), &self.shape, Strides::RowMajor, true) }
    }

    /// The elements, if they are of type `T`.
    #[inline]
    pub fn as_slice<T: Element>(&self) -> Option<&[T]> {
        // SAFETY: the buffer is aligned, and holds this many elements of type `T`.
        self.holds::<T>()
            .then(|| unsafe { std::slice::from_raw_parts(self.as_ptr().cast(), self.view().len()) })
    }

    /// The elements to change, if they are of type `T`.
    #[inline]
    pub fn as_mut_slice<T: Element>(&mut self) -> Option<&mut [T]> {
        let length = self.view().len();
        // SAFETY: as in `as_slice`, and the borrow is exclusive.
        self.holds::<T>().then(|| unsafe { std::slice::from_raw_parts_mut(self.as_ptr().cast(), length) })
    }

    /// The bytes of the elements.
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the buffer has this many bytes.
        unsafe { std::slice::from_raw_parts(self.as_ptr(), self.view().len() * self.dtype.size()) }
    }

    /// Whoever writes an `i1` through this must leave it 0 or 1.
    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `bytes`, and the borrow is exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.as_ptr(), self.bytes().len()) }
    }

    #[inline]
    fn holds<T: Element>(&self) -> bool {
        // A program can leave any byte in an `i1` buffer, and a `bool` must be 0 or 1.
        T::DTYPE == self.dtype.storage()
            && (T::DTYPE != DType::I1 || self.bytes().iter().all(|&byte| byte <= 1))
    }
}

impl Drop for Tensor {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the tensor owns the block.
        unsafe { pool::release(self.block) }
    }
}

impl fmt::Debug for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tensor")
            .field("dtype", &self.dtype)
            .field("shape", &self.shape)
            .finish_non_exhaustive()
    }
}

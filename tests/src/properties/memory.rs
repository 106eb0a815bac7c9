//! Arrays that touch an unmapped page, so that a stray read or write is a fault and not luck.
#![allow(unsafe_code)]

use std::ptr;

use mgcc::runtime::{self, DType, Number, Strides};

use crate::oracle::{Dtype, Element, Tensor, View};

/// A multiple of every system's page size.
const PAGE: usize = 1 << 16;

/// Which end of an array touches the unmapped page.
#[derive(Clone, Copy)]
pub enum Fence {
    After,
    Before,
}

/// A copy of a tensor's elements.
pub struct Memory {
    mapping: *mut u8,
    mapped_bytes: usize,
    data: *mut u8,
    dtype: DType,
    count: usize,
    is_writable: bool,
}

/// A strided view of a [`Memory`].
pub struct Window<'a> {
    memory: &'a Memory,
    offset: isize,
    shape: Vec<usize>,
    strides: Vec<isize>,
}

impl Memory {
    pub fn new(tensor: &Tensor, fence: Fence, is_writable: bool) -> Self {
        let dtype = DType::from_name(&tensor.dtype.to_string()).unwrap();
        let (count, size) = (tensor.elements.len(), dtype.size());
        let usable = (count * size).next_multiple_of(PAGE);
        let mapped_bytes = usable + 2 * PAGE;
        // SAFETY: the mapping is new, and only the part between its first and last page is opened and written.
        unsafe {
            let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
            let mapping = libc::mmap(ptr::null_mut(), mapped_bytes, libc::PROT_NONE, flags, -1, 0);
            assert_ne!(mapping, libc::MAP_FAILED);
            let inside = mapping.add(PAGE);
            assert_eq!(libc::mprotect(inside, usable, libc::PROT_READ | libc::PROT_WRITE), 0);
            let data = match fence {
                Fence::After => inside.add(usable - count * size).cast::<u8>(),
                Fence::Before => inside.cast(),
            };
            for (index, element) in tensor.elements.iter().enumerate() {
                data.add(index * size).copy_from(element.bytes(tensor.dtype).as_ptr(), size);
            }
            assert!(is_writable || libc::mprotect(inside, usable, libc::PROT_READ) == 0);
            Self { mapping: mapping.cast(), mapped_bytes, data, dtype, count, is_writable }
        }
    }

    pub fn window(&self, view: &View) -> Window<'_> {
        assert!(view.places().iter().all(|&place| place < self.count));
        let (shape, strides) = view.axes.iter().copied().unzip();
        Window { memory: self, offset: view.offset, shape, strides }
    }

    /// Every element, as it is now.
    pub fn contents(&self, dtype: Dtype) -> Tensor {
        read(self.window(&View::row_major(&[self.count])).view(), dtype)
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: no window outlives the memory.
        unsafe { libc::munmap(self.mapping.cast(), self.mapped_bytes) };
    }
}

impl Window<'_> {
    pub fn view(&self) -> runtime::View<'_> {
        let Memory { data, dtype, is_writable, .. } = *self.memory;
        let first = data.wrapping_offset(self.offset * dtype.size() as isize);
        // SAFETY: `window` saw that every element is inside the memory, which no reference points to.
        unsafe {
            runtime::View::from_raw(dtype, first, &self.shape, Strides::Elements(&self.strides), is_writable)
        }
    }
}

/// The elements of one of the compiler's arrays, which must be of type `dtype`.
pub fn read(view: runtime::View<'_>, dtype: Dtype) -> Tensor {
    assert_eq!(view.dtype().name(), dtype.to_string());
    let elements = view.numbers().map(|number| match number {
        Number::Integer(value) => Element::Integer(value),
        _ => Element::point(number.parts().0),
    });
    Tensor { dtype, shape: view.shape().to_vec(), elements: elements.collect() }
}

//! The contract between generated code and the runtime. Everything in it is 64 bits wide.
//!
//! # Slots
//!
//! An [`Entry`] reads its arguments from one array of 64-bit slots, and writes its results to another.
//!
//! | type | slots |
//! |---|---|
//! | scalar | one, with its bytes at the low end (`complex<f64>` takes two) |
//! | tensor, memref | MLIR's descriptor: allocated, aligned, offset, the sizes, the strides, in elements |
//! | unranked | the rank, and a pointer to such a descriptor |
//!
//! An `i1` is a byte. The stride of an axis of size 1, and every stride of an empty array, may be anything.
//!
//! A result's descriptor whose `aligned` is not null on entry is the caller's buffer, with any strides.
//! Otherwise the entry stores a fresh row-major buffer, and the caller releases its `allocated`.
//! An unranked result is always fresh, and its descriptor is a block that the caller releases too.
//!
//! The entry checks sizes, null pointers, a memref's strides and the caller's buffers. A host checks
//! only the count, element types and ranks, and that the data is aligned.
#![allow(unsafe_code)]

mod functions;

use std::collections::HashSet;
use std::ffi::{CStr, c_char, c_void};
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::mem::MaybeUninit;

pub use self::functions::*;
use crate::{Error, ErrorKind, Location};

/// A public function, in the one calling convention: `(frame, arguments, results)`.
pub type Entry = unsafe extern "C" fn(*mut Frame, *mut i64, *mut i64);

/// A kernel's work on the units `begin..end`: `(environment, begin, end, worker)`.
pub type Task = unsafe extern "C" fn(*mut c_void, i64, i64, i64);

/// The state of one call: whether it has failed, and which buffers it holds.
#[repr(C)]
pub struct Frame {
    /// The check that failed, or null.
    pub failure: *const Site,
    /// The two values for the failure's message.
    pub values: [i64; 2],
    held_count: usize,
    overflow: Option<Box<Blocks>>,
    reserved: usize,
    held: [MaybeUninit<*mut c_void>; FRAME_SLOTS - FRAME_ZEROED_SLOTS],
}

/// The size of a [`Frame`], in slots.
pub const FRAME_SLOTS: usize = 32;

/// How many slots at the start of a [`Frame`] its creator sets to zero.
pub const FRAME_ZEROED_SLOTS: usize = 6;

const _: () = assert!(size_of::<Frame>() == FRAME_SLOTS * 8, "mgcc needs a 64-bit target");

type Blocks = HashSet<*mut c_void, BuildHasherDefault<DefaultHasher>>;

/// A check in generated code. It is static data of the compiled module.
#[repr(C)]
pub struct Site {
    /// A `printf` format that takes the frame's two values in order, each as `%lld`. Any other `%` is doubled.
    pub message: *const c_char,
    /// The name of the source file.
    pub file: *const c_char,
    /// The line in it, or 0 if the check has no place.
    pub line: i64,
    /// The column in that line.
    pub column: i64,
    /// [`WRONG_ARGUMENT`], [`FAILED_CHECK`] or [`NO_MEMORY`].
    pub kind: i64,
}

/// The [`Site::kind`] of an argument or output that does not fit the function's type.
pub const WRONG_ARGUMENT: i64 = 1;
/// The [`Site::kind`] of a check in the function's body.
pub const FAILED_CHECK: i64 = 2;
/// The [`Site::kind`] of an allocation.
pub const NO_MEMORY: i64 = 3;

/// The slots of a descriptor before its sizes: allocated, aligned and offset.
pub const DESCRIPTOR_HEADER_SLOTS: usize = 3;

/// The slots of a whole descriptor.
#[inline]
pub const fn descriptor_slots(rank: usize) -> usize {
    DESCRIPTOR_HEADER_SLOTS + 2 * rank
}

impl Frame {
    #[inline]
    pub(crate) fn new() -> Self {
        Self {
            failure: std::ptr::null(),
            values: [0; 2],
            held_count: 0,
            overflow: None,
            reserved: 0,
            held: [const { MaybeUninit::uninit() }; _],
        }
    }

    /// The failure of a call, as an error.
    ///
    /// # Safety
    /// `failure` must point to a site of a module that is still loaded.
    #[cold]
    pub(crate) unsafe fn error(&self) -> Error {
        // SAFETY: the caller vouches for the site, whose two strings are terminated.
        let (site, format, file) = unsafe {
            let site = &*self.failure;
            let text =
                |text: *const c_char| (!text.is_null()).then(|| CStr::from_ptr(text).to_string_lossy());
            (site, text(site.message).unwrap_or_default(), text(site.file).unwrap_or_default())
        };
        let kind = match site.kind {
            WRONG_ARGUMENT => ErrorKind::Argument,
            NO_MEMORY => ErrorKind::Memory,
            _ => ErrorKind::Check,
        };
        let location = (site.line > 0).then(|| Location {
            file: file.into_owned(),
            line: site.line as usize,
            column: site.column as usize,
        });
        Error { kind, message: fill(&format, self.values), location }
    }

    /// Records a block. Fails only if there is no memory for the record.
    fn hold(&mut self, block: *mut c_void) -> bool {
        if let Some(place) = self.held.get_mut(self.held_count) {
            place.write(block);
            self.held_count += 1;
            return true;
        }
        let overflow = self.overflow.get_or_insert_default();
        overflow.try_reserve(1).map(|()| overflow.insert(block)).is_ok()
    }

    fn forget(&mut self, block: *mut c_void) {
        if let Some(index) = self.held().iter().rposition(|&held| held == block) {
            self.held_count -= 1;
            self.held[index] = self.held[self.held_count];
        } else if let Some(overflow) = &mut self.overflow {
            overflow.remove(&block);
        }
    }

    fn held(&self) -> &[*mut c_void] {
        // SAFETY: `hold` has written the first `held_count` places.
        unsafe { self.held[..self.held_count].assume_init_ref() }
    }
}

/// What `printf` makes of a site's message.
fn fill(format: &str, values: [i64; 2]) -> String {
    let mut values = values.into_iter();
    let pieces = format.split("%%").map(|piece| {
        let mut texts = piece.split("%lld");
        let first = texts.next().unwrap_or_default().to_owned();
        texts.fold(first, |filled, text| format!("{filled}{}{text}", values.next().unwrap_or_default()))
    });
    pieces.collect::<Vec<_>>().join("%")
}

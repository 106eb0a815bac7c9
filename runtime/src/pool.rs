//! Keeps released buffers for reuse, because page faults on a fresh one cost more than most kernels.
//!
//! Every block comes from `posix_memalign` and carries no header, so C's `free` may release it too.
//! The pool is only a cache: a thread that cannot get its lock goes to the allocator instead of
//! waiting. So nothing here can hang, even in a child forked while another thread held the lock.
#![allow(unsafe_code)]

use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};

use crate::limits::MAX_POOL_BYTES;

/// A cache line, and the widest vector.
const ALIGNMENT: usize = 64;
const HUGE_PAGE: usize = 2 << 20;

/// Blocks of fewer cache lines than this are kept on one shelf for each size.
const SMALL_LINES: usize = 64;
const SHELF_DEPTH: usize = 16;
const MAX_LARGE_BLOCKS: usize = 256;
/// What is left of the limit when every shelf is full.
const MAX_LARGE_BYTES: usize = MAX_POOL_BYTES - SMALL_LINES * SMALL_LINES * ALIGNMENT * SHELF_DEPTH;

/// Long enough for another thread to take or put one block.
const LOCK_ATTEMPTS: usize = 100;

static POOL: Mutex<Pool> =
    Mutex::new(Pool { shelves: [const { Vec::new() }; _], large: Vec::new(), large_bytes: 0 });

/// In each list the block released last comes last, and is reused first: it is the likeliest to be in cache.
struct Pool {
    shelves: [Vec<Block>; SMALL_LINES],
    large: Vec<Block>,
    large_bytes: usize,
}

/// A block of `bytes` or more, aligned to 64 bytes, or `None` if there is no memory even with the pool emptied.
#[inline]
pub fn allocate(bytes: usize) -> Option<NonNull<u8>> {
    let bytes = bytes.max(1).checked_next_multiple_of(ALIGNMENT)?;
    let pooled = lock().and_then(|mut pool| pool.take(bytes));
    pooled.map(Block::leak).or_else(|| allocate_fresh(bytes))
}

/// Keeps a block for reuse, or frees it.
///
/// # Safety
/// `start` is null, or comes from [`allocate`] or `malloc` and is not used again.
#[inline]
pub unsafe fn release(start: *mut u8) {
    let Some(start) = NonNull::new(start) else { return };
    // SAFETY: the block is from the C allocator.
    let block = Block { start, bytes: unsafe { libc::malloc_usable_size(start.as_ptr().cast()) } };
    if start.addr().get().is_multiple_of(ALIGNMENT)
        && let Some(mut pool) = lock()
    {
        pool.put(block);
    }
}

/// Gives every pooled block back to the system.
pub fn empty() {
    if let Some(mut pool) = lock() {
        pool.shelves.fill_with(Vec::new);
        pool.large = Vec::new();
        pool.large_bytes = 0;
    }
}

/// How many bytes the pool holds now, unless another thread is using it.
pub fn pooled_bytes() -> Option<usize> {
    lock().map(|pool| pool.shelves.iter().flatten().chain(&pool.large).map(|block| block.bytes).sum())
}

#[inline]
fn lock() -> Option<MutexGuard<'static, Pool>> {
    (0..LOCK_ATTEMPTS).find_map(|_| POOL.try_lock().inspect_err(|_| std::hint::spin_loop()).ok())
}

#[cold]
fn allocate_fresh(bytes: usize) -> Option<NonNull<u8>> {
    empty_at_exit();
    allocate_from_system(bytes).or_else(|| {
        empty();
        allocate_from_system(bytes)
    })
}

fn allocate_from_system(bytes: usize) -> Option<NonNull<u8>> {
    let huge = bytes >= HUGE_PAGE;
    let mut start = std::ptr::null_mut();
    // SAFETY: the alignment is a power of two, and the advice covers only the new block.
    unsafe {
        if libc::posix_memalign(&mut start, if huge { HUGE_PAGE } else { ALIGNMENT }, bytes) != 0 {
            return None;
        }
        #[cfg(target_os = "linux")]
        if huge {
            libc::madvise(start, bytes, libc::MADV_HUGEPAGE);
        }
    }
    NonNull::new(start.cast())
}

/// Leaves nothing behind when a library is unloaded, and nothing for a leak checker to report.
fn empty_at_exit() {
    extern "C" fn handler() {
        empty();
    }
    static REGISTERED: AtomicBool = AtomicBool::new(false);
    if !REGISTERED.swap(true, Ordering::Relaxed) {
        // SAFETY: the handler is safe to run at any time.
        unsafe { libc::atexit(handler) };
    }
}

impl Pool {
    #[inline]
    fn take(&mut self, bytes: usize) -> Option<Block> {
        if let Some(shelf) = self.shelves.get_mut(bytes / ALIGNMENT) {
            return shelf.pop();
        }
        // The allocator may leave the padding for a huge page's alignment at the end of a block.
        let slack = bytes / 4 + if bytes >= HUGE_PAGE { HUGE_PAGE } else { 0 };
        let fits = |block: &Block| block.bytes >= bytes && block.bytes - bytes <= slack;
        let block = self.large.remove(self.large.iter().rposition(fits)?);
        self.large_bytes -= block.bytes;
        Some(block)
    }

    #[inline]
    fn put(&mut self, block: Block) {
        if let Some(shelf) = self.shelves.get_mut(block.bytes / ALIGNMENT) {
            if shelf.len() < SHELF_DEPTH && shelf.try_reserve(1).is_ok() {
                shelf.push(block);
            }
        } else if block.bytes <= MAX_LARGE_BYTES && self.large.try_reserve(1).is_ok() {
            self.large_bytes += block.bytes;
            self.large.push(block);
            while self.large_bytes > MAX_LARGE_BYTES || self.large.len() > MAX_LARGE_BLOCKS {
                self.large_bytes -= self.large.remove(0).bytes;
            }
        }
    }
}

/// An unused block of the C allocator's, which is freed when dropped.
struct Block {
    start: NonNull<u8>,
    bytes: usize,
}

// SAFETY: a block is the only owner of its memory, and `free` works on any thread.
unsafe impl Send for Block {}

impl Block {
    #[inline]
    fn leak(self) -> NonNull<u8> {
        std::mem::ManuallyDrop::new(self).start
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: the block is from the C allocator, and this is its only owner.
        unsafe { libc::free(self.start.as_ptr().cast()) }
    }
}

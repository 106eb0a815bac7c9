//! Keeps released buffers for reuse, because page faults on a fresh one cost more than most kernels.
//!
//! Every block comes from `posix_memalign` and carries no header, so C's `free` may release it too.
//! Each thread keeps its last few small blocks to itself, and the rest are shared. The pool is only a cache:
//! a thread that cannot get the shared lock goes to the allocator instead of waiting. So nothing here can
//! hang, even in a child forked while another thread held the lock.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};

use crate::limits::MAX_POOL_BYTES;

/// A cache line, and the widest vector.
const ALIGNMENT: usize = 64;
const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;

/// Above this size, filling a block takes so much longer than a lock that it is shared at once.
const MAX_LOCAL_BLOCK: usize = 64 << 10;
const LOCAL_ROOM: Room = Room { blocks: 16, bytes: 128 << 10 };
/// What is left of the limit when 256 threads have filled their own shelves.
const SHARED_ROOM: Room = Room { blocks: 256, bytes: MAX_POOL_BYTES - 256 * LOCAL_ROOM.bytes };

/// Long enough for another thread to take or put one block.
const LOCK_ATTEMPTS: usize = 100;
/// Long enough for a thread that lost its core while it held the lock to get it back.
const PATIENT_ATTEMPTS: usize = 1000;

static SHARED: Mutex<Shelf> = Mutex::new(Shelf::EMPTY);

thread_local! {
    static LOCAL: RefCell<Shelf> = const { RefCell::new(Shelf::EMPTY) };
}

/// A block of `bytes` or more, aligned to 64 bytes, or `None` if there is no memory even with the pool emptied.
#[inline]
pub fn allocate(bytes: usize) -> Option<NonNull<u8>> {
    let bytes = bytes.max(1).checked_next_multiple_of(ALIGNMENT)?;
    let local = if bytes <= MAX_LOCAL_BLOCK { with_local(|shelf| shelf.take(bytes)).flatten() } else { None };
    local.map(Block::leak).or_else(|| allocate_shared(bytes))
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
    if !start.addr().get().is_multiple_of(ALIGNMENT) {
        drop(block);
    } else if block.bytes <= MAX_LOCAL_BLOCK {
        with_local(|shelf| shelf.put(block, LOCAL_ROOM, share));
    } else {
        share(block);
    }
}

/// Gives the shared blocks, and this thread's, back to the system.
pub fn empty() {
    with_local(|shelf| *shelf = Shelf::EMPTY);
    let lock_or_yield = || lock().ok_or_else(std::thread::yield_now).ok();
    if let Some(mut shelf) = (0..PATIENT_ATTEMPTS).find_map(|_| lock_or_yield()) {
        *shelf = Shelf::EMPTY;
    }
}

/// Does nothing on a thread that is ending.
#[inline]
fn with_local<R>(body: impl FnOnce(&mut Shelf) -> R) -> Option<R> {
    LOCAL.try_with(|shelf| body(&mut shelf.borrow_mut())).ok()
}

fn lock() -> Option<MutexGuard<'static, Shelf>> {
    (0..LOCK_ATTEMPTS).find_map(|_| SHARED.try_lock().inspect_err(|_| std::hint::spin_loop()).ok())
}

/// A block of less than a page is freed: the allocator reuses it with no fault.
#[inline(never)]
fn share(block: Block) {
    if (PAGE..=SHARED_ROOM.bytes).contains(&block.bytes)
        && let Some(mut shelf) = lock()
    {
        shelf.put(block, SHARED_ROOM, drop);
    }
}

#[inline(never)]
fn allocate_shared(bytes: usize) -> Option<NonNull<u8>> {
    let shared = if bytes >= PAGE { lock().and_then(|mut shelf| shelf.take(bytes)) } else { None };
    shared.map(Block::leak).or_else(|| allocate_from_system(bytes)).or_else(|| {
        empty();
        allocate_from_system(bytes)
    })
}

fn allocate_from_system(bytes: usize) -> Option<NonNull<u8>> {
    empty_at_exit();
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
    if !REGISTERED.load(Ordering::Relaxed) && !REGISTERED.swap(true, Ordering::Relaxed) {
        // SAFETY: the handler is safe to run at any time.
        unsafe { libc::atexit(handler) };
    }
}

/// The block released last comes last, and is reused first: it is the likeliest to be in cache.
struct Shelf {
    blocks: Vec<Block>,
    bytes: usize,
}

/// How much a shelf may hold.
#[derive(Clone, Copy)]
struct Room {
    blocks: usize,
    bytes: usize,
}

impl Shelf {
    const EMPTY: Self = Self { blocks: Vec::new(), bytes: 0 };

    #[inline]
    fn take(&mut self, bytes: usize) -> Option<Block> {
        // The allocator may leave the padding for a block's alignment at its end.
        let slack = bytes / 4 + if bytes >= HUGE_PAGE { HUGE_PAGE } else { 2 * ALIGNMENT };
        let fits = |block: &Block| block.bytes >= bytes && block.bytes - bytes <= slack;
        let block = match self.blocks.pop_if(|last| fits(last)) {
            Some(last) => last,
            None => self.blocks.remove(self.blocks.iter().rposition(fits)?),
        };
        self.bytes -= block.bytes;
        Some(block)
    }

    /// Passes the oldest blocks to `evict` until the rest fit.
    #[inline]
    fn put(&mut self, block: Block, room: Room, evict: impl Fn(Block)) {
        if self.blocks.try_reserve(1).is_ok() {
            self.bytes += block.bytes;
            self.blocks.push(block);
        }
        while self.bytes > room.bytes || self.blocks.len() > room.blocks {
            let oldest = self.blocks.remove(0);
            self.bytes -= oldest.bytes;
            evict(oldest);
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

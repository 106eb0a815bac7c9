//! Keeps a thread off the core of the one that it helps.
//!
//! Linux often starts or wakes a thread on the core of the one that asked for it, even with another idle,
//! and moves it only milliseconds later. Until then the two take turns.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// The core of a thread that others work beside.
#[derive(Default)]
pub struct Core(AtomicI32);

impl Core {
    /// Makes it the one that this thread is on.
    #[inline]
    pub fn claim(&self) {
        self.0.store(current(), Relaxed);
    }

    /// If this thread is on it, moves the thread to another that it may use. It stays free to use them all.
    #[inline]
    pub fn avoid(&self) {
        let core = self.0.load(Relaxed);
        if core != current() || !(0..libc::CPU_SETSIZE).contains(&core) {
            return;
        }
        // SAFETY: the sets are plain bits of the size that is passed, and the number is in range.
        // The system refuses an empty set, and the thread then stays.
        unsafe {
            let (mut allowed, size) = (std::mem::zeroed(), size_of::<libc::cpu_set_t>());
            if libc::sched_getaffinity(0, size, &mut allowed) == 0 {
                let mut others = allowed;
                libc::CPU_CLR(core as usize, &mut others);
                libc::sched_setaffinity(0, size, &others);
                libc::sched_setaffinity(0, size, &allowed);
            }
        }
    }
}

#[inline]
fn current() -> i32 {
    // SAFETY: it only reads the number, or gives -1.
    unsafe { libc::sched_getcpu() }
}

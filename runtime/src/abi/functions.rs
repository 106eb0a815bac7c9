//! The functions that generated code calls.
#![allow(unsafe_code)]

use std::ffi::c_void;

use super::{Frame, Task};
use crate::symbols::Symbol;
use crate::{pool, threads};

/// Pairs each function's name with its address.
macro_rules! symbol_table {
    ($($function:ident),* $(,)?) => { [$((stringify!($function), $function as *const ())),*] };
}

pub(crate) const SYMBOLS: &[Symbol] =
    &symbol_table![mgrt_alloc, mgrt_free, mgrt_leave, mgrt_release, mgrt_workers, mgrt_parallel, mgrt_isa];

/// A pooled block aligned to 64 bytes, or null if there is no memory. C's `free` may release it.
#[unsafe(no_mangle)]
pub extern "C" fn mgrt_alloc(frame: &mut Frame, bytes: i64) -> *mut c_void {
    let Some(block) = usize::try_from(bytes).ok().and_then(pool::allocate) else {
        return std::ptr::null_mut();
    };
    let block = block.as_ptr().cast();
    if frame.hold(block) {
        return block;
    }
    // SAFETY: the block is fresh, and no one else has seen it.
    unsafe { mgrt_release(block) };
    std::ptr::null_mut()
}

/// Releases a block during a call.
///
/// # Safety
/// As for [`mgrt_release`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mgrt_free(frame: &mut Frame, block: *mut c_void) {
    frame.forget(block);
    // SAFETY: the caller's promise.
    unsafe { mgrt_release(block) }
}

/// The last thing that an entry does. After a failure, it releases every block that the call still holds.
///
/// # Safety
/// After a failure nothing may use those blocks again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mgrt_leave(frame: &mut Frame) {
    let overflow = frame.overflow.take();
    if !frame.failure.is_null() {
        for &block in frame.held().iter().chain(overflow.as_deref().into_iter().flatten()) {
            // SAFETY: the frame holds each block from `mgrt_alloc` once, until it is freed.
            unsafe { mgrt_release(block) };
        }
    }
    frame.held_count = 0;
}

/// Gives a result back to the pool.
///
/// # Safety
/// `block` is null, or comes from [`mgrt_alloc`] or `malloc` and is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mgrt_release(block: *mut c_void) {
    // SAFETY: the caller's promise.
    unsafe { pool::release(block.cast()) }
}

/// How many workers, at least 1, should share `units` of work that take one thread about `nanoseconds`.
#[unsafe(no_mangle)]
pub extern "C" fn mgrt_workers(units: i64, nanoseconds: i64) -> i64 {
    threads::workers(units.max(0) as usize, nanoseconds.max(0) as usize) as i64
}

/// Runs `task` on ranges that cover `0..units` once. Each run gets a worker index below `workers`,
/// and no two runs with the same index overlap in time.
///
/// # Safety
/// `task` must be safe to call so with `environment`, from several threads at once. If it makes
/// non-temporal stores, it must end with a fence.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mgrt_parallel(task: Task, environment: *mut c_void, units: i64, workers: i64) {
    let environment = environment.expose_provenance();
    threads::parallel(units.max(0) as usize, workers.max(1) as usize, &move |range, worker| {
        let environment = std::ptr::with_exposed_provenance_mut(environment);
        // SAFETY: the caller's promise.
        unsafe { task(environment, range.start as i64, range.end as i64, worker as i64) }
    });
}

/// The widest kernels that this CPU runs: 0 for the baseline, 1 for x86-64-v3 and 2 for x86-64-v4.
#[unsafe(no_mangle)]
pub extern "C" fn mgrt_isa() -> i64 {
    #[cfg(target_arch = "x86_64")]
    {
        macro_rules! has {
            ($($feature:tt),*) => { $(std::is_x86_feature_detected!($feature))&&* };
        }
        if has!("avx2", "fma", "bmi1", "bmi2", "f16c", "lzcnt", "movbe") {
            return 1 + i64::from(has!("avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"));
        }
    }
    0
}

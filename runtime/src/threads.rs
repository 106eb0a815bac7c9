//! Decides how many threads a kernel gets, and owns the process's one team of them.
#![allow(unsafe_code)]

mod cores;
mod pace;
mod sync;
mod team;

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};
use std::time::Duration;

use crate::limits::MAX_THREADS;
pub use cores::Core;
use team::Team;

/// The least work that pays for a thread's start and finish, which cost a few cache misses each.
pub const MIN_SHARE_NANOSECONDS: usize = 1500;

/// Null until a kernel wants threads. A team is never freed, since any thread may be looking at it.
static TEAM: AtomicPtr<Team> = AtomicPtr::new(std::ptr::null_mut());

static HOST_CAP: AtomicUsize = AtomicUsize::new(usize::MAX);

thread_local! {
    static CALLER_CAP: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// Caps the threads of later calls in this process, below `MGCC_THREADS` or the cores. `None` lifts the cap.
pub fn set_cap(cap: Option<NonZeroUsize>) {
    HOST_CAP.store(cap.map_or(usize::MAX, NonZeroUsize::get), Ordering::Relaxed);
}

/// Runs `body` with a cap on the threads of the calls that it makes from this thread.
pub fn with_cap<R>(cap: NonZeroUsize, body: impl FnOnce() -> R) -> R {
    struct Restore(usize);
    impl Drop for Restore {
        fn drop(&mut self) {
            CALLER_CAP.set(self.0);
        }
    }
    let _restore = Restore(CALLER_CAP.replace(cap.get()));
    body()
}

/// The most threads that a kernel uses now, the caller included.
pub fn count() -> usize {
    team().size().min(HOST_CAP.load(Ordering::Relaxed)).min(CALLER_CAP.get())
}

/// How many workers should share `units` of work that take one thread about `nanoseconds`.
#[inline]
pub fn workers(units: usize, nanoseconds: usize) -> usize {
    match units.min(nanoseconds / MIN_SHARE_NANOSECONDS) {
        0 | 1 => 1,
        worthwhile => match worthwhile.min(count()) {
            several @ 2.. if team().is_worth_using(Duration::from_nanos(nanoseconds as u64)) => several,
            _ => 1,
        },
    }
}

/// Calls `task(range, worker)` on ranges that cover `0..units` once, on at most `workers` threads.
///
/// A panic in `task` aborts the process, since other threads may still be using what it borrows.
#[inline]
pub fn parallel(units: usize, workers: usize, task: &(dyn Fn(Range<usize>, usize) + Sync)) {
    match workers.min(units) {
        0 => {}
        1 => task(0..units, 0),
        workers => team().run(units, workers, task),
    }
}

fn team() -> &'static Team {
    existing_team().unwrap_or_else(create_team)
}

fn existing_team() -> Option<&'static Team> {
    // SAFETY: the pointer is null, or to a team that is never freed.
    unsafe { TEAM.load(Ordering::Acquire).as_ref() }
}

/// Takes no lock, which a `fork` could leave held.
#[cold]
fn create_team() -> &'static Team {
    extern "C" fn forget_in_child() {
        TEAM.store(std::ptr::null_mut(), Ordering::Relaxed);
    }
    // No thread may outlive the code of a library that is unloaded.
    extern "C" fn dismiss_at_exit() {
        if let Some(team) = existing_team() {
            team.dismiss();
        }
    }
    let team = Box::into_raw(Box::new(Team::new(default_size())));
    // SAFETY: both handlers may run any number of times. A team that lost the race was never shared.
    unsafe {
        libc::pthread_atfork(None, None, Some(forget_in_child));
        libc::atexit(dismiss_at_exit);
        match TEAM.compare_exchange(std::ptr::null_mut(), team, Ordering::AcqRel, Ordering::Acquire) {
            Ok(_) => &*team,
            Err(winner) => {
                drop(Box::from_raw(team));
                &*winner
            }
        }
    }
}

/// `MGCC_THREADS`, or else the cores that affinity and cgroups allow.
fn default_size() -> usize {
    let requested = std::env::var("MGCC_THREADS").ok().and_then(|text| text.trim().parse().ok());
    let size = requested.or_else(|| std::thread::available_parallelism().ok());
    size.map_or(1, NonZeroUsize::get).min(MAX_THREADS)
}

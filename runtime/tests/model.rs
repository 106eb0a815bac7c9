//! Checks the team's synchronisation with loom, which tries the orders that a weak memory model allows.
#![allow(unsafe_code, dead_code)]

#[path = "../src/threads/cores.rs"]
mod cores;
#[path = "../src/threads/pace.rs"]
mod pace;
#[path = "../src/threads/team.rs"]
mod team;

use loom::cell::UnsafeCell;
use loom::sync::Arc;

use crate::team::Team;

/// The team's primitives, from loom.
mod sync {
    use std::sync::LazyLock;
    use std::time::Instant;

    pub use loom::cell::UnsafeCell;
    pub use loom::sync::{Arc, Mutex, atomic};
    pub use loom::thread::{JoinHandle, Thread, park, yield_now};

    pub fn spawn(body: impl FnOnce() + Send + 'static) -> Option<JoinHandle<()>> {
        Some(loom::thread::spawn(body))
    }

    /// One look is enough to reach both outcomes.
    pub fn spin_until(ready: impl Fn() -> bool) -> bool {
        ready()
    }

    /// A loop round this must yield, or loom would let it read one stale value for ever.
    pub fn linger_until(ready: impl Fn() -> bool) -> bool {
        yield_now();
        ready()
    }

    /// Time stands still, since each run of a model must repeat exactly.
    pub fn now() -> Instant {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        *START
    }
}

/// Plain memory, in which loom reports any access that is not ordered after the last write.
struct Cells(Vec<UnsafeCell<usize>>);

// SAFETY: that no two threads touch a cell at once is what loom checks.
unsafe impl Sync for Cells {}

impl Cells {
    fn new(count: usize) -> Self {
        Self((0..count).map(|_| UnsafeCell::new(0)).collect())
    }

    /// Returns the new count.
    fn increment(&self, index: usize) -> usize {
        // SAFETY: as above.
        self.0[index].with_mut(|cell| unsafe {
            *cell += 1;
            *cell
        })
    }
}

/// Checks that each unit is worked once, between the caller's writes, and that a worker's index is its own.
fn call(team: &Team, workers: usize) {
    let (units, scratch) = (Cells::new(workers), Cells::new(workers));
    (0..workers).for_each(|unit| _ = units.increment(unit));
    team.run(workers, workers, &|range, worker| {
        scratch.increment(worker);
        // Left to itself, loom lets the caller finish before a helper starts.
        sync::yield_now();
        range.for_each(|unit| _ = units.increment(unit));
    });
    (0..workers).for_each(|unit| assert_eq!(units.increment(unit), 3));
}

/// Loom also fails a model in which a thread sleeps for ever, so `dismiss` checks that no wake-up is lost.
///
/// `LOOM_MAX_PREEMPTIONS` and `LOOM_MAX_PERMUTATIONS` widen the search, which here is cut to a few seconds.
fn check(model: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound.get_or_insert(2);
    builder.max_permutations.get_or_insert(4000);
    // Loom looks at that limit only this often.
    builder.checkpoint_interval = 1000;
    builder.check(model);
}

#[test]
fn a_helper_serves_one_call_after_another() {
    check(|| {
        let team = Team::new(2);
        call(&team, 2);
        call(&team, 2);
        team.dismiss();
    });
}

#[test]
fn helpers_wake_each_other() {
    check(|| {
        let team = Team::new(3);
        call(&team, 3);
        team.dismiss();
    });
}

#[test]
fn two_callers_share_a_team() {
    check(|| {
        let team = Arc::new(Team::new(2));
        let shared = Arc::clone(&team);
        let other = loom::thread::spawn(move || call(&shared, 2));
        call(&team, 2);
        other.join().unwrap();
        team.dismiss();
    });
}

//! Notices when one thread is faster than several: after a pause, and on cores that others are using.

use std::time::{Duration, Instant};

/// What a team remembers of its recent calls.
#[derive(Default)]
pub struct Pace {
    last_stall: Option<Instant>,
    rest_until: Option<Instant>,
    /// When the work done alone since the last pause began, and by when the next kernel would continue it.
    burst: Option<(Instant, Instant)>,
}

/// In a virtual machine, a wake-up cost the caller 13 µs, and the helper took 30 µs more to start.
const MIN_WAKING_WORK: Duration = Duration::from_micros(100);

/// Work is estimated for data in the L2 cache. From memory it may take this many times as long.
const SLOWEST: u32 = 8;

/// A wait this long means that a helper lost its core in the middle of a chunk.
const MIN_STALL: Duration = Duration::from_micros(300);
/// Stalls count as frequent when they are this many times their length apart, or less.
const STALL_SPACING: u32 = 4;
/// The caller then works alone for this many times the stall, which bounds the share of time lost.
const REST_FACTOR: u32 = 16;
const MAX_REST: Duration = Duration::from_millis(100);

impl Pace {
    /// Whether `work`, with the kernels that came just before it, repays waking the helpers.
    pub fn is_worth_waking(&mut self, now: Instant, work: Duration) -> bool {
        let start = self.burst.filter(|&(_, end)| now < end).map_or(now, |burst| burst.0);
        self.burst = Some((start, now + work * SLOWEST + MIN_WAKING_WORK));
        now - start + work >= MIN_WAKING_WORK
    }

    /// Whether other processes keep taking the helpers' cores.
    pub fn is_resting(&self, now: impl Fn() -> Instant) -> bool {
        self.rest_until.is_some_and(|end| now() < end)
    }

    /// Takes note of a call that worked from `start`, and waited for a helper from `idle` to `end`.
    pub fn note_wait(&mut self, start: Instant, idle: Instant, end: Instant) {
        let stall = end - idle;
        if stall < MIN_STALL.max(idle - start) {
            return;
        }
        let frequent = self.last_stall.is_some_and(|last| idle - last <= stall * STALL_SPACING);
        self.rest_until = frequent.then(|| end + (stall * REST_FACTOR).min(MAX_REST));
        self.last_stall = self.rest_until.or(Some(end));
    }
}

//! A caller and its helper threads share out one range of work.
//!
//! The range is cut into one part for each seat, so a thread meets the same data in each call and
//! finds it in its own cache. The caller, in seat 0, offers the job to the helpers and starts at once.
//! Whoever finishes its part takes chunks of the others. At the end the caller withdraws each offer that
//! was not accepted, so it never waits for a helper to wake, only for a chunk that is under way.
#![allow(unsafe_code)]

use std::ops::Range;
use std::sync::OnceLock;
use std::time::Duration;

use super::cores::Core;
use super::pace::Pace;
use super::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use super::sync::atomic::{AtomicU32, AtomicUsize};
use super::sync::{self, Arc, JoinHandle, Mutex, Thread, UnsafeCell};

/// Threads that serve one caller at a time. Any other caller meanwhile works alone.
pub struct Team {
    seats: Arc<Vec<Seat>>,
    crew: Mutex<Crew>,
}

type Task<'a> = dyn Fn(Range<usize>, usize) + Sync + 'a;

/// Where the chunks of a part end, in sixteenths. Halving keeps the claims few and the last wait short.
const CHUNK_BOUNDS: [usize; 6] = [0, 8, 12, 14, 15, 16];

/// A helper looks for leftovers in this many parts, its own included. Looking at all would be quadratic.
const HELPER_REACH: usize = 4;

impl Team {
    /// A team of `size` threads, the caller included. Helpers start when they are first needed.
    pub fn new(size: usize) -> Self {
        let seats = Arc::new((0..size).map(|_| Seat::default()).collect());
        Self {
            seats,
            crew: Mutex::new(Crew { helpers: Vec::new(), capacity: size - 1, pace: Pace::default() }),
        }
    }

    /// How many threads it may use.
    pub fn size(&self) -> usize {
        self.seats.len()
    }

    /// Whether to share out `work`. Short work is not worth waking helpers for, unless it keeps coming.
    pub fn is_worth_using(&self, work: Duration) -> bool {
        let is_awake = |seat: &Seat| seat.thread.get().is_some() && seat.state.load(Relaxed) & ASLEEP == 0;
        self.seats.get(1).is_some_and(is_awake)
            || self.crew.try_lock().is_ok_and(|mut crew| crew.pace.is_worth_waking(sync::now(), work))
    }

    /// Covers `0..units` with `task`, on at most `workers` threads.
    pub fn run(&self, units: usize, workers: usize, task: &Task<'_>) {
        let Some(mut crew) = self.crew.try_lock().ok().filter(|crew| !crew.pace.is_resting(sync::now)) else {
            return task(0..units, 0);
        };
        let parts = 1 + crew.hire(workers - 1, &self.seats);
        if parts == 1 {
            return task(0..units, 0);
        }
        // SAFETY: only the lifetime changes, and every helper has left the job before this returns.
        let task = unsafe { std::mem::transmute::<&Task<'_>, &'static Task<'static>>(task) };
        let (job, seats) = (Job { task, units, parts }, &self.seats[..parts]);

        // A helper may take from any part, so all of them are ready before the first offer.
        seats.iter().for_each(|seat| seat.next_chunk.store(0, Relaxed));
        let sleepers = seats[1..].iter().filter(|seat| seat.offer(job)).count();
        // A wake-up costs microseconds, so the caller pays for one, and each helper that wakes for two more.
        if sleepers > 0 {
            wake(seats, 1);
        }
        let start = sync::now();
        job.work(seats, 0, parts);

        for seat in &seats[1..] {
            if seat.withdraw() && !sync::spin_until(|| seat.has_left()) {
                let waiting_since = sync::now();
                while !seat.has_left() {
                    sync::yield_now();
                }
                crew.pace.note_wait(start, waiting_since, sync::now());
            }
        }
    }

    /// Ends the helpers for good, unless a call is under way.
    pub fn dismiss(&self) {
        let Ok(mut crew) = self.crew.try_lock() else { return };
        crew.capacity = 0;
        for (helper, seat) in std::mem::take(&mut crew.helpers).into_iter().zip(&self.seats[1..]) {
            seat.state.swap(DISMISSED, Release);
            helper.thread().unpark();
            // A helper aborts the process rather than panic, so there is no error to pass on.
            let _ = helper.join();
        }
    }
}

/// What only the caller that holds the team may touch.
struct Crew {
    helpers: Vec<JoinHandle<()>>,
    /// The most helpers. It drops when the system refuses a thread, so that no later call asks again.
    capacity: usize,
    pace: Pace,
}

impl Crew {
    /// Starts helpers until there are `wanted`, and returns how many of those it has.
    fn hire(&mut self, wanted: usize, seats: &Arc<Vec<Seat>>) -> usize {
        while self.helpers.len() < wanted.min(self.capacity) {
            let (index, shared) = (self.helpers.len() + 1, Arc::clone(seats));
            match sync::spawn(move || serve(&shared, index)) {
                Some(helper) => {
                    seats[index].thread.get_or_init(|| helper.thread().clone());
                    self.helpers.push(helper);
                }
                None => self.capacity = self.helpers.len(),
            }
        }
        wanted.min(self.helpers.len())
    }
}

/// The life of the helper in seat `index`.
fn serve(seats: &[Seat], index: usize) {
    let seat = &seats[index];
    let mut slept = false;
    loop {
        if !sync::linger_until(|| seat.state.load(Relaxed) != IDLE) {
            seat.sleep();
            slept = true;
        }
        // Before it accepts, so that the caller never waits for the move.
        seat.caller.avoid();
        match seat.state.compare_exchange(OFFERED, WORKING, Acquire, Relaxed) {
            Ok(_) => {
                // SAFETY: the caller wrote the job before its offer, and writes no other until this helper leaves.
                if let Some(job) = seat.job.with(|job| unsafe { *job }) {
                    let seats = &seats[..job.parts];
                    if std::mem::take(&mut slept) {
                        wake(seats, 2);
                    }
                    job.work(seats, index, HELPER_REACH);
                }
                seat.state.store(IDLE, Release);
            }
            Err(DISMISSED) => return,
            Err(_) => {}
        }
    }
}

/// Wakes the first `count` helpers that are asleep.
fn wake(seats: &[Seat], count: usize) {
    let sleepers = seats[1..].iter().filter(|seat| seat.rouse()).take(count);
    sleepers.filter_map(|seat| seat.thread.get()).for_each(Thread::unpark);
}

#[derive(Clone, Copy)]
struct Job {
    task: &'static Task<'static>,
    units: usize,
    parts: usize,
}

impl Job {
    /// Runs every unclaimed chunk of `reach` parts, starting with the worker's own.
    fn work(self, seats: &[Seat], worker: usize, reach: usize) {
        let guard = AbortOnPanic;
        for part in (worker..self.parts).chain(0..worker).take(reach) {
            let cut = |length: usize, share: usize, whole: usize| {
                length / whole * share + length % whole * share / whole
            };
            let first = cut(self.units, part, self.parts);
            let length = cut(self.units, part + 1, self.parts) - first;
            while let Some((begin, end)) = seats[part].claim_chunk() {
                let range = first + cut(length, begin, 16)..first + cut(length, end, 16);
                if !range.is_empty() {
                    (self.task)(range, worker);
                }
            }
        }
        std::mem::forget(guard);
    }
}

const IDLE: u32 = 0;
/// Set by the caller. The helper turns it into `WORKING`, or the caller takes it back.
const OFFERED: u32 = 1;
const WORKING: u32 = 2;
/// Set by an idle helper, and cleared by whoever undertakes to wake it. It may go with `OFFERED`.
const ASLEEP: u32 = 4;
const DISMISSED: u32 = 8;

/// One thread's mailbox and part, in a cache line of its own (and the one that is fetched with it).
#[derive(Default)]
#[repr(align(128))]
struct Seat {
    state: AtomicU32,
    caller: Core,
    next_chunk: AtomicUsize,
    job: UnsafeCell<Option<Job>>,
    thread: OnceLock<Thread>,
}

// SAFETY: `state` hands `job` back and forth between the caller and one helper.
unsafe impl Sync for Seat {}

impl Seat {
    /// Offers a job, and says whether the helper is asleep.
    fn offer(&self, job: Job) -> bool {
        // SAFETY: the helper reads the job only while it is `WORKING`, which the last call saw it leave.
        self.job.with_mut(|place| unsafe { *place = Some(job) });
        self.caller.claim();
        self.state.fetch_or(OFFERED, Release) & ASLEEP != 0
    }

    /// Takes the offer back, and says whether the helper is still at work.
    fn withdraw(&self) -> bool {
        self.clear(OFFERED) == Err(WORKING)
    }

    fn has_left(&self) -> bool {
        self.state.load(Acquire) != WORKING
    }

    /// The bounds of a chunk that no one else has claimed.
    fn claim_chunk(&self) -> Option<(usize, usize)> {
        // Reading first leaves the line in its owner's cache when the part is done.
        CHUNK_BOUNDS.get(self.next_chunk.load(Relaxed) + 1)?;
        let chunk = self.next_chunk.fetch_add(1, Relaxed);
        CHUNK_BOUNDS.get(chunk + 1).map(|&end| (CHUNK_BOUNDS[chunk], end))
    }

    fn sleep(&self) {
        if self.state.compare_exchange(IDLE, ASLEEP, Relaxed, Relaxed).is_ok() {
            while self.state.load(Relaxed) & ASLEEP != 0 {
                sync::park();
            }
        }
    }

    /// Says whether the helper was asleep, in which case it must now be unparked.
    fn rouse(&self) -> bool {
        self.clear(ASLEEP).is_ok()
    }

    /// Clears `flag`, or gives the state if that was not set.
    fn clear(&self, flag: u32) -> Result<u32, u32> {
        self.state.try_update(Acquire, Acquire, |state| (state & flag != 0).then_some(state & !flag))
    }
}

/// Stops a panic from unwinding past data that other threads still use. It is forgotten on the way out.
struct AbortOnPanic;

impl Drop for AbortOnPanic {
    fn drop(&mut self) {
        std::process::abort();
    }
}

//! Runs cases under criterion, and then in alternating rounds for the summary's ratios.
//!
//! Criterion times one case after another, and a shared machine's speed drifts by more than most goals allow.

use std::collections::HashMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};

/// With these, the whole run takes about five minutes.
const SAMPLES: usize = 10;
const WARM_UP: Duration = Duration::from_millis(100);
const MEASUREMENT: Duration = Duration::from_millis(300);
const ROUNDS: usize = 31;
const ROUND: Duration = Duration::from_millis(8);

/// What is computed, by whom, and at which size.
pub type Case = (&'static str, &'static str, usize);

/// Seconds a call in each round, for the cases that this run has timed.
pub type Rounds = HashMap<Case, Vec<f64>>;

/// Makes some calls, and gives the time that they took.
type Batch<'a> = Box<dyn FnMut(u64) -> Duration + 'a>;

/// One of the ways to compute something. It is prepared only if the command line has not filtered it out.
pub struct Side<'a>(&'static str, Box<dyn Fn() -> Batch<'a> + 'a>);

impl<'a> Side<'a> {
    /// The call that `prepare` gives is timed with the drop of its result.
    pub fn new<R, F: FnMut() -> R + 'a>(name: &'static str, prepare: impl Fn() -> F + 'a) -> Self {
        let batch = move || -> Batch<'a> {
            let mut call = prepare();
            Box::new(move |count| {
                let start = Instant::now();
                (0..count).for_each(|_| drop(black_box(call())));
                start.elapsed()
            })
        };
        Self(name, Box::new(batch))
    }
}

pub struct Timer {
    criterion: Criterion,
    rounds: Rounds,
}

impl Timer {
    pub fn from_arguments() -> Self {
        let criterion = Criterion::default().sample_size(SAMPLES).nresamples(2000);
        let criterion = criterion.warm_up_time(WARM_UP).measurement_time(MEASUREMENT).configure_from_args();
        Self { criterion, rounds: Rounds::new() }
    }

    pub fn compare(&mut self, name: &'static str, size: usize, elements: usize, sides: Vec<Side>) {
        let mut group = self.criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(elements as u64));
        let mut timed = Vec::new();
        for Side(side, prepare) in sides {
            let (mut batch, mut seconds) = (None, 0.0);
            group.bench_function(BenchmarkId::new(side, size), |bencher| {
                let batch = batch.get_or_insert_with(&prepare);
                bencher.iter_custom(|count| {
                    let elapsed = batch(count);
                    seconds = elapsed.as_secs_f64() / count as f64;
                    elapsed
                });
            });
            timed.extend(batch.map(|batch| (side, batch, (ROUND.as_secs_f64() / seconds) as u64)));
        }
        for _ in 0..ROUNDS {
            for (side, batch, count) in &mut timed {
                // The first calls wake threads and fill caches.
                batch(*count / 3);
                let seconds = batch((*count).max(1)).as_secs_f64() / (*count).max(1) as f64;
                self.rounds.entry((name, side, size)).or_default().push(seconds);
            }
        }
    }

    pub fn finish(self) -> Rounds {
        self.criterion.final_summary();
        self.rounds
    }
}

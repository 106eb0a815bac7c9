//! Runs cases under criterion, and keeps the median of each for the summary.

use std::collections::HashMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};

/// With these, the whole run takes about five minutes.
const SAMPLES: usize = 15;
const WARM_UP: Duration = Duration::from_millis(250);
const MEASUREMENT: Duration = Duration::from_millis(750);

/// What is computed, by whom, and at which size.
pub type Case = (&'static str, &'static str, usize);

/// Seconds a call, for the cases that this run has timed.
pub type Medians = HashMap<Case, f64>;

pub struct Timer {
    criterion: Criterion,
    medians: Medians,
}

impl Timer {
    pub fn from_arguments() -> Self {
        let criterion = Criterion::default().sample_size(SAMPLES).nresamples(2000);
        let criterion = criterion.warm_up_time(WARM_UP).measurement_time(MEASUREMENT).configure_from_args();
        Self { criterion, medians: Medians::new() }
    }

    /// Times the call that `prepare` gives, with the drop of its result. A case that is filtered out is not prepared.
    pub fn time<R, F: FnMut() -> R>(&mut self, case: Case, throughput: Throughput, prepare: impl Fn() -> F) {
        let (name, side, size) = case;
        let (mut call, mut samples) = (None, Vec::new());
        let mut group = self.criterion.benchmark_group(name);
        group.sampling_mode(SamplingMode::Flat).throughput(throughput);
        group.bench_function(BenchmarkId::new(side, size), |bencher| {
            let call = call.get_or_insert_with(&prepare);
            bencher.iter_custom(|count| {
                let start = Instant::now();
                (0..count).for_each(|_| drop(black_box(call())));
                let elapsed = start.elapsed();
                samples.push(elapsed.as_secs_f64() / count as f64);
                elapsed
            });
        });
        // The earlier ones are the warm-up.
        if let Some(samples) = samples.last_chunk_mut::<SAMPLES>() {
            samples.sort_by(f64::total_cmp);
            self.medians.insert(case, samples[SAMPLES / 2]);
        }
    }

    pub fn finish(self) -> Medians {
        self.criterion.final_summary();
        self.medians
    }
}

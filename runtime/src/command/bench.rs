//! `--bench`: times a call.

use std::time::{Duration, Instant};

use crate::{Error, Result, output};

/// Calls are timed in batches of at least this long, beside which reading the clock costs nothing.
const BATCH_TIME: Duration = Duration::from_millis(2);
const TOTAL_TIME: Duration = Duration::from_millis(500);
const MIN_BATCHES: usize = 5;

/// Prints the median time of `call`, its spread, and the rate at which it moves `bytes`.
pub fn report<E: From<Error>>(
    name: &str,
    bytes: usize,
    mut call: impl FnMut() -> Result<(), E>,
) -> Result<(), E> {
    let mut time = |calls: usize| {
        let start = Instant::now();
        (0..calls).try_for_each(|_| call()).map(|()| start.elapsed())
    };
    // Finding the batch's size also warms the caches and wakes the threads.
    let mut batch = 1;
    while time(batch)?.min(time(batch)?) < BATCH_TIME {
        batch *= 2;
    }
    let (start, mut seconds) = (Instant::now(), Vec::new());
    while seconds.len() < MIN_BATCHES || start.elapsed() < TOTAL_TIME {
        seconds.push(time(batch)?.as_secs_f64() / batch as f64);
    }
    seconds.sort_by(f64::total_cmp);
    let [low, median, high] = [10, 50, 90].map(|percent| seconds[seconds.len() * percent / 100]);
    let (rate, calls) = (bytes as f64 / median / 1e9, seconds.len() * batch);
    let [low, median, high] = [low, median, high].map(duration);
    let line = format!(
        "{name}: median {median}, spread {low} to {high} (p10 to p90), {rate:.2} GB/s, {calls} calls"
    );
    Ok(output::write(|out| writeln!(out, "{line}"))?)
}

fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (scale, unit) = units.into_iter().find(|&(scale, _)| seconds >= scale).unwrap_or((1e-9, "ns"));
    format!("{:.2} {unit}", seconds / scale)
}

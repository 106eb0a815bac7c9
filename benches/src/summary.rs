//! Prints the ratios that matter, each the median over the rounds, beside its goal.
//! One whose cases were not timed is left out.

use std::ops::RangeInclusive;

use itertools::{Itertools, iproduct};

use crate::kernels::ELEMENTWISE;
use crate::rust_kernels::SIZES;
use crate::timer::{Case, Rounds};

pub fn print(rounds: &Rounds) {
    let ratio = |over: Case, under: Case| {
        let ratios = rounds.get(&over)?.iter().zip(rounds.get(&under)?).map(|(over, under)| over / under);
        let half = ratios.len() / 2;
        ratios.sorted_by(f64::total_cmp).nth(half)
    };
    let speed_up = |name, baselines: &[&'static str], n| {
        let ratios = baselines.iter().map(|&side| ratio((name, side, n), (name, "mgcc", n)));
        ratios.collect::<Option<Vec<_>>>()?.into_iter().reduce(f64::min)
    };

    let mut logarithms = Vec::new();
    for (name, &n) in iproduct!(ELEMENTWISE, &SIZES[1..]) {
        let speed_up = speed_up(name, &["ndarray", "rayon", "stock"], n);
        row(&format!("{name} {n}: best baseline / mgcc"), speed_up, at_least(0.9));
        logarithms.push(speed_up.map(f64::ln));
    }
    let total: Option<f64> = logarithms.iter().copied().sum();
    row("geometric mean of those", total.map(|total| (total / logarithms.len() as f64).exp()), at_least(2.0));

    let kernels = |over, under| ratio(("kernels", over, 1024), ("kernels", under, 1024));
    row("1024: softmax / exp", kernels("softmax", "exponential"), at_most(2.0));
    row("1024: column sums / row sums", kernels("column_sums", "row_sums"), at_most(1.5));
    row("matmul 1024: faer / mgcc", speed_up("matmul", &["faer", "faer_rayon"], 1024), at_least(0.8));

    for (form, most) in [("linalg", 1.1), ("portable", 1.05)] {
        for &(name, side, n) in rounds.keys().filter(|case| case.1 == form).sorted() {
            row(
                &format!("{name} {n}: {side} / mgcc"),
                ratio((name, side, n), (name, "mgcc", n)),
                at_most(most),
            );
        }
    }

    let overhead = |name, baseline| ratio((name, "mgcc", 2), (name, baseline, 2));
    row("2x2 add into a buffer / ndarray's &a + &b", overhead("small_call", "ndarray"), at_most(2.0));
    row("mgcc --jit / mlir-opt | mlir-runner", overhead("command", "mlir_runner"), at_most(0.5));
    let [short, long] = ["1000_ops", "10000_ops"].map(|side| ("compile", side, 1));
    row("compile: 10,000 ops / 1,000 ops", ratio(long, short), at_most(15.0));
}

/// The ratios that meet it, and how it reads.
type Goal = (RangeInclusive<f64>, String);

fn at_least(least: f64) -> Goal {
    (least..=f64::INFINITY, format!("at least {least}"))
}

fn at_most(most: f64) -> Goal {
    (0.0..=most, format!("at most {most}"))
}

fn row(what: &str, ratio: Option<f64>, (range, goal): Goal) {
    if let Some(ratio) = ratio {
        println!(
            "{what:<44} {ratio:>6.2}   {goal:<14} {}",
            if range.contains(&ratio) { "met" } else { "MISSED" }
        );
    }
}

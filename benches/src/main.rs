//! Times mgcc's kernels, calls and compiles beside their baselines, and ends with each ratio and its goal.

mod kernels;
mod library;
mod overheads;
mod rust_kernels;
mod summary;
mod timer;
mod tools;

use timer::Timer;

fn main() {
    let mut timer = Timer::from_arguments();
    kernels::time(&mut timer);
    overheads::time(&mut timer);
    summary::print(&timer.finish());
}

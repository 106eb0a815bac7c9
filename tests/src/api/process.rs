//! What compiling and calling do to the whole process: its memory, its threads and its children.
#![allow(unsafe_code)]

use std::time::Duration;
use std::{env, fs, thread};

use mgcc::{Function, Module, Program, Tensor};
use ndarray::Array2;

use super::{ADD, function};
use crate::support::{Outcome, Scratch};

/// Runs `body` in a process where no other test does, with two threads for its kernels.
fn alone(body: impl FnOnce()) {
    if env::var_os("MGCC_TEST_ALONE").is_some() {
        return body();
    }
    let (scratch, test) = (Scratch::new(), thread::current());
    let mut command = scratch.command(env::current_exe().unwrap());
    command.args(["--exact", test.name().unwrap()]).env("MGCC_TEST_ALONE", "1").env("MGCC_THREADS", "2");
    assert!(Outcome::of(&mut command).succeeds().stdout.contains("1 passed"));
}

/// A line of `/proc/self/status`, in its own unit.
fn status(name: &str) -> usize {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

/// Requires that `rounds` of `work` add at most `allowed` KiB to what the first twentieth of them took.
#[track_caller]
fn stays_flat(rounds: usize, allowed: usize, mut work: impl FnMut(usize)) {
    (0..rounds / 20).for_each(&mut work);
    let before = status("VmRSS");
    (rounds / 20..rounds).for_each(work);
    let after = status("VmRSS");
    assert!(after <= before + allowed, "memory grew from {before} KiB to {after} KiB");
}

fn threaded_sum(add: &Function) -> f64 {
    let ones = Array2::<f64>::ones((1024, 1024));
    add.call::<Tensor<f64>>((&ones, &ones)).unwrap().view().sum()
}

#[test]
fn a_million_calls_and_a_million_failing_ones_leak_nothing() {
    alone(|| {
        let scaled = function(
            "func.func @scaled(%x: tensor<?xf64>, %ok: i1) -> tensor<?xf64> {
               %y = arith.addf %x, %x : tensor<?xf64>
               %c0 = arith.constant 0 : index
               %first = tensor.extract %y[%c0] : tensor<?xf64>
               %number = arith.cmpf ord, %first, %first : f64
               %both = arith.andi %ok, %number : i1
               cf.assert %both, \"refused\"
               return %y : tensor<?xf64>
             }",
        );
        stays_flat(2_000_000, 1024, |round| {
            assert_eq!(scaled.call::<Tensor<f64>>((&[1.0], round % 2 == 0)).is_ok(), round % 2 == 0);
        });
    });
}

#[test]
fn tensors_in_loops_and_large_allocas_leak_nothing() {
    alone(|| {
        let grow = function(
            "func.func @grow(%x: tensor<?xi64>, %at: index) -> (tensor<?xi64>, tensor<?xi64>) {
               %scratch = memref.alloca() : memref<100000xi64>
               %r:2 = affine.for %i = 0 to 3 iter_args(%a = %x, %b = %x) -> (tensor<?xi64>, tensor<?xi64>) {
                 %longer = tensor.concat dim(0) %a, %b : (tensor<?xi64>, tensor<?xi64>) -> tensor<?xi64>
                 %far = arith.muli %at, %i : index
                 %v = tensor.extract %longer[%far] : tensor<?xi64>
                 memref.store %v, %scratch[%at] : memref<100000xi64>
                 %w = memref.load %scratch[%i] : memref<100000xi64>
                 %next = tensor.insert %w into %longer[%i] : tensor<?xi64>
                 affine.yield %b, %next : tensor<?xi64>, tensor<?xi64>
               }
               return %r#1, %r#1 : tensor<?xi64>, tensor<?xi64>
             }",
        );
        stays_flat(100_000, 1024, |round| {
            let outcome = grow.call::<Vec<Tensor<i64>>>((&[1_i64, 2], round as i64 % 2 * 5));
            assert_eq!(outcome.is_ok(), round % 2 == 0);
        });
    });
}

#[test]
fn two_thousand_modules_leak_nothing() {
    alone(|| {
        stays_flat(2000, 2048, |round| {
            let constant = function(&format!(
                "func.func @f() -> i64 {{\n%n = arith.constant {round} : i64\nreturn %n : i64\n}}"
            ));
            assert_eq!(constant.call::<i64>(()).unwrap(), round as i64);
        });
    });
}

#[test]
fn a_chain_of_matmuls_keeps_few_temporaries() {
    alone(|| {
        let chain = function(&format!("def chain(x: tensor[?x?], w: tensor[?x?]) = x{}", " @ w".repeat(50)));
        let (x, w) = (Array2::<f64>::ones((1 << 18, 4)), Array2::<f64>::eye(4));
        chain.prepare((&x, &w), ()).unwrap();
        let before = status("VmHWM");
        assert_eq!(chain.call::<Tensor<f64>>((&x, &w)).unwrap().view().sum(), x.len() as f64);
        let (grown, one) = (status("VmHWM") - before, x.len() * size_of::<f64>() / 1024);
        assert!(grown < 5 * one, "the peak grew by {grown} KiB, and a temporary takes {one} KiB");
    });
}

#[test]
fn a_child_can_call_and_compile_after_its_parent_used_threads() {
    alone(|| {
        let add = function(ADD);
        let expected = threaded_sum(&add);
        assert_eq!(expected, 2.0 * 1024.0 * 1024.0);
        // SAFETY: no other thread holds a lock, and the child leaves without running the parent's exit code.
        unsafe {
            let (child, mut outcome) = (libc::fork(), -1);
            if child == 0 {
                libc::alarm(60);
                libc::_exit(i32::from([threaded_sum(&add), threaded_sum(&function(ADD))] != [expected; 2]));
            }
            assert_eq!((libc::waitpid(child, &mut outcome, 0), outcome), (child, 0));
        }
    });
}

#[test]
fn an_idle_process_uses_no_processor() {
    alone(|| {
        let used = || {
            let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
            // SAFETY: it only fills in `time`.
            unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
            Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
        };
        let threads = status("Threads");
        threaded_sum(&function(ADD));
        thread::sleep(Duration::from_millis(200));
        assert_eq!(status("Threads"), threads + 1);
        let before = used();
        thread::sleep(Duration::from_millis(500));
        assert!(used() - before < Duration::from_millis(10));
    });
}

#[test]
fn eight_threads_compile_and_call_at_once() {
    fn is_shareable<T: Send + Sync + 'static>() {}
    is_shareable::<(Program, Module, Function, Tensor<f64>, mgcc::Error)>();

    let shared = function(ADD);
    thread::scope(|scope| {
        for factor in 0..8 {
            let shared = &shared;
            scope.spawn(move || {
                let own = function(&format!("def add(a: tensor[?x?], b: tensor[?x?]) = a * {factor} + b"));
                for _ in 0..3 {
                    let sums = [threaded_sum(shared), threaded_sum(&own)];
                    assert_eq!(sums, [2, factor + 1].map(|each| f64::from(each * 1024 * 1024)));
                }
            });
        }
    });
}

#[test]
fn names_bind_within_their_own_module() {
    let module = |offset| {
        let defined = |name| format!("def {name}(x: tensor[?]) = x + {offset}\n");
        let names = ["exp", "free", "memcpy", "mgrt_alloc"];
        mgcc::compile(
            names.map(defined).concat() + "def all(x: tensor[?]) = exp(free(memcpy(mgrt_alloc(x))))",
        )
    };
    let (first, second) = (module(1).unwrap(), module(10).unwrap());
    let call = |module: &Module, name| module.function(name).unwrap().call::<Tensor<f64>>((&[0.0],)).unwrap();
    assert_eq!(call(&first, "all").as_slice(), [4.0]);
    assert_eq!(call(&second, "all").as_slice(), [40.0]);
    drop(first);
    assert_eq!(call(&second, "mgrt_alloc").as_slice(), [10.0]);
}

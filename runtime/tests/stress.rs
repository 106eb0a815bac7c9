//! The threads and the pool under many callers, `fork`, and a system that refuses threads or memory.
#![allow(unsafe_code)]

use std::collections::HashSet;
use std::process::Command;
use std::ptr::NonNull;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use std::{env, fs, thread};

use mgcc_runtime::limits::MAX_POOL_BYTES;
use mgcc_runtime::{pool, threads};

const THREADS: usize = 4;
const MIB: usize = 1 << 20;

/// Runs the test's `body` in a process of its own, with a team of four.
fn alone(body: impl FnOnce()) {
    if env::var_os("MGCC_STRESSED").is_some() {
        // SAFETY: the signal only ends a test that hangs.
        unsafe { libc::alarm(120) };
        return body();
    }
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([thread::current().name().unwrap(), "--exact", "--nocapture"]);
    let output = command.env("MGCC_STRESSED", "1").env("MGCC_THREADS", THREADS.to_string()).output().unwrap();
    assert!(output.status.success(), "{}\n{}", output.status, String::from_utf8_lossy(&output.stderr));
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"));
}

/// A number from `/proc/self/status`.
fn status(name: &str) -> usize {
    let text = fs::read_to_string("/proc/self/status").unwrap();
    let line = text.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

/// Lets the process map this many more bytes.
fn limit_memory(bytes: usize) {
    let most = (status("VmSize") * 1024 + bytes) as u64;
    let limit = libc::rlimit { rlim_cur: most, rlim_max: most };
    // SAFETY: the limit is a valid struct.
    assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_AS, &limit) }, 0);
}

fn release(block: NonNull<u8>) {
    // SAFETY: each test releases its blocks once.
    unsafe { pool::release(block.as_ptr()) }
}

/// Checks that a threaded call works on each unit once, and never uses a worker's index twice at a time.
fn cover(units: usize) {
    let counts: Vec<_> = (0..units).map(|_| AtomicUsize::new(0)).collect();
    let busy = [const { AtomicBool::new(false) }; THREADS];
    threads::parallel(units, THREADS, &|range, worker| {
        assert!(!busy[worker].swap(true, Relaxed));
        counts[range].iter().for_each(|count| _ = count.fetch_add(1, Relaxed));
        busy[worker].store(false, Relaxed);
    });
    assert!(counts.iter().all(|count| count.load(Relaxed) == 1));
}

/// Checks that blocks held at once are aligned and apart.
fn churn(round: usize) {
    let sizes = [0, 64, 1000, 5000, 70_000].map(|size| size + round % 200);
    let blocks = sizes.map(|size| pool::allocate(size).unwrap());
    let id = round as u8;
    for (index, (block, size)) in (0..).zip(blocks.into_iter().zip(sizes)) {
        assert!(block.addr().get().is_multiple_of(64));
        // SAFETY: the block has this many bytes.
        unsafe { block.write_bytes(id ^ index, size) };
    }
    for (index, (block, size)) in (0..).zip(blocks.into_iter().zip(sizes)) {
        // SAFETY: as above.
        let bytes = unsafe { std::slice::from_raw_parts(block.as_ptr(), size) };
        assert!(bytes.iter().step_by(61).all(|&byte| byte == id ^ index));
        release(block);
    }
}

/// How many threads take part in a call whose units are slow.
fn threads_used() -> usize {
    let seen = Mutex::new(HashSet::new());
    threads::parallel(64, THREADS, &|range, _| {
        seen.lock().unwrap().insert(thread::current().id());
        thread::sleep(Duration::from_millis(5) * range.len() as u32);
    });
    seen.into_inner().unwrap().len()
}

#[test]
fn many_callers_get_right_results() {
    alone(|| {
        let caller = |id: usize| {
            for round in 0..2000 {
                cover((round * 37 + id) % 500);
                churn(round * 8 + id);
                if round % 100 == id {
                    thread::sleep(Duration::from_micros(200));
                }
            }
        };
        thread::scope(|scope| (0..8).for_each(|id| _ = scope.spawn(move || caller(id))));
    });
}

#[test]
fn a_kernel_may_start_a_kernel() {
    alone(|| threads::parallel(100, THREADS, &|range, _| range.for_each(cover)));
}

#[test]
fn a_child_forked_at_any_moment_has_threads_and_a_pool() {
    alone(|| {
        static DONE: AtomicBool = AtomicBool::new(false);
        let busy = thread::spawn(|| {
            for round in (0..).take_while(|_| !DONE.load(Relaxed)) {
                cover(300);
                churn(round);
            }
        });
        for round in 0..40 {
            // SAFETY: the child uses only the allocator and the runtime, which both survive a fork.
            let status = unsafe {
                let child = libc::fork();
                if child == 0 {
                    libc::alarm(60);
                    cover(300);
                    churn(round);
                    libc::exit(i32::from(round == 0 && threads_used() == 1));
                }
                let mut status = -1;
                libc::waitpid(child, &mut status, 0);
                status
            };
            assert_eq!(status, 0);
        }
        DONE.store(true, Relaxed);
        busy.join().unwrap();
    });
}

#[test]
fn a_call_works_alone_if_no_thread_can_start() {
    alone(|| {
        limit_memory(MIB);
        assert_eq!(threads_used(), 1);
        cover(1000);
    });
}

#[test]
fn a_call_makes_do_with_the_threads_that_start() {
    alone(|| {
        limit_memory(3 * MIB);
        assert_eq!(threads_used(), 2);
        cover(1000);
    });
}

#[test]
fn idle_helpers_sleep_and_wake_again() {
    alone(|| {
        let used = || {
            let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
            // SAFETY: the struct is valid.
            unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
            Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
        };
        cover(1000);
        let before = used();
        thread::sleep(Duration::from_millis(500));
        assert!(used() - before < Duration::from_millis(10));
        assert_eq!(threads_used(), THREADS);
    });
}

#[test]
fn only_long_or_steady_work_wakes_the_helpers() {
    alone(|| {
        for _ in 0..10 {
            assert_eq!(threads::workers(1000, 20_000), 1);
            thread::sleep(Duration::from_millis(1));
        }
        assert_eq!(threads::workers(1000, 1_000_000), THREADS);
        thread::sleep(Duration::from_millis(1));
        assert!((0..1_000_000).any(|_| threads::workers(1000, 20_000) == THREADS));
    });
}

#[test]
fn a_released_block_is_the_next_one_of_its_size() {
    alone(|| {
        for size in [0, 32, 4000, 4096, 65_000, 65_536, MIB, 3 * MIB] {
            let block = pool::allocate(size).unwrap();
            // SAFETY: the block has at least one byte.
            unsafe { block.write(7) };
            release(block);
            assert_eq!(pool::allocate(size), Some(block));
            // SAFETY: as above. `free` would have overwritten it.
            assert_eq!(unsafe { block.read() }, 7, "{size}");
        }
    });
}

#[test]
fn the_pool_holds_no_more_than_its_limit() {
    alone(|| {
        let before = status("VmSize") * 1024;
        let blocks: Vec<_> = (0..30).map(|_| pool::allocate(100 * MIB).unwrap()).collect();
        blocks.into_iter().for_each(release);
        let held = status("VmSize") * 1024 - before;
        assert!((MAX_POOL_BYTES * 3 / 4..=MAX_POOL_BYTES).contains(&held), "{held}");
    });
}

#[test]
fn the_pool_is_emptied_before_an_allocation_fails() {
    alone(|| {
        limit_memory(500 * MIB);
        [100 * MIB; 4].map(|size| pool::allocate(size).unwrap()).into_iter().for_each(release);
        release(pool::allocate(400 * MIB).unwrap());
        for size in [600 * MIB, usize::MAX / 2, usize::MAX] {
            assert_eq!(pool::allocate(size), None);
        }
        churn(0);
    });
}

#[test]
fn threads_that_end_leave_no_blocks_behind() {
    alone(|| {
        let run = |count| (0..count).for_each(|round| thread::spawn(move || churn(round)).join().unwrap());
        run(200);
        let before = status("VmRSS");
        run(1500);
        assert!(status("VmRSS") < before + 2048);
    });
}

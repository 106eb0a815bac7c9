//! The primitives that the team is built from. Its model test puts loom's in their place.

pub use std::sync::{Arc, Mutex, atomic};
pub use std::thread::{JoinHandle, Thread, park, yield_now};
use std::time::{Duration, Instant};

/// How long a thread spins before it gives up its core: about twice what waking it would cost.
const SPIN_TIME: Duration = Duration::from_micros(60);

/// Longer than the gap between two kernels of a call, or two calls in a loop.
const UNBROKEN_SPIN_TIME: Duration = Duration::from_micros(5);

/// Spins between two readings of the clock.
const SPINS: usize = 64;

/// Starts a thread, unless the system refuses.
pub fn spawn(body: impl FnOnce() + Send + 'static) -> Option<JoinHandle<()>> {
    std::thread::Builder::new().name("mgcc".into()).spawn(body).ok()
}

/// Spins briefly, and says whether `ready` came true.
#[inline]
pub fn spin_until(ready: impl Fn() -> bool) -> bool {
    spin(ready, || {})
}

/// The same for an idle thread, which lets any other have its core: that may be the very caller.
#[inline]
pub fn linger_until(ready: impl Fn() -> bool) -> bool {
    spin(ready, yield_now)
}

#[inline]
fn spin(ready: impl Fn() -> bool, pause: impl Fn()) -> bool {
    let mut start = None;
    loop {
        for _ in 0..SPINS {
            if ready() {
                return true;
            }
            std::hint::spin_loop();
        }
        match start.get_or_insert_with(Instant::now).elapsed() {
            waited if waited > SPIN_TIME => return false,
            waited if waited > UNBROKEN_SPIN_TIME => pause(),
            _ => {}
        }
    }
}

/// The time.
pub fn now() -> Instant {
    Instant::now()
}

/// [`std::cell::UnsafeCell`] with loom's interface.
#[derive(Default)]
pub struct UnsafeCell<T>(std::cell::UnsafeCell<T>);

impl<T> UnsafeCell<T> {
    pub fn with<R>(&self, read: impl FnOnce(*const T) -> R) -> R {
        read(self.0.get())
    }

    pub fn with_mut<R>(&self, write: impl FnOnce(*mut T) -> R) -> R {
        write(self.0.get())
    }
}

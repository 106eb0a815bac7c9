//! Gives MLIR and LLVM, which recurse as deep as a program nests, a stack that is not the caller's, and
//! makes a `fork` wait for them, since the child would find their locks held for ever.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::sync::{Once, PoisonError, RwLock, RwLockWriteGuard};
use std::thread;

use crate::backend::system;
use crate::diagnostic::{Diagnostic, Kind, Result};

/// Only the pages that are touched take memory.
const STACK_BYTES: usize = 256 << 20;

thread_local!(static IS_LARGE: Cell<bool> = const { Cell::new(false) });

/// Runs `work` on a large stack. A panic in it, which is a bug of ours, comes back as an error.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if IS_LARGE.get() {
        return work();
    }
    let _no_fork = delay_forks();
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("mgcc".into()).stack_size(STACK_BYTES);
        let spawned = builder.spawn_scoped(scope, || {
            IS_LARGE.set(true);
            work()
        });
        let compiler =
            spawned.map_err(|error| system(format!("cannot start the compiler's thread: {error}")))?;
        compiler
            .join()
            .map_err(|_| Diagnostic::new(Kind::Lowering, "mgcc has failed by a fault of its own"))?
    })
}

/// No process forks while the guard that this gives lives.
fn delay_forks() -> impl Sized {
    static COMPILING: RwLock<()> = RwLock::new(());
    static REGISTER: Once = Once::new();
    thread_local!(static FORKING: Cell<Option<RwLockWriteGuard<'static, ()>>> = const { Cell::new(None) });
    extern "C" fn before() {
        // The compiler's own thread forks only to run the linker.
        if !IS_LARGE.get() {
            FORKING.set(Some(COMPILING.write().unwrap_or_else(PoisonError::into_inner)));
        }
    }
    extern "C" fn after() {
        FORKING.take();
    }
    // SAFETY: the handlers only take and release the lock, on the thread that forks.
    REGISTER.call_once(|| _ = unsafe { libc::pthread_atfork(Some(before), Some(after), Some(after)) });
    COMPILING.read().unwrap_or_else(PoisonError::into_inner)
}

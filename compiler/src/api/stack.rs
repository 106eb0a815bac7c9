//! Gives MLIR and LLVM, which recurse as deep as a program nests, a stack that is not the caller's.

use std::cell::Cell;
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

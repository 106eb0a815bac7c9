//! Keeps a module together with its context, for any thread to use.
#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::sync::{Mutex, PoisonError};

use melior::ir::Module;

use super::stack::on_large_stack;
use crate::diagnostic::Result;
use crate::ir::{self, Context, Op};

/// A module that is read, and never changed, each time that code is generated from it.
pub struct Parsed(Mutex<Option<Owned>>);

/// The module is dropped before its context.
struct Owned {
    module: Module<'static>,
    _context: Context,
}

// SAFETY: a context without threading has no ties to a thread, and no handle on it outlives `with`.
unsafe impl Send for Owned {}

impl Parsed {
    pub fn new(read: impl FnOnce(&Context) -> Result<Module<'_>>) -> Result<Self> {
        let context = ir::context();
        let module = ManuallyDrop::new(read(&context)?).to_raw();
        // SAFETY: the module's first owner is forgotten, and the new one lives beside the context.
        Ok(Self(Mutex::new(Some(Owned { module: unsafe { Module::from_raw(module) }, _context: context }))))
    }

    /// Lends the module to `work`, on a large stack, and to one thread at a time.
    pub fn with<T: Send>(&self, work: impl FnOnce(Op<'_>) -> Result<T> + Send) -> Result<T> {
        on_large_stack(|| {
            let owned = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            work(Op::module(&owned.as_ref().expect("only dropping takes the module").module))
        })
    }
}

impl Drop for Parsed {
    fn drop(&mut self) {
        let owned = self.0.get_mut().unwrap_or_else(PoisonError::into_inner).take();
        // If there is no thread to be had, dropping the closure drops the module here.
        let _ = on_large_stack(move || {
            drop(owned);
            Ok(())
        });
    }
}

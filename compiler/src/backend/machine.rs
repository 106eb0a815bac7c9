//! LLVM's code generators. Making one takes as long as compiling a small function, so they are reused.
#![allow(unsafe_code)]

use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use inkwell::OptimizationLevel;
use inkwell::llvm_sys::support::LLVMParseCommandLineOptions;
use inkwell::targets::{self, CodeModel, InitializationConfig, RelocMode, TargetMachine, TargetTriple};

use super::{Target, system};
use crate::diagnostic::Result;

/// Enough for both levels of optimisation, for all the threads of one compilation.
const MOST_IDLE: usize = 8;

struct Idle {
    purpose: (Target, OptimizationLevel),
    machine: TargetMachine,
}

// SAFETY: a machine has no ties to a thread, and only the one that took it from the list uses it.
unsafe impl Send for Idle {}

/// Lends `work` a code generator that no other thread is using.
pub fn lend<T>(
    target: &Target,
    level: OptimizationLevel,
    work: impl FnOnce(&TargetMachine) -> Result<T>,
) -> Result<T> {
    let purpose = (target.clone(), level);
    let found = idle().extract_if(.., |idle| idle.purpose == purpose).next();
    let machine = found.map_or_else(|| new(target, level), |idle| Ok(idle.machine))?;
    let outcome = work(&machine);
    let mut idle = idle();
    idle.insert(0, Idle { purpose, machine });
    idle.truncate(MOST_IDLE);
    outcome
}

pub fn new(target: &Target, level: OptimizationLevel) -> Result<TargetMachine> {
    // Registering is not thread-safe, so both are registered before either is looked up.
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| {
        targets::Target::initialize_x86(&InitializationConfig::default());
        targets::Target::initialize_aarch64(&InitializationConfig::default());
        // Only this switch keeps a code generator from reducing loops' strength: see `Effort`.
        let words = [c"mgcc".as_ptr(), c"-disable-lsr".as_ptr()];
        // SAFETY: these are two C strings, and no other thread of ours is in LLVM yet.
        unsafe { LLVMParseCommandLineOptions(2, words.as_ptr(), c"".as_ptr()) };
    });
    let (triple, Target { cpu, features, .. }) = (TargetTriple::create(&target.triple()), target);
    let known = targets::Target::from_triple(&triple).map_err(system)?;
    let machine =
        known.create_target_machine(&triple, cpu, features, level, RelocMode::PIC, CodeModel::Small);
    Ok(machine.ok_or_else(|| system(format!("LLVM cannot generate code for `{cpu}`")))?)
}

fn idle() -> MutexGuard<'static, Vec<Idle>> {
    static IDLE: Mutex<Vec<Idle>> = Mutex::new(Vec::new());
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

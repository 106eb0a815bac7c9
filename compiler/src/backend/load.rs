//! Loads an object into this process, with LLVM's ORC.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::{CStr, CString, c_void};
use std::io::Write;
use std::sync::Arc;
use std::{env, fs, mem, process, ptr};

use inkwell::OptimizationLevel;
use inkwell::llvm_sys::core::LLVMCreateMemoryBufferWithMemoryRangeCopy;
use inkwell::llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use inkwell::llvm_sys::orc2::lljit::*;
use inkwell::llvm_sys::orc2::*;
use itertools::Itertools;
use object::read::elf::ElfFile64;
use object::{Object, ObjectSymbol, SymbolKind};
use rustc_hash::FxHashSet;

use super::{Externals, Resolver, Target, machine, system};
use crate::diagnostic::Result;

/// Machine code in this process's memory, which dropping it frees.
///
/// Each module has a JIT of its own, so that none binds to another's symbols and outlives them.
pub(crate) struct Code {
    jit: LLVMOrcLLJITRef,
    /// Keeps the libraries that the code calls loaded.
    _resolver: Arc<Resolver>,
}

// SAFETY: ORC locks its own state.
unsafe impl Send for Code {}
// SAFETY: as above.
unsafe impl Sync for Code {}

impl Code {
    /// Loads objects that are one module, and gives the addresses of the `wanted` symbols too.
    pub fn load(
        objects: &[Vec<u8>],
        wanted: &[String],
        externals: &Externals,
        resolver: &Arc<Resolver>,
    ) -> Result<(Self, Vec<usize>)> {
        let files = objects.iter().map(|bytes| ElfFile64::<object::Endianness>::parse(&bytes[..]));
        let files = files.collect::<Result<Vec<_>, _>>().map_err(system)?;
        let symbols = || files.iter().flat_map(|file| file.symbols()).filter(|symbol| symbol.is_global());
        let names = |is_undefined| {
            symbols()
                .filter(move |symbol| symbol.is_undefined() == is_undefined)
                .filter_map(|symbol| symbol.name().ok())
        };
        // ORC makes the table of addresses itself.
        let defined: FxHashSet<_> = names(false).chain(["", "_GLOBAL_OFFSET_TABLE_"]).collect();
        let code = Self::new(resolver)?;
        code.define(
            &resolver.resolve(names(true).filter(|name| !defined.contains(name)).unique(), externals)?,
        )?;
        for bytes in objects {
            // SAFETY: the JIT is alive, and takes the buffer, which is a copy.
            check(unsafe {
                let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(
                    bytes.as_ptr().cast(),
                    bytes.len(),
                    c"".as_ptr(),
                );
                LLVMOrcLLJITAddObjectFile(code.jit, LLVMOrcLLJITGetMainJITDylib(code.jit), buffer)
            })?;
        }
        let addresses = wanted.iter().map(|name| code.address(name)).collect::<Result<Vec<_>>>()?;
        if env::var_os("MGCC_PERF_MAP").is_some() {
            files.iter().for_each(|file| _ = write_perf_map(file, &code));
        }
        Ok((code, addresses))
    }

    fn new(resolver: &Arc<Resolver>) -> Result<Self> {
        extern "C" fn keep(_: *mut c_void, error: LLVMErrorRef) {
            CAUSE.set(Some(message(error)));
        }
        // It compiles nothing, so it gets the CPU that is quickest to describe.
        let machine = mem::ManuallyDrop::new(machine::new(&Target::default(), OptimizationLevel::None)?);
        let mut jit = ptr::null_mut();
        // SAFETY: each call takes over what the one before it made, starting with the machine.
        unsafe {
            let builder = LLVMOrcCreateLLJITBuilder();
            let machine = LLVMOrcJITTargetMachineBuilderCreateFromTargetMachine(machine.as_mut_ptr());
            LLVMOrcLLJITBuilderSetJITTargetMachineBuilder(builder, machine);
            check(LLVMOrcCreateLLJIT(&mut jit, builder))?;
            // The default reporter prints on the host's standard error.
            LLVMOrcExecutionSessionSetErrorReporter(
                LLVMOrcLLJITGetExecutionSession(jit),
                keep,
                ptr::null_mut(),
            );
        }
        Ok(Self { jit, _resolver: Arc::clone(resolver) })
    }

    fn define(&self, symbols: &[(&str, usize)]) -> Result<()> {
        let mut pairs = Vec::new();
        for &(name, address) in symbols {
            let name = CString::new(name).map_err(system)?;
            let exported = LLVMJITSymbolGenericFlags::LLVMJITSymbolGenericFlagsExported as u8;
            let flags = LLVMJITSymbolFlags { GenericFlags: exported, TargetFlags: 0 };
            pairs.push(LLVMOrcCSymbolMapPair {
                // SAFETY: the JIT is alive, and copies the name.
                Name: unsafe { LLVMOrcLLJITMangleAndIntern(self.jit, name.as_ptr()) },
                Sym: LLVMJITEvaluatedSymbol { Address: address as u64, Flags: flags },
            });
        }
        // SAFETY: the unit takes over the names, and the library the unit.
        check(unsafe {
            let unit = LLVMOrcAbsoluteSymbols(pairs.as_mut_ptr(), pairs.len());
            LLVMOrcJITDylibDefine(LLVMOrcLLJITGetMainJITDylib(self.jit), unit)
        })
    }

    fn address(&self, name: &str) -> Result<usize> {
        let (name, mut address) = (CString::new(name).map_err(system)?, 0);
        // SAFETY: the JIT is alive.
        check(unsafe { LLVMOrcLLJITLookup(self.jit, &mut address, name.as_ptr()) })?;
        Ok(address as usize)
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        // SAFETY: whoever holds an address in the code holds the code too.
        let _ = check(unsafe { LLVMOrcDisposeLLJIT(self.jit) });
    }
}

thread_local! {
    /// Why linking failed. ORC links on the thread that looks a symbol up, and tells it only that it did.
    static CAUSE: Cell<Option<String>> = const { Cell::new(None) };
}

fn check(error: LLVMErrorRef) -> Result<()> {
    if error.is_null() {
        return Ok(());
    }
    let why = CAUSE.take().unwrap_or(message(error));
    Err(system(format!("cannot load the code: {why}")).into())
}

fn message(error: LLVMErrorRef) -> String {
    // SAFETY: the error is ours, asking for its message consumes it, and the message is ours to free.
    unsafe {
        let text = LLVMGetErrorMessage(error);
        let message = CStr::from_ptr(text).to_string_lossy().into_owned();
        LLVMDisposeErrorMessage(text);
        message
    }
}

/// Names the object's functions in the file where `perf` looks for them. They share one section, so the
/// address of one gives all.
fn write_perf_map<'d>(object: &impl Object<'d>, code: &Code) -> Option<()> {
    let known = object.symbols().find(|symbol| symbol.is_global() && symbol.kind() == SymbolKind::Text)?;
    let start = code.address(known.name().ok()?).ok()? as u64 - known.address();
    let path = format!("/tmp/perf-{}.map", process::id());
    let mut map = fs::OpenOptions::new().create(true).append(true).open(path).ok()?;
    for function in object.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text && symbol.size() > 0) {
        let name = function.name().ok()?.escape_debug();
        let line = format!("{:x} {:x} {name}\n", start + function.address(), function.size());
        map.write_all(line.as_bytes()).ok()?;
    }
    Some(())
}

//! Translates the `llvm` dialect to LLVM IR, optimises it, and emits it.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_void};
use std::panic::resume_unwind;
use std::thread;

use inkwell::OptimizationLevel;
use inkwell::context::Context;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMDiagnosticInfoRef;
use inkwell::llvm_sys::{LLVMDiagnosticSeverity, LLVMTypeKind};
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::{Linkage, Module};
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::FileType;
use inkwell::values::{AsValueRef, InstructionValue};
use mgcc_runtime::threads::Core;
use rustc_hash::FxHashSet;

use super::split::{self, Shares};
use super::target::Architecture;
use super::{Target, machine, system};
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::ir::{self, Op, mark};

/// How generated code is written down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Llvm,
    Assembly,
    Object,
}

/// Enough for LLVM's recursion over a kernel, whose size is bounded.
const STACK_BYTES: usize = 16 << 20;

/// All that explicit vector code needs.
const CHEAP_PASSES: &str =
    "elim-avail-extern,globaldce,function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)";

const REDUCE_STRENGTH: &str = "function(loop(canon-freeze,loop-reduce))";

/// Generates position-independent code in which only the `exported` and the weak symbols are visible.
pub fn generate(module: Op, target: &Target, exported: &[String], form: Form) -> Result<Vec<u8>> {
    let (context, effort) = (Context::create(), Effort::new(module, target));
    effort.finish(&effort.prepare(module, &context, exported)?, form)
}

/// As [`generate`], but on several threads, which give an object each. The first has the `exported` symbols.
pub fn generate_objects(module: Op, target: &Target, exported: &[String]) -> Result<Vec<Vec<u8>>> {
    let (context, effort) = (Context::create(), Effort::new(module, target));
    // The whole optimiser would inline across the cut.
    let kernels = if module.has(mark::OPTIMIZE) { Vec::new() } else { split::expose_kernels(module) };
    let code = effort.prepare(module, &context, &[exported, &kernels].concat())?;
    let shares = Shares::of(&code, &kernels);
    if shares.count() == 1 {
        return Ok(vec![effort.finish(&code, Form::Object)?]);
    }
    let bitcode = code.write_bitcode_to_memory().as_slice().to_vec();
    let finish = |code: &Module, share| {
        shares.keep(code, share);
        effort.finish(code, Form::Object)
    };
    let core = &Core::default();
    core.claim();
    let read_and_finish = |share| {
        let (context, buffer) = (Context::create(), MemoryBuffer::create_from_memory_range(&bitcode, ""));
        finish(&Module::parse_bitcode_from_buffer(&buffer, &context).map_err(system)?, share)
    };
    thread::scope(|scope| {
        let start = |share| {
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                core.avoid();
                read_and_finish(share)
            })
        };
        let helpers: Vec<_> = (1..shares.count()).map(|share| (share, start(share))).collect();
        let others = helpers.into_iter().map(|(share, helper)| match helper {
            Ok(helper) => helper.join().unwrap_or_else(|panic| resume_unwind(panic)),
            Err(_) => read_and_finish(share),
        });
        [finish(&code, 0)].into_iter().chain(others).collect()
    })
}

/// How hard LLVM works on a module, and for which CPU.
struct Effort {
    target: Target,
    level: OptimizationLevel,
    passes: String,
}

impl Effort {
    fn new(module: Op, target: &Target) -> Self {
        let (target, level, passes) = match module.has(mark::OPTIMIZE) {
            true => (target.clone(), OptimizationLevel::Aggressive, "default<O3>"),
            false => (target.untuned(), OptimizationLevel::Less, CHEAP_PASSES),
        };
        // x86 indexes a vector's address for free, and reducing it would be a third of a kernel's compile time.
        let is_free = passes == CHEAP_PASSES && target.architecture() == Architecture::X86_64;
        Self {
            target,
            level,
            passes: if is_free { passes.into() } else { format!("{passes},{REDUCE_STRENGTH}") },
        }
    }

    fn prepare<'l>(&self, module: Op, context: &'l Context, exported: &[String]) -> Result<Module<'l>> {
        let layout =
            machine::lend(&self.target, self.level, |it| Ok(it.get_target_data().get_data_layout()))?;
        module.set_attribute("llvm.target_triple", &*self.target.triple());
        module.set_attribute("llvm.data_layout", &*layout.as_str().to_string_lossy());
        let code = translate(module, context)?;
        hide_all_but(&code, exported);
        add_bfloat_helpers(&code)?;
        Ok(code)
    }

    fn finish(&self, code: &Module, form: Form) -> Result<Vec<u8>> {
        let errors = RefCell::new(Vec::new());
        let listen = |handler, place: *const RefCell<Vec<Diagnostic>>| {
            // SAFETY: `errors` is of the type that `collect_error` expects, and is taken away below.
            unsafe { LLVMContextSetDiagnosticHandler(code.get_context().raw(), handler, place as _) }
        };
        listen(Some(collect_error), &errors);
        let bytes = machine::lend(&self.target, self.level, |machine| {
            code.run_passes(&self.passes, machine, optimizer_options()).map_err(system)?;
            let emit =
                |file| machine.write_to_memory_buffer(code, file).map(|bytes| bytes.as_slice().to_vec());
            Ok(match form {
                Form::Llvm => code.to_string().into_bytes(),
                Form::Assembly => emit(FileType::Assembly).map_err(system)?,
                Form::Object => emit(FileType::Object).map_err(system)?,
            })
        });
        listen(None, std::ptr::null());
        match errors.take() {
            none if none.is_empty() => bytes,
            errors => Err(crate::diagnostic::Error(errors)),
        }
    }
}

/// The LLVM IR of a module, as `mlir-translate` gives it.
pub fn translate_to_text(module: Op) -> Result<String> {
    Ok(translate(module, &Context::create())?.to_string())
}

/// The version of the LLVM that is linked in.
pub fn llvm_version() -> String {
    let (major, minor, patch) = inkwell::support::get_llvm_version();
    format!("{major}.{minor}.{patch}")
}

/// Makes the faults that LLVM cannot return from end the process with status 1, and not with a signal.
pub(crate) fn exit_on_fatal_errors() {
    extern "C" fn exit(reason: *const c_char) {
        // SAFETY: LLVM passes a C string.
        eprintln!("error: LLVM cannot compile this: {}", unsafe { CStr::from_ptr(reason) }.to_string_lossy());
        std::process::exit(1);
    }
    // SAFETY: the handler does not return.
    unsafe { inkwell::support::error_handling::install_fatal_error_handler(exit) };
}

fn translate<'l>(module: Op, context: &'l Context) -> Result<Module<'l>> {
    let code = ir::collect_diagnostics(module.context(), Kind::Lowering, || {
        // SAFETY: both handles are alive, and the module that comes back is ours alone.
        unsafe {
            let code = mlir_sys::mlirTranslateModuleToLLVMIR(module.raw(), context.raw().cast());
            (!code.is_null()).then(|| Module::new(code.cast()))
        }
    })?;
    let invalid =
        |why: String| Diagnostic::new(Kind::Lowering, "the LLVM IR is invalid").note(why.trim_end());
    code.verify().map_err(|why| invalid(why.to_string()))?;
    Ok(code)
}

fn hide_all_but(code: &Module, exported: &[String]) {
    let exported: FxHashSet<_> = exported.iter().map(String::as_bytes).collect();
    for global in code.get_functions().map(|function| function.as_global_value()).chain(code.get_globals()) {
        let visible = !global.is_declaration() && global.get_linkage() == Linkage::External;
        if visible && !exported.contains(global.get_name().to_bytes()) {
            global.set_linkage(Linkage::Internal);
        }
    }
}

fn add_bfloat_helpers(code: &Module) -> Result<()> {
    let blocks = code.get_functions().flat_map(|function| function.get_basic_blocks());
    if blocks.flat_map(|block| block.get_instructions()).any(gives_bfloat) {
        let text = MemoryBuffer::create_from_memory_range_copy(include_bytes!("bfloat.ll"), "bfloat.ll");
        let helpers = code.get_context().create_module_from_ir(text).map_err(system)?;
        helpers.set_data_layout(&code.get_data_layout());
        code.link_in_module(helpers).map_err(system)?;
    }
    Ok(())
}

fn gives_bfloat(instruction: InstructionValue) -> bool {
    // SAFETY: the instruction is alive, and only a vector is asked for its element type.
    unsafe {
        let ty = LLVMTypeOf(instruction.as_value_ref());
        let is_vector = LLVMGetTypeKind(ty) == LLVMTypeKind::LLVMVectorTypeKind;
        LLVMGetTypeKind(if is_vector { LLVMGetElementType(ty) } else { ty })
            == LLVMTypeKind::LLVMBFloatTypeKind
    }
}

/// What `clang -O3` turns on.
fn optimizer_options() -> PassBuilderOptions {
    let options = PassBuilderOptions::create();
    options.set_loop_vectorization(true);
    options.set_loop_slp_vectorization(true);
    options.set_loop_interleaving(true);
    options.set_loop_unrolling(true);
    options
}

/// Keeps an error, such as one in inline assembly, that LLVM's own handler would end the process for.
extern "C" fn collect_error(reported: LLVMDiagnosticInfoRef, errors: *mut c_void) {
    // SAFETY: LLVM passes a live diagnostic and the pointer that `generate` gave it; the text is ours to free.
    unsafe {
        if LLVMGetDiagInfoSeverity(reported) == LLVMDiagnosticSeverity::LLVMDSError {
            let text = LLVMGetDiagInfoDescription(reported);
            let error = Diagnostic::new(Kind::Lowering, CStr::from_ptr(text).to_string_lossy().trim_end());
            (*errors.cast::<RefCell<Vec<Diagnostic>>>()).borrow_mut().push(error);
            LLVMDisposeMessage(text);
        }
    }
}

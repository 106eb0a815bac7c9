//! `mgcc --jit`: runs a function as a compiled executable would.
#![allow(unsafe_code)]

use super::flags::Flags;
use crate::{Imports, Program, Result};

pub fn run(program: &Program, flags: &Flags) -> Result<u8> {
    program.check_callable(flags.invocation.entry())?;
    let imports = flags.shared_libs.iter().fold(Imports::default(), Imports::library);
    // SAFETY: the process is there only to run the user's program, which is trusted as an executable's is.
    let module = unsafe { program.load_trusted(&imports) }?;
    let functions: Vec<_> = module.functions().collect();
    let file = flags.file.as_deref().map(|file| file.to_string_lossy()).unwrap_or_default();
    flags.invocation.run(&["mgcc", "--jit", &file], program.signatures(), |index, arguments, receive| {
        functions[index].call_with(arguments, &[], receive)
    })
}

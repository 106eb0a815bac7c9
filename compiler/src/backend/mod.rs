//! From the `llvm` dialect to one object, which is then loaded into this process or linked.

mod archive;
mod cpus;
mod link;
mod llvm;
mod load;
mod machine;
mod split;
mod symbols;
mod target;

pub use link::{Kind, link};
pub(crate) use llvm::exit_on_fatal_errors;
pub use llvm::{Form, generate, generate_objects, llvm_version, translate_to_text};
pub(crate) use load::Code;
pub(crate) use symbols::{Externals, Resolver, is_system_symbol};
pub use target::Target;

use crate::diagnostic::{self, Diagnostic};

/// A fault of a file, a target, LLVM or the linker.
pub(crate) fn system(message: impl ToString) -> Diagnostic {
    Diagnostic::new(diagnostic::Kind::System, message.to_string())
}

//! The library's face: compile text, look a function up, call it, or write it to a file.

mod arguments;
mod error;
mod export;
mod function;
mod lowering;
mod module;
mod parsed;
mod program;
mod results;
pub(crate) mod stack;

pub use arguments::{Arguments, Input, Output, Outputs};
pub use error::{CompileError, Error, Result};
pub use function::Function;
pub use module::{Imports, Module};
pub use program::{Options, Program};
pub use results::{Results, Returned, Tensor};

use crate::source::Source;

/// Checks a program, in MLIR or the `.mg` language, and readies it to run in this process.
///
/// ```
/// let module = mgcc::compile("def double(x: tensor[?]) = x * 2")?;
/// let doubled: mgcc::Tensor<f64> = module.function("double")?.call((&[1.0, 2.5],))?;
/// assert_eq!(doubled.as_slice(), [2.0, 5.0]);
/// # Ok::<(), mgcc::Error>(())
/// ```
///
/// This is [`Program::new`] with the default options, and then [`Program::load`].
pub fn compile(text: impl AsRef<[u8]>) -> Result<Module> {
    Program::new(Source::new("<text>", text)?, &Options::default())?.load()
}

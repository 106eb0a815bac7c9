//! Everything in the runtime that generated code may call, by name.

use crate::{abi, print, runner_utils};

/// A C symbol's name and address.
pub(crate) type Symbol = (&'static str, *const ());

/// The address of one of the runtime's C functions, for the JIT.
pub fn symbol(name: &str) -> Option<usize> {
    let tables = [abi::SYMBOLS, print::SYMBOLS].into_iter().chain(runner_utils::SYMBOLS.iter().copied());
    tables.flatten().find(|symbol| symbol.0 == name).map(|symbol| symbol.1.expose_provenance())
}

/// Defines a C function with a computed name, and gives its [`Symbol`].
macro_rules! export {
    ($name:expr, fn($($argument:ident: $type:ty),*) $(-> $result:ty)? $body:block) => {{
        #[unsafe(export_name = $name)]
        unsafe extern "C" fn function($($argument: $type),*) $(-> $result)? $body
        ($name, function as *const ())
    }};
}
pub(crate) use export;

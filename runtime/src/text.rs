//! Values as text: nested lists and IREE's form on the way in, and nested lists on the way out.

mod display;
mod number;
mod parse;

pub(crate) use number::Digits;
pub use parse::parse;

//! What a program shows to its callers: the signatures of its functions, and whether it has to be trusted.

mod calls;
mod marks;
mod signatures;
mod trust;
mod writes;

pub use calls::{reachable, references, referent};
pub use marks::forget_marks;
pub use signatures::{public_functions, signatures, uncallable};
pub use trust::{first_trusted, has_state};
pub use writes::Writes;

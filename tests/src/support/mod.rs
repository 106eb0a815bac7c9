//! What tests of every area share: a scratch folder that runs commands, and the machines to run on.
#![allow(dead_code, unused_imports)]

mod machine;
mod outcome;
mod scratch;

use std::path::Path;

pub use machine::{Architecture, Machine};
pub use outcome::Outcome;
pub use scratch::{Scratch, command_path};

/// The root of the checkout.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

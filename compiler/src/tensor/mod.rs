//! Passes on tensors: from `mg` ops to `linalg`, and from there to fewer and larger ops.

pub mod fuse;
pub mod inline;
pub mod mg_to_linalg;
mod origins;
pub mod simplify;

//! From tensors to buffers.

pub mod one_shot;
mod parked;
pub mod plan;

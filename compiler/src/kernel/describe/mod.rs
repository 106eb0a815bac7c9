//! What a kernel computes, and in which order its loops nest. Nothing here emits a loop.

mod array;
mod combiner;
mod cost;
mod narrow;
mod nest;
mod schedule;
mod stage;
mod unroll;

pub use array::{Array, count};
pub use combiner::Combiner;
pub use cost::{SIMPLE, op_cost};
pub use narrow::NARROW_TERMS;
pub use nest::{Nest, is_lane};
pub use schedule::Kind;
pub use stage::{Cursor, Loop, MAX_STEP, Role, Stage, Window};
pub use unroll::{unrolled, unrolled_with_map};

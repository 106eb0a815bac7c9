//! The parts that every kind of kernel is built from.

mod body;
mod extremes;
mod grid;
mod lanes;
mod launch;
mod locals;
mod pace;
mod parts;
mod steps;
mod tiles;
mod transpose;

pub use body::Row;
pub use extremes::apply;
pub use grid::{Grid, round_up};
pub use lanes::Lanes;
pub use launch::{Emitter, capture};
pub use locals::{Locals, MAX_BAND};
pub use pace::Pace;
pub use parts::{PART_ELEMENTS, Part, Total};
pub use tiles::TILE_ROWS;
pub use transpose::Tile;

//! The kernel for a matrix product, and the elementwise stage after it.
//!
//! [`order`] fixes the order of the sums, from sizes and strides alone. Every other choice is free to
//! depend on the CPU and the threads, and changes no bit: [`direct`] takes the smallest products, and
//! [`blocks`] the rest, cut as [`plan`] decides and computed by the shared [`routines`].

mod blocks;
mod direct;
mod order;
mod plan;
mod product;
mod routines;

use self::product::Product;
use super::describe::Stage;
use super::emit::Emitter;
use crate::ir::Builder;

pub fn emit<'c>(emitter: &Emitter<'_, 'c>, b: &Builder<'c>, stages: &[Stage<'c>]) {
    let product = Product::new(b, stages);
    b.either(
        direct::suits(b, &product, emitter.isa),
        |b| direct::emit(emitter, b, &product),
        |b| blocks::emit(emitter, b, &product),
    );
}

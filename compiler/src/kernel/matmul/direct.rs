//! The smallest products, a vector of results at a time, with no memory but the stack.

use super::order::{CHAIN, multiply_add, nothing};
use super::product::Product;
use crate::ir::{Builder, Compare, Mapping, TypeExt, Value};
use crate::job::Isa;
use crate::kernel::describe::Window;
use crate::kernel::emit::{Emitter, Grid, Lanes, Pace, Row, Tile};

/// Up to this `n` and `k`, a row is over before a register tile would be set up, however many rows there are.
const SHORT: i64 = 8;
/// This many multiply-adds of vectors take about as long as planning blocks does.
const FEW_STEPS: i64 = 256;
/// The rows in a unit of work.
const UNIT_ROWS: i64 = 256;

/// Whether a product is small enough, and its sums are single chains.
pub fn suits<'c>(b: &Builder<'c>, product: &Product<'c>, isa: Isa) -> Value<'c> {
    let [m, n, k] = product.sizes();
    let at_most = |size, limit: i64| b.compare(Compare::Le, size, limit);
    let vectors = b.ceil_div(n, product.lanes(isa));
    // Each factor is bounded alone too, so that none of them overflows, or hides behind a 0.
    let steps = b.mul(b.mul(b.max(m, 1), vectors), b.max(k, 1));
    let is_brief = b.all([steps, m, vectors].map(|count| at_most(count, FEW_STEPS)));
    b.all([
        b.or(b.and(at_most(n, SHORT), at_most(k, SHORT)), is_brief),
        at_most(k, CHAIN),
        b.not(product.uses_dots(b)),
        b.not(product.finish.is_strided(b)),
    ])
}

pub fn emit<'c>(emitter: &Emitter<'_, 'c>, b: &Builder<'c>, product: &Product<'c>) {
    let (isa, position) = (emitter.isa, product.rows());
    let grid = Grid::new(b, &product.finish, &Vec::from_iter(0..=position), &[b.i64(UNIT_ROWS)]);
    let units = grid.count(b);
    emitter.parallel(b, (units, emitter.workers(b, units, product.nanoseconds(b, isa))), |b, unit, _| {
        let band = product.window(b, &grid.tile(b, unit));
        let right = contiguous_right(emitter, b, &band);
        b.each((0, band.sizes()[0], 1), |b, start| {
            row(b, &band.window(b, &[Window { position, start, size: b.i64(1) }]), right, isa);
        });
    });
}

/// The right factor, or a copy of it if its rows are not contiguous.
fn contiguous_right<'c>(emitter: &Emitter<'_, 'c>, b: &Builder<'c>, product: &Product<'c>) -> Tile<'c> {
    let ([_, n, k], [_, right]) = (product.sizes(), product.factors());
    let copy = |b: &Builder<'c>| {
        let pointer = b.stack(product.element, FEW_STEPS * product.lanes(emitter.isa), 64);
        let copy = Tile { pointer, strides: [n, b.i64(1)] };
        emitter.copy_tile(b, product.element.bytes(), (right, copy), [k, n], b.bool(false));
        vec![pointer, n]
    };
    let is_strided = b.compare(Compare::Ne, right.strides[1], 1);
    let chosen = b.branch(is_strided, copy, |_| vec![right.pointer, right.strides[0]]);
    Tile { pointer: chosen[0], strides: [chosen[1], b.i64(1)] }
}

fn row<'c>(b: &Builder<'c>, product: &Product<'c>, right: Tile<'c>, isa: Isa) {
    let ([_, n, k], [left, _], element) = (product.sizes(), product.factors(), product.element);
    let (result, finish) = (product.result().0, Row::new(b, &product.finish, isa));
    let enough = n.as_integer().map_or(i64::MAX, |n| (n as u64).next_power_of_two() as i64);
    // Only AVX-512's masks are cheap enough to use on every vector.
    let pace =
        Pace { isa, lanes: product.finish.lanes(isa).min(enough), unroll: (isa != Isa::Avx512).into() };
    pace.sweep(b, n, &[], |b, lanes: Lanes<'c>, column, _| {
        let add_term = |b: &Builder<'c>, term, sum| {
            let x = b.splat(b.load(element, left.at(b, element, b.i64(0), term)), lanes.count);
            multiply_add(b, x, lanes.load(b, element, right.at(b, element, term, column)), sum)
        };
        let none = nothing(b, element.vector_of(lanes.count));
        let sum = match k.as_integer() {
            Some(k @ ..=SHORT) => (0..k).fold(none, |sum, term| add_term(b, b.i64(term), sum)),
            _ => b.fold((0, k, 1), &[none], |b, term, sum| vec![add_term(b, term, sum[0])])[0],
        };
        let held = |b: &Builder<'c>| lanes.load(b, result.element, result.ahead(b, column));
        let start = result.start(b, held, |start| b.splat(start, lanes.count));
        let sum = b.add(start, b.index_cast(sum, start.ty()));
        finish.step_with(b, lanes, column, Mapping::from_iter([(product.finish.cursors[0].value, sum)]))
    });
}

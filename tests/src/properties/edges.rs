//! The sizes at which a kernel changes its path: every short length, and results that outgrow the cache.

use fastrand::Rng;
use itertools::iproduct;
use ndarray::{Array2, ArrayView2, ShapeBuilder, Zip, s};

use super::input::Values;
use super::ops::check_all;
use super::program::Program;
use crate::oracle::{Dtype, Op};

/// Arguments end at an unmapped page, so a vector that reads past its last element faults.
#[test]
fn every_length_up_to_130() {
    let rng = &mut Rng::with_seed(5);
    for dtype in [Dtype::F64, Dtype::F32, Dtype::Unsigned(8)] {
        check_all(iproduct!([false, true], 0..=130).map(|(is_tall, length)| {
            let shape = if is_tall { [length, 3] } else { [3, length] };
            let mut program = Program::default();
            let [x, y] = [(); 2].map(|()| program.dynamic_argument(Values::Whole.tensor(rng, dtype, &shape)));
            let transposed = program.apply(Op::Transpose, &[y]);
            program.output(Op::Map("add", dtype), &[x, y]);
            program.output(Op::Map("neg", dtype), &[transposed]);
            program.output(Op::Reduce("sum", Some(0)), &[x]);
            program.output(Op::Reduce("max", Some(1)), &[y]);
            program.output(Op::Matmul, &[x, transposed]);
            program
        }));
    }
}

/// Such results are written past the cache, by stores that need an alignment which these rows lack.
#[test]
fn results_larger_than_the_cache() {
    const SHAPE: (usize, usize) = (2051, 4099);
    let module = mgcc::compile(
        "def add(a: tensor[?x?], b: tensor[?x?]) = a + b
         def flip(a: tensor[?x?]) = transpose(a)
         def lower(a: tensor[?x?]) = a - row_max(a)",
    );
    let function = |name| module.as_ref().unwrap().function(name).unwrap();
    let value = |(row, column): (usize, usize)| (row * SHAPE.1 + column) as f64;
    let a = Array2::from_shape_fn(SHAPE, value);

    let flipped: mgcc::Tensor<f64> = function("flip").call((&a,)).unwrap();
    assert!(flipped.view() == a.t().into_dyn());
    let lowered: mgcc::Tensor<f64> = function("lower").call((&a,)).unwrap();
    let row: Vec<_> = (0..SHAPE.1).map(|column| (column + 1) as f64 - SHAPE.1 as f64).collect();
    assert!(lowered.as_slice().chunks(SHAPE.1).eq(vec![&row[..]; SHAPE.0]));
    let sum: mgcc::Tensor<f64> = function("add").call((&a, &a)).unwrap();
    assert!(sum.as_slice().iter().copied().eq((0..a.len()).map(|index| 2.0 * index as f64)));

    let mut padded = Array2::from_elem((SHAPE.0, SHAPE.1 + 2), -1.0);
    function("add").call_into((&a, &a), (padded.slice_mut(s![.., 1..=SHAPE.1]),)).unwrap();
    assert!(Zip::from(padded.slice(s![.., 1..=SHAPE.1])).and(&a).all(|&sum, &a| sum == 2.0 * a));
    assert!(padded.slice(s![.., ..;SHAPE.1 + 1]).iter().all(|&edge| edge == -1.0));
}

/// Pages of zeros that are only read take no memory.
#[test]
fn more_than_two_billion_elements() {
    const COUNT: usize = (1 << 31) + 6;
    let module = mgcc::compile(
        "def total(x: tensor[?, ui8]) = (sum(x), x[2147483650:] + 1)
         def rows(x: tensor[?x?, ui8]) = max(x, 1)",
    );
    let function = |name| module.as_ref().unwrap().function(name).unwrap();
    let mut x = vec![0_u8; COUNT];
    (x[5], x[COUNT - 1]) = (1, 2);
    let (total, end): (mgcc::Tensor<u8>, mgcc::Tensor<u8>) = function("total").call((&x,)).unwrap();
    assert_eq!((total.as_slice(), end.as_slice()), (&[3][..], &[1, 1, 1, 3][..]));
    let far_apart = ArrayView2::from_shape((2, 6).strides((1 << 31, 1)), &x).unwrap();
    assert_eq!(function("rows").call::<mgcc::Tensor<u8>>((far_apart,)).unwrap().as_slice(), [1, 2]);
}

#[test]
fn sizes_whose_product_overflows_are_refused() {
    let product =
        mgcc::compile("def f(a: tensor[?x?], b: tensor[?x?]) = a @ b").unwrap().function("f").unwrap();
    // The count of elements wraps to 0, and then the count of bytes does.
    for size in [1 << 32, 1 << 31] {
        let empty = Array2::<f64>::zeros((size, 0));
        let error = product.call::<mgcc::Tensor<f64>>((&empty, empty.t())).unwrap_err().to_string();
        assert!(error.contains("memory") || error.contains("too large"), "{error}");
    }
}

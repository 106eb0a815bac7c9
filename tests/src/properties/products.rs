//! Matrix products at the sizes where the kernel changes its method or cuts its work.
//!
//! Terms are small whole numbers, so every order of summing is exact. `C = A B + D` is then checked in
//! quadratic time, as `C r = A (B r) + D r` for a random `r`.

use std::num::NonZeroUsize;

use fastrand::Rng;
use itertools::{Itertools, iproduct};
use mgcc::Function;
use mgcc::runtime::{Argument, Number, Value, threads};
use ndarray::Array2;

use super::memory::{Fence, Memory};
use crate::oracle::{Dtype, Tensor, View};

/// `[batch, m, k, n]`.
#[rustfmt::skip]
const SHAPES: &[[usize; 4]] = &[
    // Empty, and direct.
    [0, 20, 20, 20], [1, 0, 20, 20], [1, 20, 20, 0], [2, 3, 0, 5], [1, 70, 0, 70], [1, 2, 2, 2], [3, 7, 9, 11],
    [2, 600, 3, 3], [700, 4, 4, 4], [1, 1, 128, 9],
    // Tiles: whole, ragged, packed, in several chains, passes and blocks.
    [1, 64, 64, 64], [2, 17, 129, 49], [1, 300, 1, 200], [1, 9, 1030, 208], [1, 523, 515, 5], [1, 33, 40, 801],
    // Sweeps and dot products.
    [1, 1, 300, 1], [1, 1, 140, 1100], [2, 3, 600, 37], [1, 130, 1025, 1], [1, 4, 67, 100], [1, 100, 67, 3],
    // Several segments.
    [1, 1, 30001, 1], [2, 2, 9000, 3], [1, 10, 4097, 18],
];

#[derive(Clone, Copy, Debug)]
enum Layout {
    Rows,
    Columns,
    /// Backwards, and over every other column.
    Scattered,
}

/// A batch of matrices, with its elements in row-major order and as they lie in memory.
struct Operand {
    values: Vec<i64>,
    memory: Memory,
    view: View,
}

impl Operand {
    fn new(rng: &mut Rng, dtype: Dtype, [batch, rows, columns]: [usize; 3], layout: Layout) -> Self {
        let (view, count) = match layout {
            Layout::Rows => (View::row_major(&[batch, rows, columns]), 1),
            Layout::Columns => (View::row_major(&[batch, columns, rows]).permute(&[0, 2, 1]), 1),
            Layout::Scattered => {
                let backwards = |step: i64| [-1, i32::MIN.into(), -step];
                (View::row_major(&[batch, rows, 2 * columns]).slice(&[1, 1, 2].map(backwards)), 2)
            }
        };
        let stored = (0..count * batch * rows * columns).map(|_| rng.i64(-3..=3)).collect_vec();
        let elements = stored.iter().map(|&value| dtype.number(value as f64)).collect();
        let fence = if rng.u8(..4) == 0 { Fence::Before } else { Fence::After };
        let memory = Memory::new(&Tensor { dtype, shape: vec![stored.len()], elements }, fence, false);
        Self { values: view.places().into_iter().map(|place| stored[place]).collect(), memory, view }
    }
}

/// Each of `rows` rows of a batch of matrices, times its matrix's vector.
fn times(matrices: &[i64], [batch, rows, columns]: [usize; 3], vectors: &[i64]) -> Vec<i64> {
    let row = |(matrix, row): (usize, usize)| {
        let terms =
            matrices[(matrix * rows + row) * columns..][..columns].iter().zip(&vectors[matrix * columns..]);
        terms.fold(0_i64, |sum, (&x, &y)| sum.wrapping_add(x.wrapping_mul(y)))
    };
    iproduct!(0..batch, 0..rows).map(row).collect()
}

fn check(function: &Function, dtype: Dtype, [batch, m, k, n]: [usize; 4], layouts: [Layout; 3]) {
    let rng = &mut Rng::with_seed((m * k + n) as u64);
    let shapes = [[batch, m, k], [batch, k, n], [batch, m, n]];
    let operands = (0..function.signature().parameters.len())
        .map(|at| Operand::new(rng, dtype, shapes[at], layouts[at]));
    let operands = operands.collect_vec();
    let r = (0..batch * n).map(|_| rng.i64(..) | 1).collect_vec();
    let mut expected = times(&operands[0].values, shapes[0], &times(&operands[1].values, shapes[1], &r));
    if let Some(addend) = operands.get(2) {
        let added = times(&addend.values, shapes[2], &r);
        expected.iter_mut().zip(added).for_each(|(sum, added)| *sum = sum.wrapping_add(added));
    }

    let windows = operands.iter().map(|operand| operand.memory.window(&operand.view)).collect_vec();
    let arguments = windows.iter().map(|window| Argument::Array(window.view())).collect_vec();
    let wrapped = |sums: &[i64]| match dtype.is_float() {
        true => sums.to_vec(),
        false => sums.iter().map(|&sum| (sum as i128 & (dtype.range().1 - dtype.range().0)) as i64).collect(),
    };
    for cap in [NonZeroUsize::MIN, NonZeroUsize::MAX] {
        let mut results = Vec::new();
        threads::with_cap(cap, || function.call_with(&arguments, &[], |value| results.push(value))).unwrap();
        let [Value::Tensor(result)] = &results[..] else { panic!("the function gives one tensor") };
        assert_eq!(result.view().shape(), shapes[2]);
        let whole = |number| match number {
            Number::Integer(value) => value as i64,
            _ => Some(number.parts().0).filter(|value| value.fract() == 0.0).expect("a whole number") as i64,
        };
        let actual = times(&result.view().numbers().map(whole).collect_vec(), shapes[2], &r);
        assert!(wrapped(&actual) == wrapped(&expected), "{dtype} {batch}x{m}x{k}x{n} {layouts:?}, cap {cap}");
    }
}

/// A function of `a`, `b` and perhaps `c`, whose sizes are `?` unless they are given.
fn compile(dtype: Dtype, sizes: [Option<usize>; 4], body: &str) -> Function {
    let [batch, m, k, n] = sizes.map(|size| size.map_or("?".to_owned(), |size| size.to_string()));
    let parameters =
        [("a", &m, &k), ("b", &k, &n), ("c", &m, &n)].into_iter().filter(|each| body.contains(each.0));
    let mut parameters =
        parameters.map(|(name, rows, columns)| format!("{name}: tensor[{batch}x{rows}x{columns}, {dtype}]"));
    mgcc::compile(format!("def f({}) = {body}", parameters.join(", "))).unwrap().function("f").unwrap()
}

fn dtype(name: &str) -> Dtype {
    Dtype::ALL.into_iter().find(|dtype| dtype.to_string() == name).unwrap()
}

#[test]
fn every_layout() {
    use Layout::{Columns, Rows, Scattered};
    let function = compile(dtype("f64"), [None; 4], "a @ b");
    for (&shape, left, right) in iproduct!(SHAPES, [Rows, Columns, Scattered], [Rows, Columns, Scattered]) {
        check(&function, dtype("f64"), shape, [left, right, Rows]);
    }
}

#[test]
fn every_width_with_an_epilogue() {
    use Layout::{Columns, Rows};
    for dtype in ["f32", "i8", "i16", "i32", "i64"].map(dtype) {
        let function = compile(dtype, [None; 4], "a @ b + c");
        for (&shape, layout) in iproduct!(SHAPES, [Rows, Columns]) {
            check(&function, dtype, shape, [Rows, layout, layout]);
        }
    }
}

#[test]
fn static_sizes() {
    for &shape in SHAPES {
        let function = compile(dtype("f32"), shape.map(Some), "a @ b + c");
        check(&function, dtype("f32"), shape, [Layout::Rows; 3]);
    }
}

/// Summed in turn, 2^20 times 0.1 in `f32` is wrong by 1%.
#[test]
fn long_sums_do_not_drift() {
    const TERMS: usize = 1 << 20;
    let module = mgcc::compile("def f(a: tensor[?x?, f32], b: tensor[?x?, f32]) = a @ b").unwrap();
    let (tenth, exact) = (0.1_f32, f64::from(0.1_f32) * TERMS as f64);
    for (m, n) in [(1, 1), (1, 2), (5, 5)] {
        let (a, b) = (Array2::from_elem((m, TERMS), tenth), Array2::<f32>::ones((TERMS, n)));
        let sums: mgcc::Tensor<f32> = module.function("f").unwrap().call((&a, &b)).unwrap();
        for &sum in sums.as_slice() {
            assert!((f64::from(sum) / exact - 1.0).abs() < 1.5e-6, "{m}x{n}: {sum} is not {exact}");
        }
    }
}

//! The kernels of `programs/kernels.mg` in Rust: the baselines, and the results that the others must give.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use ndarray::{Array2, Axis, NdFloat, Zip};

pub struct Kernel<T: 'static> {
    pub name: &'static str,
    /// A letter for each argument: `m` is an n x n matrix, and `r` a row.
    pub arguments: &'static str,
    pub sizes: &'static [usize],
    /// The first is the reference. Each allocates its result, as mgcc's call does.
    pub baselines: &'static [(&'static str, Function<T>)],
}

pub type Function<T> = fn(&[Array2<T>]) -> Array2<T>;

pub const SIZES: &[usize] = &[2, 64, 256, 1024, 4096];

/// One `Zip`, serial and on rayon.
macro_rules! zips {
    (|$x:ident| $zip:expr, $element:expr) => {
        &[("ndarray", |$x| $zip.map_collect($element)), ("rayon", |$x| $zip.par_map_collect($element))]
    };
}

pub const DOUBLE: &[Kernel<f64>] = &[
    kernel("add", "mm", zips!(|x| Zip::from(&x[0]).and(&x[1]), |a, b| a + b)),
    kernel("chain", "mmm", zips!(|x| Zip::from(&x[0]).and(&x[1]).and(&x[2]), chain)),
    kernel("add_transpose", "mm", &[("ndarray", |x| (&x[0] + &x[1]).t().as_standard_layout().into_owned())]),
    kernel("sigmoid", "m", &[("ndarray", |x| x[0].mapv(|a| 1.0 / (1.0 + (-a).exp())))]),
    kernel("softmax", "m", &[("ndarray", softmax)]),
    Kernel { sizes: &[1024], ..kernel("exponential", "m", &[("ndarray", |x| x[0].exp())]) },
    Kernel { sizes: &[1024], ..kernel("row_sums", "m", &[("ndarray", |x| sum(&x[0], 1))]) },
    Kernel { sizes: &[1024], ..kernel("column_sums", "m", &[("ndarray", |x| sum(&x[0], 0))]) },
    Kernel {
        sizes: &[2, 64, 256, 1024],
        ..kernel(
            "matmul",
            "mm",
            &[("faer", |x| product(x, Par::Seq)), ("faer_rayon", |x| product(x, Par::rayon(0)))],
        )
    },
];

pub const SINGLE: &[Kernel<f32>] = &[
    kernel("saxpy", "mm", zips!(|x| Zip::from(&x[0]).and(&x[1]), |a, b| 2.5 * a + b)),
    kernel("bias_relu", "mr", zips!(|x| Zip::from(&x[0]).and_broadcast(&x[1]), |a, b| (a + b).max(0.0))),
    kernel("gelu", "m", &[("ndarray", |x| x[0].mapv(gelu))]),
    kernel("sum_relu", "m", &[("ndarray", |x| sum(&sum(&x[0].mapv(|a| a.max(0.0)), 1), 0))]),
    kernel("layer_norm", "mr", &[("ndarray", layer_norm)]),
];

const fn kernel<T>(
    name: &'static str,
    arguments: &'static str,
    baselines: &'static [(&'static str, Function<T>)],
) -> Kernel<T> {
    Kernel { name, arguments, sizes: SIZES, baselines }
}

fn chain(a: &f64, b: &f64, c: &f64) -> f64 {
    ((a + b) * c - a * 0.5).max(0.0) + b
}

fn gelu(a: f32) -> f32 {
    0.5 * a * (1.0 + (std::f32::consts::FRAC_2_PI.sqrt() * (a + 0.044715 * a * a * a)).tanh())
}

fn sum<T: NdFloat>(a: &Array2<T>, axis: usize) -> Array2<T> {
    a.sum_axis(Axis(axis)).insert_axis(Axis(axis))
}

fn softmax(x: &[Array2<f64>]) -> Array2<f64> {
    let mut result = x[0].clone();
    for mut row in result.rows_mut() {
        let largest = row.fold(f64::NEG_INFINITY, |largest, &a| largest.max(a));
        row.mapv_inplace(|a| (a - largest).exp());
        row /= row.sum();
    }
    result
}

fn layer_norm(x: &[Array2<f32>]) -> Array2<f32> {
    let mut result = x[0].clone();
    for mut row in result.rows_mut() {
        row -= row.sum() / row.len() as f32;
        let deviation = (row.dot(&row) / row.len() as f32 + 1e-5).sqrt();
        row.zip_mut_with(&x[1].row(0), |a, gain| *a = *a / deviation * gain);
    }
    result
}

fn product(x: &[Array2<f64>], parallelism: Par) -> Array2<f64> {
    let n = x[0].nrows();
    let [a, b] = [0, 1].map(|index| MatRef::from_row_major_slice(x[index].as_slice().unwrap(), n, n));
    let mut result = Array2::zeros((n, n));
    let out = MatMut::from_row_major_slice_mut(result.as_slice_mut().unwrap(), n, n);
    matmul(out, Accum::Replace, a, b, 1.0, parallelism);
    result
}

//! Times each kernel at each size, on every side that has it. A result is checked before its call is timed.

use std::cell::LazyCell;
use std::hint::black_box;

use itertools::Itertools;
use mgcc::runtime::Element;
use mgcc::{Function, Module, Tensor};
use ndarray::{Array2, NdFloat};

use crate::library::Library;
use crate::rust_kernels::{DOUBLE, Kernel, SINGLE};
use crate::timer::{Side, Timer};

/// The kernels that are also timed through MLIR's stock lowering.
pub const ELEMENTWISE: [&str; 4] = ["add", "saxpy", "chain", "bias_relu"];

pub const PROGRAM: &str = include_str!("../programs/kernels.mg");

struct Compiled {
    mg: Module,
    linalg: Module,
    stock: LazyCell<Library>,
    portable: LazyCell<Library>,
}

pub fn time(timer: &mut Timer) {
    let compiled = Compiled {
        mg: mgcc::compile(PROGRAM).unwrap(),
        linalg: mgcc::compile(include_str!("../programs/linalg.mlir")).unwrap(),
        stock: LazyCell::new(Library::stock),
        portable: LazyCell::new(Library::portable),
    };
    for kernel in DOUBLE {
        kernel.sizes.iter().for_each(|&n| time_sides(timer, &compiled, kernel, n));
    }
    for kernel in SINGLE {
        kernel.sizes.iter().for_each(|&n| time_sides(timer, &compiled, kernel, n));
    }
    time_kernels(timer, &compiled.mg, ["softmax", "exponential", "column_sums", "row_sums"], 1024);
}

fn time_sides<T: NdFloat + Element>(timer: &mut Timer, compiled: &Compiled, kernel: &Kernel<T>, n: usize) {
    let name = kernel.name;
    let inputs = &LazyCell::new(|| inputs::<T>(kernel.arguments, n));
    let expected = LazyCell::new(|| kernel.baselines[0].1(inputs));
    let check = &|actual: &[T]| assert_near(actual, expected.as_slice().unwrap());

    let mut sides = Vec::new();
    for (side, module) in [("mgcc", &compiled.mg), ("linalg", &compiled.linalg)] {
        let Ok(function) = module.function(name) else { continue };
        sides.push(Side::new(side, move || {
            let (function, x) = (function.clone(), inputs.as_slice());
            check(call(&function, x).as_slice());
            move || call(&function, black_box(x))
        }));
    }
    let libraries =
        [("portable", &compiled.portable, n >= 256), ("stock", &compiled.stock, ELEMENTWISE.contains(&name))];
    for (side, library, _) in libraries.into_iter().filter(|&(_, _, is_timed)| is_timed) {
        sides.push(Side::new(side, move || {
            let call = library.bind(name, inputs);
            check(call().as_slice());
            call
        }));
    }
    for &(side, baseline) in kernel.baselines {
        sides.push(Side::new(side, move || {
            let x = inputs.as_slice();
            check(baseline(x).as_slice().unwrap());
            move || baseline(black_box(x))
        }));
    }
    timer.compare(name, n, n * n, sides);
}

/// Times kernels of one matrix beside one another. Their results have been checked above.
fn time_kernels(timer: &mut Timer, module: &Module, names: [&'static str; 4], n: usize) {
    let inputs = &inputs::<f64>("m", n);
    let side = |name| {
        Side::new(name, move || {
            let function = module.function(name).unwrap();
            move || call(&function, black_box(inputs))
        })
    };
    timer.compare("kernels", n, n * n, names.map(side).into());
}

fn inputs<T: NdFloat>(arguments: &str, n: usize) -> Vec<Array2<T>> {
    let mut rng = fastrand::Rng::with_seed(n as u64);
    let shapes = arguments.chars().map(|kind| (if kind == 'm' { n } else { 1 }, n));
    shapes
        .map(|shape| Array2::from_shape_simple_fn(shape, || T::from(rng.f64() * 4.0 - 2.0).unwrap()))
        .collect()
}

fn call<T: Element>(function: &Function, inputs: &[Array2<T>]) -> Tensor<T> {
    match inputs {
        [a] => function.call((a,)),
        [a, b] => function.call((a, b)),
        _ => function.call((&inputs[0], &inputs[1], &inputs[2])),
    }
    .unwrap()
}

/// Sums come in any order, so half of the digits are compared.
fn assert_near<T: NdFloat>(actual: &[T], expected: &[T]) {
    for (&actual, &expected) in actual.iter().zip_eq(expected) {
        assert!(
            (actual - expected).abs() <= T::epsilon().sqrt() * expected.abs().max(T::one()),
            "{actual} is not {expected}"
        );
    }
}

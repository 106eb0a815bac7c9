//! Times what is not arithmetic: a small call, the command from start to end, and compiles.

use std::hint::black_box;

use mgcc::Tensor;
use ndarray::{Array2, array};

use crate::kernels::PROGRAM;
use crate::timer::{Side, Timer};
use crate::tools::{STOCK_LOWERING, shell};

pub fn time(timer: &mut Timer) {
    small_call(timer);
    command(timer);
    timer.compare("compile", 1, 1, vec![compile("1000_ops", 1000), compile("10000_ops", 10_000)]);
}

fn small_call(timer: &mut Timer) {
    let (a, b) = (&array![[1.0, 2.0], [3.0, 4.0]], &array![[5.0, 6.0], [7.0, 8.0]]);
    let ours = Side::new("mgcc", || {
        let add = mgcc::compile(PROGRAM).unwrap().function("add").unwrap();
        let mut sum = Array2::<f64>::zeros((2, 2));
        add.call_into((a, b), (&mut sum,)).unwrap();
        assert_eq!(sum, a + b);
        move || add.call_into((black_box(a), black_box(b)), (&mut sum,)).unwrap()
    });
    timer.compare("small_call", 2, 4, vec![ours, Side::new("ndarray", || || black_box(a) + black_box(b))]);
}

/// Both sides pay for one bash.
fn command(timer: &mut Timer) {
    let ours = || {
        let command = shell(concat!(
            env!("CARGO"),
            r#" build --quiet --release --package mgcc --bin mgcc --message-format json |
               sed -n 's/.*"executable":"\([^"]*\).*/\1/p'"#
        ));
        let command = command.trim();
        format!("{command:?} --jit ../examples/add_tensors.mlir '[[1,2],[3,4]]' '[[5,6],[7,8]]'")
    };
    let theirs = || {
        let helpers = format!("{}/libmlir_runner_utils.so", shell("llvm-config --libdir").trim());
        format!(
            "{} programs/add_for_runner.mlir | mlir-runner --entry-point-result=void --shared-libs={helpers}",
            STOCK_LOWERING
        )
    };
    let side = |name, line: fn() -> String| {
        Side::new(name, move || {
            let line = line();
            assert!(shell(&line).replace(' ', "").ends_with("[[6,8],\n[10,12]]\n"));
            move || shell(&line)
        })
    };
    timer.compare("command", 2, 1, vec![side("mgcc", ours), side("mlir_runner", theirs)]);
}

/// From text to the first result.
fn compile(name: &'static str, ops: usize) -> Side<'static> {
    Side::new(name, move || {
        let steps = "let x = abs(x + y)\n".repeat(ops / 2);
        let text = format!("def f(x: tensor[?], y: tensor[?]) = {{\n{steps}x\n}}");
        move || {
            let chain = mgcc::compile(&text).unwrap().function("f").unwrap();
            let result: Tensor<f64> = chain.call((&[0.0; 20], &[2.0; 20])).unwrap();
            assert_eq!(result.as_slice(), [ops as f64; 20]);
        }
    })
}

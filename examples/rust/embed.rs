//! Fits a line by gradient descent, with a step that is compiled when the program starts.
//!
//! Run it with `cargo run --example embed`.

use ndarray::{Array1, array};

const PROGRAM: &str = "
def step(x: tensor[?], y: tensor[?], line: tensor[2], rate: f64) = {
  let error = line[:1] * x + line[1:] - y
  let slope = mean(error * x) * [1, 0] + mean(error) * [0, 1]
  (line - rate * slope, mean(error * error))
}";

pub fn main() -> mgcc::Result<()> {
    let step = mgcc::compile(PROGRAM)?.function("step")?;
    let x = Array1::linspace(-1.0, 1.0, 1000);
    let y = 3.0 * &x + 0.5;

    // A call can return new tensors...
    let (first, loss): (mgcc::Tensor<f64>, mgcc::Tensor<f64>) = step.call((&x, &y, &[0.0, 0.0], 0.5))?;
    println!("after one step the line is {first}; the loss was {loss}");

    // ...or fill ours.
    let (mut line, mut next, mut loss) = (array![0.0, 0.0], array![0.0, 0.0], [0.0]);
    for _ in 0..200 {
        step.call_into((&x, &y, &line, 0.5), (&mut next, &mut loss))?;
        std::mem::swap(&mut line, &mut next);
    }
    println!("after 200 it is {line:.6}");
    assert!(f64::abs(line[0] - 3.0) < 1e-9 && f64::abs(line[1] - 0.5) < 1e-9);
    Ok(())
}

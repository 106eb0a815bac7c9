//! Values and texts that array compilers are known to get wrong.

use mgcc::Tensor;
use ndarray::Array2;

use super::{fails, function};

#[test]
fn long_sums_do_not_drift() {
    let total: Tensor<f32> =
        function("def f(x: tensor[?, f32]) = sum(x)").call((&vec![0.1_f32; 1 << 22],)).unwrap();
    let exact = f64::from(0.1_f32) * f64::from(1 << 22);
    assert!((f64::from(total.as_slice()[0]) / exact - 1.0).abs() < 1e-6);

    let (row, rows) = (Array2::<f32>::ones((1, 2)), (1 << 24) + 4096);
    let columns = function("def f(x: tensor[?x?, f32]) = col_sum(x)");
    let sums: Tensor<f32> = columns.call((row.broadcast((rows, 2)).unwrap(),)).unwrap();
    assert_eq!(sums.as_slice(), [rows as f32; 2]);
}

#[test]
fn only_a_real_element_can_fail_a_division() {
    let divide = function(
        "func.func @f(%x: tensor<?xi32>, %y: tensor<?xi32>) -> tensor<?xi32> {
           %q = arith.divsi %x, %y : tensor<?xi32>
           return %q : tensor<?xi32>
         }",
    );
    let call = |x: [i32; 3], y: [i32; 3]| divide.call::<Tensor<i32>>((&x, &y));
    assert_eq!(call([7, -7, 9], [2, 2, -3]).unwrap().as_slice(), [3, -3, -3]);
    fails(call([1, 2, 3], [1, 0, 1]), &[":2:", "zero"]);
    fails(call([1, 2, i32::MIN], [1, 1, -1]), &[":2:", "overflow"]);
}

#[test]
fn an_op_in_a_comment_or_a_string_is_left_alone() {
    let same = function(
        r#"// mg.add %x, %x : nothing
           func.func @f(%x: f64) -> f64 attributes {note = "mg.add %x, %x"} { return %x : f64 }"#,
    );
    assert_eq!(same.call::<f64>((2.0,)).unwrap(), 2.0);
    assert!(same.emit(mgcc::Stage::Mg).unwrap().contains(r#""mg.add %x, %x""#));
}

#[test]
fn deep_nesting_is_refused_and_a_doubling_chain_compiles() {
    let brackets = "[".repeat(100_000);
    fails(mgcc::compile(format!("print {brackets}")), &["256"]);
    fails(mgcc::compile(format!("func.func @f() attributes {{a = {brackets}")), &["256"]);

    let doubled = function(&format!("def f(x: tensor[?]) = {{\n{}x\n}}", "let x = x + x\n".repeat(64)));
    assert_eq!(doubled.call::<Tensor<f64>>((&[3.0],)).unwrap().as_slice(), [3.0 * 2_f64.powi(64)]);
}

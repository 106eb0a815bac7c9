//! What a call takes and returns, and what it refuses.

use mgcc::runtime::{Argument, Number, Value, View};
use mgcc::{Stage, Tensor};
use ndarray::{Array, Array2, array, s};

use super::{ADD, fails, function};

const SAXPY: &str = "
func.func @saxpy(%a: f32, %x: memref<?xf32>, %y: memref<?xf32>) {
  linalg.map ins(%x : memref<?xf32>) outs(%y : memref<?xf32>) (%in: f32, %out: f32) {
    %scaled = arith.mulf %a, %in : f32
    %sum = arith.addf %scaled, %out : f32
    linalg.yield %sum : f32
  }
  return
}";

#[test]
fn takes_arrays_views_and_its_own_results() {
    let (add, a) = (function(ADD), array![[1.0, 2.0], [3.0, 4.0]]);
    let sum: Tensor<f64> = add.call((&a, a.t())).unwrap();
    assert_eq!((sum.shape(), sum.as_slice()), (&[2, 2][..], &[2.0, 5.0, 5.0, 8.0][..]));
    let ones = View::of_slice(&[1.0; 4]).reshaped(&[2, 2]).unwrap();
    let mut more: Tensor<f64> = add.call((&sum, ones)).unwrap();
    more.view_mut()[[0, 1]] = 0.0;
    assert_eq!(more.view(), array![[3.0, 0.0], [6.0, 9.0]].into_dyn());
}

#[test]
fn returns_scalars_and_tuples() {
    let swap = function(
        "func.func @swap(%a: i8, %b: f32, %c: i1, %d: index, %t: tensor<f64>) -> (tensor<f64>, index, i1, f32, i8) {
           return %t, %d, %c, %b, %a : tensor<f64>, index, i1, f32, i8
         }",
    );
    let arguments = (-3, 0.5, true, 7_usize, 2.5);
    assert_eq!(swap.call::<(f64, i64, bool, f32, i8)>(arguments).unwrap(), (2.5, 7, true, 0.5, -3));
    assert_eq!(swap.call::<Vec<Value>>(arguments).unwrap().len(), 5);

    let mut outputs = (0.0, 0_i64, false, 0_f32, 0_i8);
    let (t, d, c, b, a) = &mut outputs;
    swap.call_into(arguments, (t, d, c, b, a)).unwrap();
    assert_eq!(outputs, (2.5, 7, true, 0.5, -3));
    fails(swap.call::<Vec<Value>>((300, 0.5, true, 7, 2.5)), &["`a`", "300 is out of range for i8"]);
}

#[test]
fn a_memref_is_written_in_place_and_only_through_a_mutable_borrow() {
    let (saxpy, x, mut y) = (function(SAXPY), [1_f32, 2.0, 3.0], vec![10_f32; 3]);
    assert_eq!(
        Vec::from_iter(saxpy.signature().parameters.iter().map(|it| it.written)),
        [false, false, true]
    );
    saxpy.call::<()>((2, &x, &mut y)).unwrap();
    assert_eq!(y, [12.0, 14.0, 16.0]);
    fails(saxpy.call::<()>((2, &x, &y)), &["`y`", "read-only"]);
    fails(saxpy.call::<()>((2, &x, &mut [0_i8; 3])), &["`y`", "never converted"]);
}

#[test]
fn converts_only_where_nothing_is_lost() {
    let double = function("def double(x: tensor[?, f32]) = x * 2");
    assert_eq!(double.call::<Tensor<f32>>((&[1_i16, -2],)).unwrap().as_slice(), [2.0, -4.0]);
    fails(double.call::<Tensor<f32>>((&[1.0_f64],)), &["`x`", "f32", "f64"]);
}

#[test]
fn refuses_what_does_not_fit_the_signature() {
    let (add, a, mut out) = (function(ADD), Array2::<f64>::ones((2, 3)), Array2::<f64>::zeros((3, 3)));
    fails(add.call::<Tensor<f64>>((&a,)), &["takes 2 arguments, got 1"]);
    fails(add.call::<Tensor<f64>>((&a, &[1.0])), &["`b`", "rank 2"]);
    fails(add.call::<Tensor<f64>>((&a, 1.0)), &["`b`", "got a number"]);
    fails(add.call::<Tensor<f64>>((&a, a.t())), &["<text>:1:", "mg.add", "2", "3"]);
    fails(add.call::<Tensor<f32>>((&a, &a)), &["cannot return", "Tensor<f32>"]);
    fails(add.call::<f64>((&a, &a)), &["cannot return", "f64"]);
    fails(add.call::<()>((&a, &a)), &["cannot return"]);
    fails(add.call_into((&a, &a), ()), &["an output for each result"]);
    fails(add.call_into((&a, &a), (&mut out,)), &["3", "2"]);
    assert_eq!(out, Array2::<f64>::zeros((3, 3)));
}

#[test]
fn fills_outputs_with_any_strides() {
    let (add, a) = (function(ADD), array![[1.0, 2.0], [3.0, 4.0]]);
    let mut out = Array2::<f64>::zeros((2, 4));
    add.call_into((&a, &a), (out.slice_mut(s![..;-1, ..;2]),)).unwrap();
    assert_eq!(out, array![[6.0, 0.0, 8.0, 0.0], [2.0, 0.0, 4.0, 0.0]]);
}

#[test]
fn a_dynamic_call_may_give_some_outputs_and_receive_the_rest() {
    let both = function("def both(x: tensor[?], k: f64) = (x + k, x * k)");
    let arguments = [Argument::Array(View::of_slice(&[1.0, 2.0])), Argument::Number(Number::Integer(3))];
    let (mut products, mut received) = ([0.0; 2], Vec::new());
    let outputs = [None, Some(View::of_mut_slice(&mut products))];
    both.call_with(&arguments, &outputs, |value| received.push(value.into_tensor().unwrap())).unwrap();
    assert_eq!(products, [3.0, 6.0]);
    assert_eq!(Vec::from_iter(received.iter().map(|sums| sums.as_slice::<f64>().unwrap())), [[4.0, 5.0]]);
}

#[test]
fn code_is_generated_for_the_layouts_of_a_call() {
    let (add, a) = (function(ADD), Array2::<f64>::ones((3, 3)));
    let general = add.emit(Stage::Llvm).unwrap();
    add.prepare((&a, &a), ()).unwrap();
    assert!(add.emit(Stage::Llvm).unwrap().len() < general.len());
    fails(add.prepare((&a,), ()), &["takes 2 arguments"]);
}

#[test]
fn more_layouts_than_get_their_own_code_are_still_right() {
    let pick = function("def pick(a: tensor[?x?], b: tensor[?x?], c: tensor[?x?]) = c");
    let large = Array::from_shape_fn((6, 6), |(row, column)| (6 * row + column) as f64);
    let small = large.slice(s![..3, ..3]).to_owned();
    let views = [small.view(), small.t(), large.slice(s![..;2, ..;2])];
    for (a, b, c) in itertools::iproduct!(views, views, views) {
        assert_eq!(pick.call::<Tensor<f64>>((a, b, c)).unwrap().view(), c.into_dyn());
    }
}

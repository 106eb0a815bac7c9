// Transpose, permute and reshape. The outputs are NumPy's.

// CALL: -e axes '[[1,2,3],[4,5,6]]' '[[[1,2],[3,4],[5,6]]]'
// OUT: [[1, 4],
// OUT:  [2, 5],
// OUT:  [3, 6]]
// OUT: [[[1, 3, 5]],
// OUT:  [[2, 4, 6]]]
// OUT: [[[1, 2, 3],
// OUT:   [4, 5, 6]]]
func.func @axes(%a: tensor<?x?xi32>, %b: tensor<1x?x2xi32>)
    -> (tensor<?x?xi32>, tensor<2x1x?xi32>, tensor<1x?x?xi32>) {
  %t = mg.transpose %a : tensor<?x?xi32> to tensor<?x?xi32>
  %p = mg.permute %b {permutation = array<i64: 2, 0, 1>} : tensor<1x?x2xi32> -> tensor<2x1x?xi32>
  %ones = mg.reshape %a : tensor<?x?xi32> -> tensor<1x?x?xi32>
  return %t, %p, %ones : tensor<?x?xi32>, tensor<2x1x?xi32>, tensor<1x?x?xi32>
}

// CALL: -e inferred '[[1,2,3],[4,5,6]]'
// OUT: [1, 2, 3, 4, 5, 6]
// OUT: [[1, 2],
// OUT:  [3, 4],
// OUT:  [5, 6]]
// CALL: -e inferred 0x3xi32=
// OUT: []
// OUT: []
// CALL: -e inferred '[[1,2,3]]'
// ERR: `mg.reshape`: 3 elements are not a multiple of 2
func.func @inferred(%a: tensor<?x?xi32>)
    -> (tensor<?xi32>, tensor<?x2xi32>) {
  %flat = mg.reshape %a : tensor<?x?xi32> -> tensor<?xi32>
  %pairs = mg.reshape %a : tensor<?x?xi32> -> tensor<?x2xi32>
  return %flat, %pairs : tensor<?xi32>, tensor<?x2xi32>
}

// CALL: -e given '[[1,2,3],[4,5,6]]'
// OUT: [[1, 2],
// OUT:  [3, 4],
// OUT:  [5, 6]]
// CALL: -e given '[[1,2,3]]'
// ERR: `mg.reshape`: cannot make 6 elements of 3
func.func @given(%a: tensor<?x3xi32>) -> tensor<3x2xi32> {
  %r = mg.reshape %a : tensor<?x3xi32> -> tensor<3x2xi32>
  return %r : tensor<3x2xi32>
}

// CALL: -e single '[[7]]' '8'
// OUT: 7
// OUT: [8]
// CALL: -e single '[[1,2]]' 8
// ERR: `mg.reshape`: cannot make 1 elements of 2
func.func @single(%a: tensor<?x?xf64>, %b: tensor<f64>)
    -> (tensor<f64>, tensor<?xf64>) {
  %zero = mg.reshape %a : tensor<?x?xf64> -> tensor<f64>
  %one = mg.reshape %b : tensor<f64> -> tensor<?xf64>
  return %zero, %one : tensor<f64>, tensor<?xf64>
}

// CALL: -e empty 0x2xf64=
// OUT: []
// CALL: -e empty '[[1,2]]'
// ERR: `mg.reshape`: cannot make 0 elements of 2
func.func @empty(%a: tensor<?x2xf64>) -> tensor<0x5xf64> {
  %r = mg.reshape %a : tensor<?x2xf64> -> tensor<0x5xf64>
  return %r : tensor<0x5xf64>
}

// A view with strides of 0 can have more elements than an index counts.
// RUN: mgcc opt %s --convert-mg-to-linalg
// CHECK-LABEL: func.func @huge
// CHECK: cf.assert {{.*}} the number of elements overflows 64 bits
// CHECK: tensor.collapse_shape
func.func @huge(%a: tensor<?x?xi8>) -> tensor<?xi8> {
  %flat = mg.reshape %a : tensor<?x?xi8> -> tensor<?xi8>
  return %flat : tensor<?xi8>
}

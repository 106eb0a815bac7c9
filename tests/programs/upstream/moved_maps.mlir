// An op on tensors does not move past a write to the memory that they may be in.
// CALL: -e slice '[4, 9, 16]'
// OUT: [2, 3]
// OUT: [100, 9, 16]
func.func @slice(%memory: memref<3xf64>) -> tensor<2xf64> {
  %zero = arith.constant 0 : index
  %hundred = arith.constant 100.0 : f64
  %before = bufferization.to_tensor %memory restrict : memref<3xf64> to tensor<3xf64>
  %roots = math.sqrt %before : tensor<3xf64>
  memref.store %hundred, %memory[%zero] : memref<3xf64>
  %first = tensor.extract_slice %roots[0] [2] [1] : tensor<3xf64> to tensor<2xf64>
  return %first : tensor<2xf64>
}

// CALL: -e sums '[[1, 2], [3, 4]]'
// OUT: [[10]]
// OUT: [[100, 2],
// OUT:  [3, 4]]
func.func @sums(%memory: memref<2x2xf64>) -> tensor<1x1xf64> {
  %zero = arith.constant 0 : index
  %hundred = arith.constant 100.0 : f64
  %before = bufferization.to_tensor %memory restrict : memref<2x2xf64> to tensor<2x2xf64>
  %rows = mg.reduce %before {axis = 1 : i64, kind = "sum"} : tensor<2x2xf64> -> tensor<2x1xf64>
  memref.store %hundred, %memory[%zero, %zero] : memref<2x2xf64>
  %all = mg.reduce %rows {axis = 0 : i64, kind = "sum"} : tensor<2x1xf64> -> tensor<1x1xf64>
  return %all : tensor<1x1xf64>
}

// Nor into a loop, which would compute it again and again.
// RUN: mgcc %s --emit fused
// CHECK: func.func @windows
// CHECK: math.exp
// CHECK: scf.for
// CHECK-NOT: math.exp
func.func @windows(%x: tensor<8xf64>) -> tensor<4xf64> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %five = arith.constant 5 : index
  %none = arith.constant dense<0.0> : tensor<4xf64>
  %powers = math.exp %x : tensor<8xf64>
  %total = scf.for %at = %zero to %five step %one iter_args(%sum = %none) -> tensor<4xf64> {
    %window = tensor.extract_slice %powers[%at] [4] [1] : tensor<8xf64> to tensor<4xf64>
    %next = arith.addf %sum, %window : tensor<4xf64>
    scf.yield %next : tensor<4xf64>
  }
  return %total : tensor<4xf64>
}

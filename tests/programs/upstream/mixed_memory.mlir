// Tensors beside the program's own memrefs, and ops that MLIR's deallocation refuses.

// The tensor holds what the memref held when it was made.
// CALL: -e snapshot 4
// OUT: [2, 2]
// OUT: [0, 0]
func.func @snapshot(%x: f32) -> (tensor<2xf32>, memref<2xf32>) {
  %zero = arith.constant 0.0 : f32
  %m = memref.alloc() : memref<2xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<2xf32>)
  %t = bufferization.to_tensor %m : memref<2xf32> to tensor<2xf32>
  linalg.fill ins(%zero : f32) outs(%m : memref<2xf32>)
  %root = math.sqrt %t : tensor<2xf32>
  return %root, %m : tensor<2xf32>, memref<2xf32>
}

// CALL: -e regions '[1, 2, 3]' 5
// OUT: 12
// OUT: 48
// OUT: 6
// OUT: 10
func.func @regions(%x: tensor<3xi32>, %cell: memref<i32>) -> (i32, i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %twice = arith.addi %x, %x : tensor<3xi32>
  %r:2 = scf.parallel (%i) = (%c0) to (%c3) step (%c1) init (%zero, %one) -> (i32, i32) {
    %v = tensor.extract %twice[%i] : tensor<3xi32>
    scf.reduce(%v, %v : i32, i32) {
    ^bb0(%a: i32, %b: i32):
      %sum = arith.addi %a, %b : i32
      scf.reduce.return %sum : i32
    }, {
    ^bb0(%a: i32, %b: i32):
      %product = arith.muli %a, %b : i32
      scf.reduce.return %product : i32
    }
  }
  %mask = vector.constant_mask [2] : vector<8xi1>
  %lanes = vector.mask %mask {
    vector.transfer_read %twice[%c0], %zero : tensor<3xi32>, vector<8xi32>
  } : vector<8xi1> -> vector<8xi32>
  %sum = vector.reduction <add>, %lanes : vector<8xi32> into i32
  %old = memref.generic_atomic_rmw %cell[] : memref<i32> {
  ^bb0(%v: i32):
    %doubled = arith.addi %v, %v : i32
    memref.atomic_yield %doubled : i32
  }
  return %r#0, %r#1, %sum : i32, i32, i32
}

// CALL: -e ranks '[[1, 2]]' 3
// OUT: 2
// OUT: [[1, 2]]
// OUT: 9
func.func @ranks(%any: tensor<*xi16>, %scalar: tensor<f64>) -> (index, tensor<*xi16>, tensor<f64>) {
  %rank = tensor.rank %any : tensor<*xi16>
  %square = arith.mulf %scalar, %scalar : tensor<f64>
  return %rank, %any, %square : index, tensor<*xi16>, tensor<f64>
}

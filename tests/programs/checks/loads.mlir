// CALL: -e load '[[1, 2, 3], [4, 5, 6]]' 1 2
// OUT: 6
// CALL: -e load '[[1, 2, 3], [4, 5, 6]]' 1 3
// ERR: `memref.load` is out of bounds: index 3 on axis 1, which has size 3
// ERR: loads.mlir:9
// CALL: -e load '[[1, 2, 3], [4, 5, 6]]' -1 0
// ERR: index -1 on axis 0, which has size 2
func.func @load(%x: memref<?x3xi32>, %i: index, %j: index) -> i32 {
  %v = memref.load %x[%i, %j] : memref<?x3xi32>
  return %v : i32
}

// CALL: -e insert '[1, 2]' 1
// OUT: [1, 9]
// CALL: -e insert '[1, 2]' 2
// ERR: out of bounds: index 2 on axis 0, which has size 2
// ERR: loads.mlir:20
func.func @insert(%x: tensor<?xi32>, %i: index) -> tensor<?xi32> {
  %nine = arith.constant 9 : i32
  %r = tensor.insert %nine into %x[%i] : tensor<?xi32>
  return %r : tensor<?xi32>
}

// CALL: -e look_up '[10, 20, 30]' '[2, 0]'
// OUT: [30, 10]
// CALL: -e look_up '[10, 20, 30]' '[2, 4000000000000]'
// ERR: index 4000000000000 on axis 0, which has size 3
func.func @look_up(%table: tensor<?xi32>, %picks: tensor<2xi64>) -> tensor<2xi32> {
  %empty = tensor.empty() : tensor<2xi32>
  %r = linalg.map ins(%picks : tensor<2xi64>) outs(%empty : tensor<2xi32>) (%pick: i64, %unused: i32) {
    %i = arith.index_cast %pick : i64 to index
    %v = tensor.extract %table[%i] : tensor<?xi32>
    linalg.yield %v : i32
  }
  return %r : tensor<2xi32>
}

// CALL: -e size '[[1, 2, 3]]' 1
// OUT: 3
// CALL: -e size '[[1, 2, 3]]' 2
// ERR: `memref.dim` asks for axis 2 of an array of rank 2
func.func @size(%x: memref<?x?xi32>, %axis: index) -> index {
  %n = memref.dim %x, %axis : memref<?x?xi32>
  return %n : index
}

// LLVM takes a shift past the width for poison, and would drop a check that depended on it.
// CALL: -e poison '[7]'
// OUT: 7
func.func @poison(%x: memref<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c99 = arith.constant 99 : index
  %n = memref.dim %x, %c0 : memref<?xi32>
  %any = arith.shli %n, %c99 : index
  %last = arith.subi %n, %c1 : index
  %i = arith.minui %any, %last : index
  %v = memref.load %x[%i] : memref<?xi32>
  return %v : i32
}

// CALL: -e constant 1
// OUT: 5
memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]>
func.func @constant(%i: index) -> i32 {
  %five = arith.constant 5 : i32
  %table = memref.get_global @table : memref<2xi32>
  memref.store %five, %table[%i] : memref<2xi32>
  %v = affine.load %table[1] : memref<2xi32>
  return %v : i32
}

// CALL: -e positive 0
// ERR: 100% of {0} must be positive
func.func @positive(%x: i32) {
  %zero = arith.constant 0 : i32
  %holds = arith.cmpi sgt, %x, %zero : i32
  cf.assert %holds, "100% of {0} must be positive"
  return
}

// RUN: mgcc %s --unchecked --emit llvm-dialect
// CHECK-NOT: out of bounds

// `vector` ops that no pass of MLIR's lowers.

// CALL: -e scans '[[1, 2, 3], [4, 5, 6]]' '[[0, 0, 0], [0, 0, 0]]'
// OUT: [[1, 3, 6],
// OUT:  [4, 9, 15]]
// OUT: [[10, 10, 10],
// OUT:  [10, 20, 30]]
func.func @scans(%x: memref<2x3xi32>, %y: memref<2x3xi32>) {
  %c0 = arith.constant 0 : index
  %unused = arith.constant dense<0> : vector<2xi32>
  %tens = arith.constant dense<10> : vector<3xi32>
  %v = vector.load %x[%c0, %c0] : memref<2x3xi32>, vector<2x3xi32>
  %sums:2 = vector.scan <add>, %v, %unused {inclusive = true, reduction_dim = 1} : vector<2x3xi32>, vector<2xi32>
  %products:2 = vector.scan <mul>, %v, %tens {inclusive = false, reduction_dim = 0} : vector<2x3xi32>, vector<3xi32>
  vector.store %sums#0, %x[%c0, %c0] : memref<2x3xi32>, vector<2x3xi32>
  vector.store %products#0, %y[%c0, %c0] : memref<2x3xi32>, vector<2x3xi32>
  return
}

// CALL: -e transpose_one '[[1, 2], [3, 4]]' 1 0
// OUT: [[1, 3],
// OUT:  [3, 4]]
// CALL: -e transpose_one '[[1, 2], [3, 4]]' 2 0
// ERR: `vector.extract` is out of bounds: index 2 on axis 0
func.func @transpose_one(%x: memref<2x2xi32>, %i: index, %j: index) {
  %v = affine.vector_load %x[0, 0] : memref<2x2xi32>, vector<2x2xi32>
  %lane = vector.extract %v[%i, %j] : i32 from vector<2x2xi32>
  %w = vector.insert %lane, %v[%j, %i] : i32 into vector<2x2xi32>
  affine.vector_store %w, %x[0, 0] : memref<2x2xi32>, vector<2x2xi32>
  return
}

// Programs that MLIR's own lowerings get wrong.

// Idle lanes of a masked reduction.
// CALL: -e masked '[-9, -4, -6, 50]' 3
// OUT: -4
// OUT: -9
// OUT: -4
// OUT: -216
// CALL: -e masked '[inf, inf, inf, 0]' 3
// OUT: inf
// OUT: inf
// OUT: inf
// OUT: inf
func.func @masked(%x: memref<4xf32>, %count: index) -> (f32, f32, f32, f32) {
  %c0 = arith.constant 0 : index
  %v = vector.load %x[%c0] : memref<4xf32>, vector<4xf32>
  %m = vector.create_mask %count : vector<4xi1>
  %0 = vector.mask %m { vector.reduction <maximumf>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %1 = vector.mask %m { vector.reduction <minimumf>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %2 = vector.mask %m { vector.reduction <maxnumf>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %3 = vector.mask %m { vector.reduction <mul>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return %0, %1, %2, %3 : f32, f32, f32, f32
}

// CALL: -e masked_integers '[-9, -4, -6, 50]' 3
// OUT: -4
// OUT: -9
func.func @masked_integers(%x: memref<4xi8>, %count: index) -> (i8, i8) {
  %c0 = arith.constant 0 : index
  %v = vector.load %x[%c0] : memref<4xi8>, vector<4xi8>
  %m = vector.create_mask %count : vector<4xi1>
  %0 = vector.mask %m { vector.reduction <maxsi>, %v : vector<4xi8> into i8 } : vector<4xi1> -> i8
  %1 = vector.mask %m { vector.reduction <minui>, %v : vector<4xi8> into i8 } : vector<4xi1> -> i8
  return %0, %1 : i8, i8
}

// `arith-expand` and the sign of zero.
// CALL: -e zeros -0.0 0.0
// OUT: 0
// OUT: -0
// CALL: -e zeros 0.0 -0.0
// OUT: 0
// OUT: -0
func.func @zeros(%x: f64, %y: f64) -> (f64, f64) {
  %greater = arith.maximumf %x, %y : f64
  %less = arith.minimumf %x, %y : f64
  return %greater, %less : f64, f64
}

// `math-expand-ops`.
// CALL: -e functions -2 3 1e-9
// OUT: -8
// OUT: 1e-9
// NEAR: 1e-15
func.func @functions(%base: f64, %power: f64, %x: f64) -> (f64, f64) {
  %0 = math.powf %base, %power : f64
  %1 = math.tanh %x : f64
  return %0, %1 : f64, f64
}

// CALL: -e round -9223372036854775808 4
// OUT: -2305843009213693952
// OUT: -2305843009213693952
// CALL: -e round -9223372036854775808 -4
// OUT: 2305843009213693952
// OUT: 2305843009213693952
// CALL: -e round -7 2
// OUT: -3
// OUT: -4
func.func @round(%x: index, %y: index) -> (index, index) {
  %up = index.ceildivs %x, %y
  %down = index.floordivs %x, %y
  return %up, %down : index, index
}

// A copy with strides, in an object that is linked with nothing else.
// CALL: -e every_other '[1, 2, 3, 4]' '[0, 0]'
// OUT: [1, 3]
// RUN: mgcc %s -o faults.o && llvm-nm --undefined-only faults.o
// CHECK-NOT: memrefCopy
func.func @every_other(%x: memref<4xi32>, %y: memref<2xi32>) {
  %view = memref.subview %x[0][2][2] : memref<4xi32> to memref<2xi32, strided<[2]>>
  memref.copy %view, %y : memref<2xi32, strided<[2]>> to memref<2xi32>
  return
}

// `convert-vector-to-scf` would take 128 MB of stack here.
// CALL: -e transfers '[[1, 2, 3], [4, 5, 6]]'
// OUT: [[1000001, 1000002, 1000003],
// OUT:  [1000004, 1000005, 1000006]]
func.func @transfers(%x: memref<?x?xi32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %ones = arith.constant dense<1> : vector<4x4xi32>
  affine.for %i = 0 to 1000000 {
    %v = vector.transfer_read %x[%c0, %c0], %pad : memref<?x?xi32>, vector<4x4xi32>
    %w = arith.addi %v, %ones : vector<4x4xi32>
    vector.transfer_write %w, %x[%c0, %c0] : vector<4x4xi32>, memref<?x?xi32>
  }
  return
}

// CALL: -e load '[1, 2, 3, 4, 5]' 1
// OUT: 14
// CALL: -e load '[1, 2, 3, 4, 5]' 2
// ERR: `vector.load` is out of bounds: index 5 on axis 0, which has size 5
func.func @load(%x: memref<?xi32>, %i: index) -> i32 {
  %v = vector.load %x[%i] : memref<?xi32>, vector<4xi32>
  %sum = vector.reduction <add>, %v : vector<4xi32> into i32
  return %sum : i32
}

// CALL: -e masked '[[1, 2, 3]]' 0 1 2
// OUT: 5
// CALL: -e masked '[[1, 2, 3]]' 99 99 0
// OUT: 0
// CALL: -e masked '[[1, 2, 3]]' 0 1 3
// ERR: `vector.maskedload` is out of bounds: index 3 on axis 1, which has size 3
// CALL: -e masked '[[1, 2, 3]]' 1 0 1
// ERR: index 1 on axis 0, which has size 1
func.func @masked(%x: memref<?x?xi32>, %i: index, %j: index, %count: index) -> i32 {
  %zeros = arith.constant dense<0> : vector<4xi32>
  %mask = vector.create_mask %count : vector<4xi1>
  %v = vector.maskedload %x[%i, %j], %mask, %zeros : memref<?x?xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  %sum = vector.reduction <add>, %v : vector<4xi32> into i32
  return %sum : i32
}

// Rows stop at the array's edge. Columns are promised to be in bounds.
// CALL: -e transfer '[[1, 2, 3]]' 0 1
// OUT: 205
// CALL: -e transfer '[[1, 2, 3]]' 0 2
// ERR: out of bounds: index 3 on axis 1, which has size 3
// CALL: -e transfer '[[1, 2, 3]]' -1 0
// ERR: out of bounds: index -1 on axis 0
func.func @transfer(%x: memref<?x?xi32>, %i: index, %j: index) -> i32 {
  %pad = arith.constant 100 : i32
  %zero = arith.constant 0 : i32
  %v = vector.transfer_read %x[%i, %j], %pad {in_bounds = [false, true]} : memref<?x?xi32>, vector<2x2xi32>
  %sum = vector.multi_reduction <add>, %v, %zero [0, 1] : vector<2x2xi32> to i32
  return %sum : i32
}

// CALL: -e clipped '[1, 2, 3]' 2
// OUT: [1, 2, 9]
// CALL: -e clipped '[1, 2, 3]' 7
// OUT: [1, 2, 3]
// CALL: -e clipped '[1, 2, 3]' -1
// ERR: `vector.transfer_write` starts at index -1 on axis 0
func.func @clipped(%x: memref<?xi32>, %i: index) {
  %nines = arith.constant dense<9> : vector<4xi32>
  vector.transfer_write %nines, %x[%i] : vector<4xi32>, memref<?xi32>
  return
}

// The last lane is masked.
// CALL: -e gather '[[1, 2], [4, 8]]' '[1, -2, 1000]'
// OUT: 9
// CALL: -e gather '[[1, 2], [4, 8]]' '[2, 0, 0]'
// ERR: `vector.gather` is out of bounds: element 4 of 4
func.func @gather(%x: memref<?x?xi32>, %offsets: memref<3xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zeros = arith.constant dense<0> : vector<3xi32>
  %mask = vector.constant_mask [2] : vector<3xi1>
  %at = vector.load %offsets[%c0] : memref<3xi32>, vector<3xi32>
  %v = vector.gather %x[%c1, %c0][%at], %mask, %zeros
      : memref<?x?xi32>, vector<3xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  %sum = vector.reduction <add>, %v : vector<3xi32> into i32
  return %sum : i32
}

// CALL: -e compress '[0, 0]'
// OUT: [2, 4]
// CALL: -e compress '[0]'
// ERR: `vector.compressstore` is out of bounds: index 1 on axis 0, which has size 1
func.func @compress(%x: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %mask = arith.constant dense<[false, true, false, true]> : vector<4xi1>
  vector.compressstore %x[%c0], %mask, %v : memref<?xi32>, vector<4xi1>, vector<4xi32>
  return
}

// CALL: -e lane 3
// OUT: 4
// CALL: -e lane 4
// ERR: `vector.extract` is out of bounds: index 4 on axis 0, which has size 4
func.func @lane(%i: index) -> i32 {
  %v = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %r = vector.extract %v[%i] : i32 from vector<4xi32>
  return %r : i32
}

// RUN: echo 'func.func @main() -> index { %n = vector.vscale return %n : index }' | mgcc --jit -
// ERR: scalable vectors are not supported

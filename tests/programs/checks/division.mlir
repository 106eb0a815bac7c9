// CALL: -e quotient -7 2
// OUT: -3
// CALL: -e quotient 1 0
// ERR: `arith.divsi` divides by zero
// ERR: division.mlir:11
// CALL: -e quotient -2147483648 -1
// ERR: `arith.divsi` overflows
// RUN: mgcc --jit %s --unchecked -e quotient 1 0
// ERR: divides by zero
func.func @quotient(%x: i32, %y: i32) -> i32 {
  %r = arith.divsi %x, %y : i32
  return %r : i32
}

// CALL: -e remainders '[7, -7, 0]' '[2, 4, -1]'
// OUT: [1, -3, 0]
// CALL: -e remainders '[7, -7, 1]' '[2, 4, 0]'
// ERR: `arith.remsi` divides by zero
// CALL: -e remainders '[7, -128, 1]' '[2, -1, 1]'
// ERR: `arith.remsi` overflows
func.func @remainders(%x: tensor<?xi8>, %y: tensor<?xi8>) -> tensor<?xi8> {
  %r = arith.remsi %x, %y : tensor<?xi8>
  return %r : tensor<?xi8>
}

// CALL: -e lanes '[[1, 2], [3, 4]]'
// OUT: [[12, 6],
// OUT:  [4, 3]]
// CALL: -e lanes '[[1, 2], [3, 0]]'
// ERR: `arith.divui` divides by zero
func.func @lanes(%x: memref<2x2xi32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 1 : i32
  %twelve = arith.constant dense<12> : vector<2x2xi32>
  %v = vector.transfer_read %x[%c0, %c0], %pad : memref<2x2xi32>, vector<2x2xi32>
  %r = arith.divui %twelve, %v : vector<2x2xi32>
  vector.transfer_write %r, %x[%c0, %c0] : vector<2x2xi32>, memref<2x2xi32>
  return
}

// CALL: -e power 2 10
// OUT: 1024
// CALL: -e power 0 -1
// ERR: `math.ipowi` divides by zero
func.func @power(%x: i32, %y: i32) -> i32 {
  %r = math.ipowi %x, %y : i32
  return %r : i32
}

// CALL: -e wrap 7 0
// ERR: divides by zero
func.func @wrap(%x: index, %n: index) -> index {
  %r = affine.apply affine_map<(x)[n] -> (x mod n)>(%x)[%n]
  return %r : index
}

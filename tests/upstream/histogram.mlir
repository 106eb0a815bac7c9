// Counts unsigned bytes.
// ARGUMENTS: Lxi8 written:256xi32
func.func @run(%bytes: memref<?xi8>, %counts: memref<256xi32>) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %n = memref.dim %bytes, %c0 : memref<?xi8>
  affine.for %i = 0 to %n {
    %byte = affine.load %bytes[%i] : memref<?xi8>
    %bin = arith.index_castui %byte : i8 to index
    %old = memref.load %counts[%bin] : memref<256xi32>
    %new = arith.addi %old, %one : i32
    memref.store %new, %counts[%bin] : memref<256xi32>
  }
  return
}

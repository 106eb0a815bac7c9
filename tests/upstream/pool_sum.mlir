// Sums of overlapping windows of bytes, widened to 32 bits.
// ARGUMENTS: NxKx12xi8 written:NxKx10xi32
func.func @run(%x: memref<?x?x12xi8>, %out: memref<?x?x10xi32>) {
  %window = memref.alloca() : memref<3xi32>
  linalg.pooling_ncw_sum ins(%x, %window : memref<?x?x12xi8>, memref<3xi32>) outs(%out : memref<?x?x10xi32>)
  return
}

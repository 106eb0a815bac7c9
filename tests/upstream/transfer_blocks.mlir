// Transposes in 4x8 blocks, which overhang both edges.
// ARGUMENTS: NxMxf32 written:MxNxf32
func.func @run(%x: memref<?x?xf32>, %y: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %pad = arith.constant 0.0 : f32
  %n = memref.dim %x, %c0 : memref<?x?xf32>
  %m = memref.dim %x, %c1 : memref<?x?xf32>
  scf.for %i = %c0 to %n step %c4 {
    scf.for %j = %c0 to %m step %c8 {
      %block = vector.transfer_read %x[%i, %j], %pad : memref<?x?xf32>, vector<4x8xf32>
      %turned = vector.transpose %block, [1, 0] : vector<4x8xf32> to vector<8x4xf32>
      vector.transfer_write %turned, %y[%j, %i] : vector<8x4xf32>, memref<?x?xf32>
    }
  }
  return
}

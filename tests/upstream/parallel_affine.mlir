// Reverses each row in an `affine.parallel`, and adds to one cell atomically.
// ARGUMENTS: NxMxf32 written:NxMxf32 written:1xf32
func.func @run(%x: memref<?x?xf32>, %y: memref<?x?xf32>, %total: memref<1xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %x, %c0 : memref<?x?xf32>
  %m = memref.dim %x, %c1 : memref<?x?xf32>
  affine.parallel (%i) = (0) to (symbol(%n)) {
    affine.parallel (%j) = (0) to (symbol(%m)) {
      %v = affine.load %x[%i, symbol(%m) - 1 - %j] : memref<?x?xf32>
      affine.store %v, %y[%i, %j] : memref<?x?xf32>
    }
    %first = affine.load %y[%i, 0] : memref<?x?xf32>
    %old = memref.atomic_rmw addf %first, %total[%c0] : (f32, memref<1xf32>) -> f32
  }
  return
}

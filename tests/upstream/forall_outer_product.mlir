// An outer product in a two-dimensional `scf.forall` on memrefs.
// ARGUMENTS: Nxf64 Mxf64 written:NxMxf64
func.func @run(%x: memref<?xf64>, %y: memref<?xf64>, %out: memref<?x?xf64>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?xf64>
  %m = memref.dim %y, %c0 : memref<?xf64>
  scf.forall (%i, %j) in (%n, %m) {
    %a = memref.load %x[%i] : memref<?xf64>
    %b = memref.load %y[%j] : memref<?xf64>
    %product = arith.mulf %a, %b : f64
    memref.store %product, %out[%i, %j] : memref<?x?xf64>
  }
  return
}

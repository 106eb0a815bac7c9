// A five-point stencil in affine loops.
// ARGUMENTS: NxMxf64 written:NxMxf64
func.func @run(%a: memref<?x?xf64>, %b: memref<?x?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %weight = arith.constant 0.2 : f64
  %n = memref.dim %a, %c0 : memref<?x?xf64>
  %m = memref.dim %a, %c1 : memref<?x?xf64>
  affine.for %i = 1 to affine_map<()[n] -> (n - 1)>()[%n] {
    affine.for %j = 1 to affine_map<()[m] -> (m - 1)>()[%m] {
      %centre = affine.load %a[%i, %j] : memref<?x?xf64>
      %up = affine.load %a[%i - 1, %j] : memref<?x?xf64>
      %down = affine.load %a[%i + 1, %j] : memref<?x?xf64>
      %left = affine.load %a[%i, %j - 1] : memref<?x?xf64>
      %right = affine.load %a[%i, %j + 1] : memref<?x?xf64>
      %0 = arith.addf %centre, %up : f64
      %1 = arith.addf %0, %down : f64
      %2 = arith.addf %1, %left : f64
      %3 = arith.addf %2, %right : f64
      %4 = arith.mulf %3, %weight : f64
      affine.store %4, %b[%i, %j] : memref<?x?xf64>
    }
  }
  return
}

func.func @differences(%x: memref<?xf64>) -> index {
  %c0 = index.constant 0
  %size = memref.dim %x, %c0 : memref<?xf64>
  affine.for %i = 1 to %size {
    %left = affine.load %x[%i - 1] : memref<?xf64>
    %right = affine.load %x[%i] : memref<?xf64>
    %z = complex.create %left, %right : complex<f64>
    %length = complex.abs %z : complex<f64>
    affine.store %length, %x[%i] : memref<?xf64>
  }
  %twice = index.add %size, %size
  return %twice : index
}

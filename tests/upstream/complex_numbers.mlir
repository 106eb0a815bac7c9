// Products, quotients and moduli of complex numbers.
// ARGUMENTS: Lx2xf64 written:Lx2xf64
// NEAR: 1e-14
func.func @run(%x: memref<?x2xf64>, %y: memref<?x2xf64>) {
  %c0 = arith.constant 0 : index
  %shift = complex.constant [0.3, -1.7] : complex<f64>
  %n = memref.dim %x, %c0 : memref<?x2xf64>
  affine.for %i = 0 to %n {
    %re = affine.load %x[%i, 0] : memref<?x2xf64>
    %im = affine.load %x[%i, 1] : memref<?x2xf64>
    %z = complex.create %re, %im : complex<f64>
    %square = complex.mul %z, %z : complex<f64>
    %moved = complex.add %z, %shift : complex<f64>
    %ratio = complex.div %square, %moved : complex<f64>
    %modulus = complex.abs %ratio : complex<f64>
    %part = complex.im %ratio : complex<f64>
    affine.store %modulus, %y[%i, 0] : memref<?x2xf64>
    affine.store %part, %y[%i, 1] : memref<?x2xf64>
  }
  return
}

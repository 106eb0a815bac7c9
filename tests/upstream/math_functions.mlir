// Functions that the `mg` dialect has, and some that it lacks.
// ARGUMENTS: Lxf64 written:Lx6xf64
// NEAR: 1e-14
func.func @run(%x: memref<?xf64>, %y: memref<?x6xf64>) {
  %c0 = arith.constant 0 : index
  %three = arith.constant 3 : i32
  %n = memref.dim %x, %c0 : memref<?xf64>
  affine.for %i = 0 to %n {
    %v = affine.load %x[%i] : memref<?xf64>
    %0 = math.exp %v : f64
    %1 = math.cbrt %0 : f64
    %2 = math.atan %v : f64
    %3 = math.fpowi %v, %three : f64, i32
    %4 = math.roundeven %v : f64
    %5 = math.rsqrt %0 : f64
    %all = vector.from_elements %0, %1, %2, %3, %4, %5 : vector<6xf64>
    vector.store %all, %y[%i, %c0] : memref<?x6xf64>, vector<6xf64>
  }
  return
}

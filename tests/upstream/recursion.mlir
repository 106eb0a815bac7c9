// A pairwise sum that calls itself on halves, and counts its calls in a global.
// ARGUMENTS: Lxf64 written:2xf64
memref.global "private" @calls : memref<f64> = dense<0.0>
func.func private @sum(%x: memref<?xf64>, %start: index, %end: index) -> f64 {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1.0 : f64
  %calls = memref.get_global @calls : memref<f64>
  %before = memref.load %calls[] : memref<f64>
  %after = arith.addf %before, %one : f64
  memref.store %after, %calls[] : memref<f64>
  %length = arith.subi %end, %start : index
  %single = arith.cmpi eq, %length, %c1 : index
  %r = scf.if %single -> f64 {
    %v = memref.load %x[%start] : memref<?xf64>
    scf.yield %v : f64
  } else {
    %half = arith.shrui %length, %c1 : index
    %middle = arith.addi %start, %half : index
    %left = func.call @sum(%x, %start, %middle) : (memref<?xf64>, index, index) -> f64
    %right = func.call @sum(%x, %middle, %end) : (memref<?xf64>, index, index) -> f64
    %both = arith.addf %left, %right : f64
    scf.yield %both : f64
  }
  return %r : f64
}
func.func @run(%x: memref<?xf64>, %out: memref<2xf64>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?xf64>
  %sum = call @sum(%x, %c0, %n) : (memref<?xf64>, index, index) -> f64
  %calls = memref.get_global @calls : memref<f64>
  %count = memref.load %calls[] : memref<f64>
  affine.store %sum, %out[0] : memref<2xf64>
  affine.store %count, %out[1] : memref<2xf64>
  return
}

// A sparse matrix, whose rows have lengths and columns of their own, times a vector.
// ARGUMENTS: Nxi32<M NxMxi32<K NxMxf64 Kxf64 written:Nxf64
func.func @run(%lengths: memref<?xi32>, %columns: memref<?x?xi32>, %values: memref<?x?xf64>,
               %x: memref<?xf64>, %y: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f64
  %n = memref.dim %y, %c0 : memref<?xf64>
  scf.for %i = %c0 to %n step %c1 {
    %word = memref.load %lengths[%i] : memref<?xi32>
    %length = arith.index_cast %word : i32 to index
    %sum = scf.for %k = %c0 to %length step %c1 iter_args(%sum = %zero) -> f64 {
      %column = memref.load %columns[%i, %k] : memref<?x?xi32>
      %j = arith.index_cast %column : i32 to index
      %a = memref.load %values[%i, %k] : memref<?x?xf64>
      %b = memref.load %x[%j] : memref<?xf64>
      %product = arith.mulf %a, %b : f64
      %next = arith.addf %sum, %product : f64
      scf.yield %next : f64
    }
    memref.store %sum, %y[%i] : memref<?xf64>
  }
  return
}

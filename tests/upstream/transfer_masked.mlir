// Sums rows with `vector.mask` round the transfer and the reduction.
// ARGUMENTS: NxMxf32 written:Nxf32
func.func @run(%x: memref<?x?xf32>, %sums: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0.0 : f32
  %n = memref.dim %x, %c0 : memref<?x?xf32>
  %m = memref.dim %x, %c1 : memref<?x?xf32>
  scf.for %i = %c0 to %n step %c1 {
    %sum = scf.for %j = %c0 to %m step %c8 iter_args(%sum = %zero) -> f32 {
      %left = arith.subi %m, %j : index
      %mask = vector.create_mask %left : vector<8xi1>
      %v = vector.mask %mask {
        vector.transfer_read %x[%i, %j], %zero {in_bounds = [true]} : memref<?x?xf32>, vector<8xf32>
      } : vector<8xi1> -> vector<8xf32>
      %next = vector.mask %mask { vector.reduction <add>, %v, %sum : vector<8xf32> into f32 } : vector<8xi1> -> f32
      scf.yield %next : f32
    }
    memref.store %sum, %sums[%i] : memref<?xf32>
  }
  return
}

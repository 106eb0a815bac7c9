// Keeps the positive elements, at the front.
// ARGUMENTS: Lxf32 written:Lxf32
func.func @run(%x: memref<?xf32>, %kept: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %pad = arith.constant 0.0 : f32
  %zeros = arith.constant dense<0.0> : vector<16xf32>
  %n = memref.dim %x, %c0 : memref<?xf32>
  %count = scf.for %i = %c0 to %n step %c16 iter_args(%at = %c0) -> index {
    %v = vector.transfer_read %x[%i], %pad : memref<?xf32>, vector<16xf32>
    %positive = arith.cmpf ogt, %v, %zeros : vector<16xf32>
    vector.compressstore %kept[%at], %positive, %v : memref<?xf32>, vector<16xi1>, vector<16xf32>
    %ones = arith.extui %positive : vector<16xi1> to vector<16xi32>
    %found = vector.reduction <add>, %ones : vector<16xi32> into i32
    %more = arith.index_cast %found : i32 to index
    %next = arith.addi %at, %more : index
    scf.yield %next : index
  }
  return
}

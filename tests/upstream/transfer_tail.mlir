// Vector transfers that run past the end of their arrays.
// ARGUMENTS: Lxf32 written:Lxf32
func.func @run(%x: memref<?xf32>, %y: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %pad = arith.constant 0.0 : f32
  %n = memref.dim %x, %c0 : memref<?xf32>
  scf.for %i = %c0 to %n step %c16 {
    %v = vector.transfer_read %x[%i], %pad : memref<?xf32>, vector<16xf32>
    %w = vector.fma %v, %v, %v : vector<16xf32>
    vector.transfer_write %w, %y[%i] : vector<16xf32>, memref<?xf32>
  }
  return
}

// Gathers and scatters eight lanes at a time, with a mask for the tail.
// ARGUMENTS: Kxf32 Lxi32<K written:Lxf32 written:Kxf32
func.func @run(%table: memref<?xf32>, %picks: memref<?xi32>, %out: memref<?xf32>, %doubled: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %far = arith.constant dense<1000000000> : vector<8xi32>
  %zeros = arith.constant dense<0.0> : vector<8xf32>
  %n = memref.dim %picks, %c0 : memref<?xi32>
  scf.for %i = %c0 to %n step %c8 {
    %left = arith.subi %n, %i : index
    %mask = vector.create_mask %left : vector<8xi1>
    %at = vector.maskedload %picks[%i], %mask, %far : memref<?xi32>, vector<8xi1>, vector<8xi32> into vector<8xi32>
    %v = vector.gather %table[%c0][%at], %mask, %zeros
        : memref<?xf32>, vector<8xi32>, vector<8xi1>, vector<8xf32> into vector<8xf32>
    vector.maskedstore %out[%i], %mask, %v : memref<?xf32>, vector<8xi1>, vector<8xf32>
    %twice = arith.addf %v, %v : vector<8xf32>
    vector.scatter %doubled[%c0][%at], %mask, %twice : memref<?xf32>, vector<8xi32>, vector<8xi1>, vector<8xf32>
  }
  return
}

// Moves lanes about, and picks one at a position known only at run time.
// ARGUMENTS: Lx8xi32 written:Lx8xi32
func.func @run(%x: memref<?x8xi32>, %y: memref<?x8xi32>) {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : index
  %n = memref.dim %x, %c0 : memref<?x8xi32>
  affine.for %i = 0 to %n {
    %v = vector.load %x[%i, %c0] : memref<?x8xi32>, vector<8xi32>
    %even, %odd = vector.deinterleave %v : vector<8xi32> -> vector<4xi32>
    %mixed = vector.shuffle %even, %odd [7, 0, 5, 2, 3, 4, 1, 6] : vector<4xi32>, vector<4xi32>
    %grid = vector.shape_cast %mixed : vector<8xi32> to vector<2x4xi32>
    %corner = vector.extract_strided_slice %grid {offsets = [0, 2], sizes = [2, 2], strides = [1, 1]}
        : vector<2x4xi32> to vector<2x2xi32>
    %moved = vector.insert_strided_slice %corner, %grid {offsets = [0, 0], strides = [1, 1]}
        : vector<2x2xi32> into vector<2x4xi32>
    %flat = vector.shape_cast %moved : vector<2x4xi32> to vector<8xi32>
    %lane = arith.andi %i, %c7 : index
    %picked = vector.extract %v[%lane] : i32 from vector<8xi32>
    %w = vector.insert %picked, %flat[3] : i32 into vector<8xi32>
    vector.store %w, %y[%i, %c0] : memref<?x8xi32>, vector<8xi32>
  }
  return
}

// A batch of small matrix products, each one `vector.contract`, and the row maxima of each.
// ARGUMENTS: Nx4x8xf32 Nx8x8xf32 written:Nx4x8xf32 written:Nx4xf32
#product = {
  indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
func.func @run(%a: memref<?x4x8xf32>, %b: memref<?x8x8xf32>, %c: memref<?x4x8xf32>, %maxima: memref<?x4xf32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %zeros = arith.constant dense<0.0> : vector<4x8xf32>
  %lowest = arith.constant dense<-1.0e9> : vector<4xf32>
  %n = memref.dim %a, %c0 : memref<?x4x8xf32>
  affine.for %i = 0 to %n {
    %x = vector.transfer_read %a[%i, %c0, %c0], %pad {in_bounds = [true, true]} : memref<?x4x8xf32>, vector<4x8xf32>
    %y = vector.transfer_read %b[%i, %c0, %c0], %pad {in_bounds = [true, true]} : memref<?x8x8xf32>, vector<8x8xf32>
    %z = vector.contract #product %x, %y, %zeros : vector<4x8xf32>, vector<8x8xf32> into vector<4x8xf32>
    vector.transfer_write %z, %c[%i, %c0, %c0] {in_bounds = [true, true]} : vector<4x8xf32>, memref<?x4x8xf32>
    %top = vector.multi_reduction <maximumf>, %z, %lowest [1] : vector<4x8xf32> to vector<4xf32>
    affine.vector_store %top, %maxima[%i, 0] : memref<?x4xf32>, vector<4xf32>
  }
  return
}

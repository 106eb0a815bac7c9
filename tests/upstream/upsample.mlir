// Indexing maps with a division and a remainder.
// ARGUMENTS: Nx4xf32 3xf32 written:Nx8xf32
func.func @run(%x: memref<?x?xf32>, %pattern: memref<?xf32>, %y: memref<?x?xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j floordiv 2)>, affine_map<(i, j) -> ((i + j) mod 3)>,
                                   affine_map<(i, j) -> (i, j)>],
                  iterator_types = ["parallel", "parallel"]}
      ins(%x, %pattern : memref<?x?xf32>, memref<?xf32>) outs(%y : memref<?x?xf32>) {
  ^bb0(%v: f32, %p: f32, %unused: f32):
    %sum = arith.addf %v, %p : f32
    linalg.yield %sum : f32
  }
  return
}

// A softmax of each row, in generic ops.
// ARGUMENTS: NxMxf32
// NEAR: 1e-5
#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#by_row = {indexing_maps = [#all, #row, #all], iterator_types = ["parallel", "parallel"]}
func.func @run(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %lowest = arith.constant 0xFF800000 : f32
  %n = tensor.dim %x, %c0 : tensor<?x?xf32>
  %m = tensor.dim %x, %c1 : tensor<?x?xf32>
  %column = tensor.empty(%n) : tensor<?xf32>
  %empty = tensor.empty(%n, %m) : tensor<?x?xf32>
  %floor = linalg.fill ins(%lowest : f32) outs(%column : tensor<?xf32>) -> tensor<?xf32>
  %top = linalg.reduce { arith.maximumf } ins(%x : tensor<?x?xf32>) outs(%floor : tensor<?xf32>) dimensions = [1]
  %e = linalg.generic #by_row ins(%x, %top : tensor<?x?xf32>, tensor<?xf32>) outs(%empty : tensor<?x?xf32>) {
  ^bb0(%v: f32, %greatest: f32, %unused: f32):
    %below = arith.subf %v, %greatest : f32
    %power = math.exp %below : f32
    linalg.yield %power : f32
  } -> tensor<?x?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%column : tensor<?xf32>) -> tensor<?xf32>
  %sums = linalg.reduce { arith.addf } ins(%e : tensor<?x?xf32>) outs(%zeros : tensor<?xf32>) dimensions = [1]
  %r = linalg.generic #by_row ins(%e, %sums : tensor<?x?xf32>, tensor<?xf32>) outs(%empty : tensor<?x?xf32>) {
  ^bb0(%v: f32, %sum: f32, %unused: f32):
    %share = arith.divf %v, %sum : f32
    linalg.yield %share : f32
  } -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

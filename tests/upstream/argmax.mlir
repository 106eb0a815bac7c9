// A reduction with two results: each row's greatest element, and where it first is.
// ARGUMENTS: NxMxf32
#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func @run(%x: tensor<?x?xf32>) -> (tensor<?xf32>, tensor<?xi64>) {
  %c0 = arith.constant 0 : index
  %lowest = arith.constant 0xFF800000 : f32
  %nowhere = arith.constant -1 : i64
  %n = tensor.dim %x, %c0 : tensor<?x?xf32>
  %values = tensor.splat %lowest[%n] : tensor<?xf32>
  %places = tensor.splat %nowhere[%n] : tensor<?xi64>
  %r:2 = linalg.generic {indexing_maps = [#all, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%x : tensor<?x?xf32>) outs(%values, %places : tensor<?xf32>, tensor<?xi64>) {
  ^bb0(%v: f32, %best: f32, %at: i64):
    %j = linalg.index 1 : index
    %here = arith.index_cast %j : index to i64
    %better = arith.cmpf ogt, %v, %best : f32
    %value = arith.select %better, %v, %best : f32
    %place = arith.select %better, %here, %at : i64
    linalg.yield %value, %place : f32, i64
  } -> (tensor<?xf32>, tensor<?xi64>)
  return %r#0, %r#1 : tensor<?xf32>, tensor<?xi64>
}

// Repeats the edges, by clamping indices.
// ARGUMENTS: NxMxf32
#clamp = affine_map<(i)[n] -> (i - 2, n - 1)>
func.func @run(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %n = tensor.dim %x, %c0 : tensor<?x?xf32>
  %m = tensor.dim %x, %c1 : tensor<?x?xf32>
  %rows = arith.addi %n, %c4 : index
  %columns = arith.addi %m, %c4 : index
  %r = tensor.generate %rows, %columns {
  ^bb0(%i: index, %j: index):
    %a = affine.min #clamp(%i)[%n]
    %b = affine.min #clamp(%j)[%m]
    %row = arith.maxsi %a, %c0 : index
    %column = arith.maxsi %b, %c0 : index
    %v = tensor.extract %x[%row, %column] : tensor<?x?xf32>
    tensor.yield %v : f32
  } : tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

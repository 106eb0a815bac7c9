// A batched product of a transposed operand, onto a broadcast bias.
// ARGUMENTS: 3xKxNxf64 3xKxMxf64 Mxf64
!t = tensor<3x?x?xf64>
func.func @run(%a: !t, %b: !t, %bias: tensor<?xf64>) -> !t {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k = tensor.dim %a, %c1 : !t
  %n = tensor.dim %a, %c2 : !t
  %m = tensor.dim %b, %c2 : !t
  %room = tensor.empty(%n, %k) : !t
  %turned = linalg.transpose ins(%a : !t) outs(%room : !t) permutation = [0, 2, 1]
  %empty = tensor.empty(%n, %m) : !t
  %start = linalg.broadcast ins(%bias : tensor<?xf64>) outs(%empty : !t) dimensions = [0, 1]
  %product = linalg.batch_matmul ins(%turned, %b : !t, !t) outs(%start : !t) -> !t
  %r = linalg.elementwise kind = #linalg.elementwise_kind<abs> ins(%product : !t) outs(%empty : !t) -> !t
  return %r : !t
}

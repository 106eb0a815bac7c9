// A product of bytes with zero points, added to a tensor argument.
// ARGUMENTS: NxKxi8 KxMxi8 NxMxi32
func.func @run(%a: tensor<?x?xi8>, %b: tensor<?x?xi8>, %c: tensor<?x?xi32> {bufferization.writable = false})
    -> tensor<?x?xi32> {
  %left = arith.constant 3 : i32
  %right = arith.constant -5 : i32
  %r = linalg.quantized_matmul ins(%a, %b, %left, %right : tensor<?x?xi8>, tensor<?x?xi8>, i32, i32)
                               outs(%c : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}

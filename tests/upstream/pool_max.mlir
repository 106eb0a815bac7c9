// The maximum of each 2x2 window.
// ARGUMENTS: Nx8x8xMxf32
func.func @run(%x: tensor<?x8x8x?xf32>) -> tensor<?x4x4x?xf32> {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %lowest = arith.constant 0xFF800000 : f32
  %n = tensor.dim %x, %c0 : tensor<?x8x8x?xf32>
  %m = tensor.dim %x, %c3 : tensor<?x8x8x?xf32>
  %window = tensor.empty() : tensor<2x2xf32>
  %empty = tensor.empty(%n, %m) : tensor<?x4x4x?xf32>
  %start = linalg.fill ins(%lowest : f32) outs(%empty : tensor<?x4x4x?xf32>) -> tensor<?x4x4x?xf32>
  %r = linalg.pooling_nhwc_max {strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
         ins(%x, %window : tensor<?x8x8x?xf32>, tensor<2x2xf32>)
         outs(%start : tensor<?x4x4x?xf32>) -> tensor<?x4x4x?xf32>
  return %r : tensor<?x4x4x?xf32>
}

// A valid convolution of one plane.
// ARGUMENTS: NxMxf32 3x3xf32
func.func @run(%image: tensor<?x?xf32>, %filter: tensor<3x3xf32>) -> tensor<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %image, %c0 : tensor<?x?xf32>
  %m = tensor.dim %image, %c1 : tensor<?x?xf32>
  %rows = arith.subi %n, %c2 : index
  %columns = arith.subi %m, %c2 : index
  %zeros = tensor.splat %zero[%rows, %columns] : tensor<?x?xf32>
  %r = linalg.conv_2d ins(%image, %filter : tensor<?x?xf32>, tensor<3x3xf32>)
                      outs(%zeros : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

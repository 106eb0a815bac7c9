// A convolution of channels with a stride and a dilation, in static sizes.
// ARGUMENTS: 1x21x21x8xf32 3x3x8x16xf32
func.func @run(%image: tensor<1x21x21x8xf32>, %filter: tensor<3x3x8x16xf32>) -> tensor<1x9x9x16xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<1x9x9x16xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<1x9x9x16xf32>) -> tensor<1x9x9x16xf32>
  %r = linalg.conv_2d_nhwc_hwcf {strides = dense<2> : tensor<2xi64>, dilations = dense<2> : tensor<2xi64>}
         ins(%image, %filter : tensor<1x21x21x8xf32>, tensor<3x3x8x16xf32>)
         outs(%zeros : tensor<1x9x9x16xf32>) -> tensor<1x9x9x16xf32>
  return %r : tensor<1x9x9x16xf32>
}

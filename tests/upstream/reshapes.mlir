// Collapses, concatenates, expands and reshapes.
// ARGUMENTS: Nx6xf32 Mx6xf32
func.func @run(%a: tensor<?x6xf32>, %b: tensor<?x6xf32>) -> (tensor<?x2x3xf32>, tensor<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c6 = arith.constant 6 : index
  %both = tensor.concat dim(0) %a, %b, %a : (tensor<?x6xf32>, tensor<?x6xf32>, tensor<?x6xf32>) -> tensor<?x6xf32>
  %n = tensor.dim %both, %c0 : tensor<?x6xf32>
  %split = tensor.expand_shape %both [[0], [1, 2]] output_shape [%n, 2, 3] : tensor<?x6xf32> into tensor<?x2x3xf32>
  %m = tensor.dim %b, %c0 : tensor<?x6xf32>
  %flat = tensor.collapse_shape %b [[0, 1]] : tensor<?x6xf32> into tensor<?xf32>
  %shape = tensor.from_elements %c6, %m : tensor<2xindex>
  %wide = tensor.reshape %flat(%shape) : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return %split, %wide : tensor<?x2x3xf32>, tensor<?x?xf32>
}

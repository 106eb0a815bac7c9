// Both factors are views of one vector, and read the same element of it.
// CALL: '[1, 2, 3]'
// OUT: [[14, 14],
// OUT:  [14, 14]]
func.func @gram(%v: tensor<?xf32>) -> tensor<2x2xf32> {
  %rows = mg.broadcast %v : tensor<?xf32> -> tensor<2x?xf32>
  %columns = mg.transpose %rows : tensor<2x?xf32> to tensor<?x2xf32>
  %product = mg.matmul %rows, %columns : tensor<2x?xf32>, tensor<?x2xf32> -> tensor<2x2xf32>
  return %product : tensor<2x2xf32>
}

// Adds two matrices.
//
// CALL: '[[1,2],[3,4]]' '[[5,6],[7,8]]'
// OUT: [[6, 8],
// OUT:  [10, 12]]
func.func @add_tensors(%a: tensor<2x2xf64>, %b: tensor<2x2xf64>) -> tensor<2x2xf64> {
  %sum = mg.add %a, %b : tensor<2x2xf64>, tensor<2x2xf64> -> tensor<2x2xf64>
  return %sum : tensor<2x2xf64>
}

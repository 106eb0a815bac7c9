// CALL: -e same '[1, 2]'
// OUT: [1, 2]
func.func @same(%a: tensor<?xindex>) -> tensor<?xindex> {
  return %a : tensor<?xindex>
}

// CALL: -e views '[[1, 2], [3, 4]]'
// OUT: [[1, 3],
// OUT:  [2, 4]]
// OUT: [2, 4]
// OUT: [3, 7]
func.func @views(%a: tensor<2x2xindex>) -> (tensor<2x2xindex>, tensor<2xindex>, tensor<2xindex>) {
  %zeros = arith.constant dense<0> : tensor<2x2xindex>
  %turned = linalg.transpose ins(%a : tensor<2x2xindex>) outs(%zeros : tensor<2x2xindex>) permutation = [1, 0]
  %row = tensor.extract_slice %a[0, 0] [1, 2] [1, 1] : tensor<2x2xindex> to tensor<2xindex>
  %twice = arith.addi %row, %row : tensor<2xindex>
  %none = arith.constant dense<0> : tensor<2xindex>
  %sums = linalg.reduce { arith.addi } ins(%a : tensor<2x2xindex>) outs(%none : tensor<2xindex>) dimensions = [1]
  return %turned, %twice, %sums : tensor<2x2xindex>, tensor<2xindex>, tensor<2xindex>
}

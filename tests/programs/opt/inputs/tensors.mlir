func.func @tail_roots(%x: tensor<4xf64>) -> tensor<3xf64> {
  %tail = tensor.extract_slice %x[1] [3] [1] : tensor<4xf64> to tensor<3xf64>
  %roots = math.sqrt %tail : tensor<3xf64>
  return %roots : tensor<3xf64>
}

// examples/add_tensors.mlir and its two arguments, in a form that mlir-runner can run.
func.func private @printMemrefF64(tensor<*xf64>)

func.func @main() {
  %a = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf64>
  %b = arith.constant dense<[[5.0, 6.0], [7.0, 8.0]]> : tensor<2x2xf64>
  %empty = tensor.empty() : tensor<2x2xf64>
  %sum = linalg.add ins(%a, %b : tensor<2x2xf64>, tensor<2x2xf64>) outs(%empty : tensor<2x2xf64>) -> tensor<2x2xf64>
  %unranked = tensor.cast %sum : tensor<2x2xf64> to tensor<*xf64>
  call @printMemrefF64(%unranked) : (tensor<*xf64>) -> ()
  return
}

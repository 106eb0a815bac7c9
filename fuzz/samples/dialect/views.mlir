func.func @f(%a: tensor<2x3xf64>) {
  %t = mg.transpose %a : tensor<2x3xf64> to tensor<3x2xf64>
  %r = "mg.reduce"(%a) <{kind = "sum"}> {axis = 1} : (tensor<2x3xf64>) -> tensor<2x1xf64>
  %b = mg.broadcast %r : tensor<2x1xf64> -> tensor<2x4xf64>
  %p = mg.permute %a {permutation = array<i64: 1, 0>} : tensor<2x3xf64> -> tensor<3x2xf64>
  %f = mg.reshape %a : tensor<2x3xf64> -> tensor<?xf64>
  %s = mg.slice %f {start = array<i64: -1>, stop = array<i64: 0>, step = array<i64: -2>} : tensor<?xf64> -> tensor<?xf64>
  %m = mg.matmul %a, %t : tensor<2x3xf64>, tensor<3x2xf64> -> tensor<2x2xf64>
  return
}

// Reductions keep their axis, and an empty one gives the identity. The outputs are NumPy's.

// CALL: -e floats '[[1,-2,3],[4,-5,8]]'
// OUT: [[5, -7, 11]]
// OUT: [[4, -2, 8]]
// OUT: [[1, -5, 3]]
// OUT: [[2.5, -3.5, 5.5]]
// OUT: [[4, 10, 24]]
// OUT: [[0.6666666666666666],
// OUT:  [2.3333333333333335]]
// OUT: [[1.5]]
// CALL: -e floats '[[1,nan],[nan,2]]'
// OUT: [[nan, nan]]
// OUT: [[nan, nan]]
// OUT: [[nan, nan]]
// OUT: [[nan, nan]]
// OUT: [[nan, nan]]
// OUT: [[nan],
// OUT:  [nan]]
// OUT: [[nan]]
// CALL: -e floats 0x2xf64=
// OUT: [[0, 0]]
// OUT: [[-inf, -inf]]
// OUT: [[inf, inf]]
// OUT: [[nan, nan]]
// OUT: [[1, 1]]
// OUT: []
// OUT: [[nan]]
func.func @floats(%a: tensor<?x?xf64>)
    -> (tensor<1x?xf64>, tensor<1x?xf64>, tensor<1x?xf64>, tensor<1x?xf64>, tensor<1x?xf64>, tensor<?x?xf64>,
        tensor<1x1xf64>) {
  %sum_0 = mg.reduce %a {kind = "sum", axis = 0 : i64} : tensor<?x?xf64> -> tensor<1x?xf64>
  %max_0 = mg.reduce %a {kind = "max", axis = 0 : i64} : tensor<?x?xf64> -> tensor<1x?xf64>
  %min_0 = mg.reduce %a {kind = "min", axis = 0 : i64} : tensor<?x?xf64> -> tensor<1x?xf64>
  %mean_0 = mg.reduce %a {kind = "mean", axis = 0 : i64} : tensor<?x?xf64> -> tensor<1x?xf64>
  %prod_0 = mg.reduce %a {kind = "prod", axis = 0 : i64} : tensor<?x?xf64> -> tensor<1x?xf64>
  %mean_1 = mg.reduce %a {kind = "mean", axis = 1 : i64} : tensor<?x?xf64> -> tensor<?x?xf64>
  %mean = mg.reduce %a {kind = "mean"} : tensor<?x?xf64> -> tensor<1x1xf64>
  return %sum_0, %max_0, %min_0, %mean_0, %prod_0, %mean_1, %mean
      : tensor<1x?xf64>, tensor<1x?xf64>, tensor<1x?xf64>, tensor<1x?xf64>, tensor<1x?xf64>, tensor<?x?xf64>,
        tensor<1x1xf64>
}

// CALL: -e signed '[100,100,-3]'
// OUT: [-59]
// OUT: [100]
// OUT: [-3]
// OUT: [-48]
// CALL: -e signed 0xi8=
// OUT: [0]
// OUT: [-128]
// OUT: [127]
// OUT: [1]
func.func @signed(%a: tensor<?xi8>)
    -> (tensor<1xi8>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) {
  %sum = mg.reduce %a {kind = "sum"} : tensor<?xi8> -> tensor<1xi8>
  %max = mg.reduce %a {kind = "max"} : tensor<?xi8> -> tensor<1xi8>
  %min = mg.reduce %a {kind = "min"} : tensor<?xi8> -> tensor<1xi8>
  %prod = mg.reduce %a {kind = "prod"} : tensor<?xi8> -> tensor<1xi8>
  return %sum, %max, %min, %prod : tensor<1xi8>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>
}

// CALL: -e unsigned '[65535,7]'
// OUT: [65535]
// OUT: [7]
// CALL: -e unsigned 0xui16=
// OUT: [0]
// OUT: [65535]
func.func @unsigned(%a: tensor<?xui16>)
    -> (tensor<1xui16>, tensor<1xui16>) {
  %max_0 = mg.reduce %a {kind = "max", axis = 0 : i64} : tensor<?xui16> -> tensor<1xui16>
  %min_0 = mg.reduce %a {kind = "min", axis = 0 : i64} : tensor<?xui16> -> tensor<1xui16>
  return %max_0, %min_0 : tensor<1xui16>, tensor<1xui16>
}

// CALL: -e single '2.5'
// OUT: 2.5
func.func @single(%a: tensor<f32>) -> tensor<f32> {
  %mean = mg.reduce %a {kind = "mean"} : tensor<f32> -> tensor<f32>
  return %mean : tensor<f32>
}

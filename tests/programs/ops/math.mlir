// Each math op reaches its own function. The outputs are NumPy's, and Python's for erf.

// CALL: -e functions '[0.25,2.5]' '[3,-1.5]'
// NEAR: 1e-15
// OUT: [0.5, 1.5811388300841898]
// OUT: [1.2840254166877414, 12.182493960703473]
// OUT: [-1.3862943611198906, 0.9162907318741551]
// OUT: [0.2840254166877415, 11.182493960703473]
// OUT: [0.22314355131420976, 1.252762968495368]
// OUT: [0.24491866240370913, 0.9866142981514303]
// OUT: [0.24740395925452294, 0.5984721441039565]
// OUT: [0.9689124217106447, -0.8011436155469337]
// OUT: [0.2763263901682369, 0.999593047982555]
// OUT: [0, 2]
// OUT: [1, 3]
// OUT: [0.015625, 0.25298221281347033]
// OUT: [0.08314123188844123, 2.1112158270654806]
func.func @functions(%a: tensor<?xf64>, %b: tensor<?xf64>)
    -> (tensor<?xf64>, tensor<?xf64>, tensor<?xf64>, tensor<?xf64>, tensor<?xf64>, tensor<?xf64>,
        tensor<?xf64>, tensor<?xf64>, tensor<?xf64>, tensor<?xf64>, tensor<?xf64>, tensor<?xf64>,
        tensor<?xf64>) {
  %sqrt = mg.sqrt %a : tensor<?xf64> -> tensor<?xf64>
  %exp = mg.exp %a : tensor<?xf64> -> tensor<?xf64>
  %log = mg.log %a : tensor<?xf64> -> tensor<?xf64>
  %expm1 = mg.expm1 %a : tensor<?xf64> -> tensor<?xf64>
  %log1p = mg.log1p %a : tensor<?xf64> -> tensor<?xf64>
  %tanh = mg.tanh %a : tensor<?xf64> -> tensor<?xf64>
  %sin = mg.sin %a : tensor<?xf64> -> tensor<?xf64>
  %cos = mg.cos %a : tensor<?xf64> -> tensor<?xf64>
  %erf = mg.erf %a : tensor<?xf64> -> tensor<?xf64>
  %floor = mg.floor %a : tensor<?xf64> -> tensor<?xf64>
  %ceil = mg.ceil %a : tensor<?xf64> -> tensor<?xf64>
  %pow = mg.pow %a, %b : tensor<?xf64>, tensor<?xf64> -> tensor<?xf64>
  %atan2 = mg.atan2 %a, %b : tensor<?xf64>, tensor<?xf64> -> tensor<?xf64>
  return %sqrt, %exp, %log, %expm1, %log1p, %tanh, %sin, %cos, %erf, %floor, %ceil, %pow, %atan2
      : tensor<?xf64>, tensor<?xf64>, tensor<?xf64>, tensor<?xf64>, tensor<?xf64>, tensor<?xf64>,
        tensor<?xf64>, tensor<?xf64>, tensor<?xf64>, tensor<?xf64>, tensor<?xf64>, tensor<?xf64>,
        tensor<?xf64>
}

// RUN: mgcc opt %s --convert-mg-to-linalg
// CHECK-LABEL: func.func @square
// CHECK-NOT: math.powf
// CHECK: arith.mulf
// CALL: -e square '[-3, 1e200]'
// OUT: [9, inf]
func.func @square(%a: tensor<?xf64>) -> tensor<?xf64> {
  %two = mg.constant dense<2.0> : tensor<f64>
  %square = mg.pow %a, %two : tensor<?xf64>, tensor<f64> -> tensor<?xf64>
  return %square : tensor<?xf64>
}

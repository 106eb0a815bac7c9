// Arithmetic on floats, signed integers and unsigned integers. The outputs are NumPy's, with -0 below +0.

// CALL: -e floats '[1,-0,0,nan,-3,inf]' '[4,0,-0,1,nan,inf]'
// OUT: [5, 0, 0, nan, nan, inf]
// OUT: [-3, -0, 0, nan, nan, nan]
// OUT: [4, -0, -0, nan, nan, inf]
// OUT: [0.25, nan, nan, nan, nan, nan]
// OUT: [4, 0, 0, nan, nan, inf]
// OUT: [1, -0, -0, nan, nan, inf]
// OUT: [-1, 0, -0, nan, 3, -inf]
// OUT: [1, 0, 0, nan, 3, inf]
// OUT: [1, 0, 0, nan, 0, inf]
func.func @floats(%a: tensor<?xf64>, %b: tensor<?xf64>)
    -> (tensor<?xf64>, tensor<?xf64>, tensor<?xf64>, tensor<?xf64>, tensor<?xf64>, tensor<?xf64>,
        tensor<?xf64>, tensor<?xf64>, tensor<?xf64>) {
  %add = mg.add %a, %b : tensor<?xf64>, tensor<?xf64> -> tensor<?xf64>
  %sub = mg.sub %a, %b : tensor<?xf64>, tensor<?xf64> -> tensor<?xf64>
  %mul = mg.mul %a, %b : tensor<?xf64>, tensor<?xf64> -> tensor<?xf64>
  %div = mg.div %a, %b : tensor<?xf64>, tensor<?xf64> -> tensor<?xf64>
  %max = mg.max %a, %b : tensor<?xf64>, tensor<?xf64> -> tensor<?xf64>
  %min = mg.min %a, %b : tensor<?xf64>, tensor<?xf64> -> tensor<?xf64>
  %neg = mg.neg %a : tensor<?xf64> -> tensor<?xf64>
  %abs = mg.abs %a : tensor<?xf64> -> tensor<?xf64>
  %relu = mg.relu %a : tensor<?xf64> -> tensor<?xf64>
  return %add, %sub, %mul, %div, %max, %min, %neg, %abs, %relu
      : tensor<?xf64>, tensor<?xf64>, tensor<?xf64>, tensor<?xf64>, tensor<?xf64>, tensor<?xf64>,
        tensor<?xf64>, tensor<?xf64>, tensor<?xf64>
}

// CALL: -e signed '[127,-128,100,-5]' '[1,1,3,-7]'
// OUT: [-128, -127, 103, -12]
// OUT: [126, 127, 97, 2]
// OUT: [127, -128, 44, 35]
// OUT: [127, 1, 100, -5]
// OUT: [1, -128, 3, -7]
// OUT: [-127, -128, -100, 5]
// OUT: [127, -128, 100, 5]
// OUT: [127, 0, 100, 0]
func.func @signed(%a: tensor<?xi8>, %b: tensor<?xi8>)
    -> (tensor<?xi8>, tensor<?xi8>, tensor<?xi8>, tensor<?xi8>, tensor<?xi8>, tensor<?xi8>, tensor<?xi8>,
        tensor<?xi8>) {
  %add = mg.add %a, %b : tensor<?xi8>, tensor<?xi8> -> tensor<?xi8>
  %sub = mg.sub %a, %b : tensor<?xi8>, tensor<?xi8> -> tensor<?xi8>
  %mul = mg.mul %a, %b : tensor<?xi8>, tensor<?xi8> -> tensor<?xi8>
  %max = mg.max %a, %b : tensor<?xi8>, tensor<?xi8> -> tensor<?xi8>
  %min = mg.min %a, %b : tensor<?xi8>, tensor<?xi8> -> tensor<?xi8>
  %neg = mg.neg %a : tensor<?xi8> -> tensor<?xi8>
  %abs = mg.abs %a : tensor<?xi8> -> tensor<?xi8>
  %relu = mg.relu %a : tensor<?xi8> -> tensor<?xi8>
  return %add, %sub, %mul, %max, %min, %neg, %abs, %relu
      : tensor<?xi8>, tensor<?xi8>, tensor<?xi8>, tensor<?xi8>, tensor<?xi8>, tensor<?xi8>, tensor<?xi8>,
        tensor<?xi8>
}

// CALL: -e unsigned '[255,0,200,5]' '[1,1,100,130]'
// OUT: [0, 1, 44, 135]
// OUT: [254, 255, 100, 131]
// OUT: [255, 0, 32, 138]
// OUT: [255, 1, 200, 130]
// OUT: [1, 0, 100, 5]
// OUT: [1, 0, 56, 251]
// OUT: [255, 0, 200, 5]
// OUT: [255, 0, 200, 5]
func.func @unsigned(%a: tensor<?xui8>, %b: tensor<?xui8>)
    -> (tensor<?xui8>, tensor<?xui8>, tensor<?xui8>, tensor<?xui8>, tensor<?xui8>, tensor<?xui8>,
        tensor<?xui8>, tensor<?xui8>) {
  %add = mg.add %a, %b : tensor<?xui8>, tensor<?xui8> -> tensor<?xui8>
  %sub = mg.sub %a, %b : tensor<?xui8>, tensor<?xui8> -> tensor<?xui8>
  %mul = mg.mul %a, %b : tensor<?xui8>, tensor<?xui8> -> tensor<?xui8>
  %max = mg.max %a, %b : tensor<?xui8>, tensor<?xui8> -> tensor<?xui8>
  %min = mg.min %a, %b : tensor<?xui8>, tensor<?xui8> -> tensor<?xui8>
  %neg = mg.neg %a : tensor<?xui8> -> tensor<?xui8>
  %abs = mg.abs %a : tensor<?xui8> -> tensor<?xui8>
  %relu = mg.relu %a : tensor<?xui8> -> tensor<?xui8>
  return %add, %sub, %mul, %max, %min, %neg, %abs, %relu
      : tensor<?xui8>, tensor<?xui8>, tensor<?xui8>, tensor<?xui8>, tensor<?xui8>, tensor<?xui8>,
        tensor<?xui8>, tensor<?xui8>
}

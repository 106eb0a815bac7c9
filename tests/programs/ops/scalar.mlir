// `mg.scalar` rounds its value once to the element type, or wraps it.

// CALL: -e floats '[5,-0,inf]'
// OUT: [5.1, 0.1, inf]
// OUT: [5, 10, -inf]
// OUT: [0, -0, nan]
// OUT: [1.6666666, -0, inf]
// OUT: [0.2, -inf, 0]
func.func @floats(%a: tensor<?xf32>)
    -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %add = mg.scalar %a {op = "add", value = 0.1 : f64} : tensor<?xf32> -> tensor<?xf32>
  %sub = mg.scalar %a {op = "sub", value = 10.0 : f64, reversed = true} : tensor<?xf32> -> tensor<?xf32>
  %mul = mg.scalar %a {op = "mul", value = 0.0 : f64} : tensor<?xf32> -> tensor<?xf32>
  %div = mg.scalar %a {op = "div", value = 3 : i64} : tensor<?xf32> -> tensor<?xf32>
  %over = mg.scalar %a {op = "div", value = 1.0 : f32, reversed = true} : tensor<?xf32> -> tensor<?xf32>
  return %add, %sub, %mul, %div, %over
      : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
}

// This is 2^53 + 2^29 + 1. By way of an f64 it would be a tie, and round down to 2^53.
// CALL: -e rounded_once '[0]'
// OUT: [9007200000000000]
func.func @rounded_once(%a: tensor<?xf32>) -> tensor<?xf32> {
  %r = mg.scalar %a {op = "add", value = 9007199791611905 : i64} : tensor<?xf32> -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// CALL: -e integers '[0,250]'
// OUT: [44, 38]
// OUT: [1, 7]
// OUT: [0, 6]
func.func @integers(%a: tensor<?xui8>)
    -> (tensor<?xui8>, tensor<?xui8>, tensor<?xui8>) {
  %add = mg.scalar %a {op = "add", value = 300.0 : f64} : tensor<?xui8> -> tensor<?xui8>
  %sub = mg.scalar %a {op = "sub", value = 1 : i64, reversed = true} : tensor<?xui8> -> tensor<?xui8>
  %mul = mg.scalar %a {op = "mul", value = -1 : i32} : tensor<?xui8> -> tensor<?xui8>
  return %add, %sub, %mul : tensor<?xui8>, tensor<?xui8>, tensor<?xui8>
}

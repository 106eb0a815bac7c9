// Comparisons, logic and select. The outputs are NumPy's.

// CALL: -e floats '[1,2,3,nan,-0]' '[2,2,2,nan,0]'
// OUT: [0, 1, 1, 0, 1]
// OUT: [0, 0, 1, 0, 0]
// OUT: [1, 1, 0, 0, 1]
// OUT: [1, 0, 0, 0, 0]
// OUT: [0, 1, 0, 0, 1]
// OUT: [1, 0, 1, 1, 0]
func.func @floats(%a: tensor<?xf32>, %b: tensor<?xf32>)
    -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) {
  %ge = mg.ge %a, %b : tensor<?xf32>, tensor<?xf32> -> tensor<?xf32>
  %gt = mg.gt %a, %b : tensor<?xf32>, tensor<?xf32> -> tensor<?xf32>
  %le = mg.le %a, %b : tensor<?xf32>, tensor<?xf32> -> tensor<?xf32>
  %lt = mg.lt %a, %b : tensor<?xf32>, tensor<?xf32> -> tensor<?xf32>
  %eq = mg.eq %a, %b : tensor<?xf32>, tensor<?xf32> -> tensor<?xf32>
  %ne = mg.ne %a, %b : tensor<?xf32>, tensor<?xf32> -> tensor<?xf32>
  return %ge, %gt, %le, %lt, %eq, %ne
      : tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>
}

// CALL: -e signed '[-1,2,3]' '[2,2,-2]'
// OUT: [0, 1, 1]
// OUT: [0, 0, 1]
// OUT: [1, 1, 0]
// OUT: [1, 0, 0]
// OUT: [0, 1, 0]
// OUT: [1, 0, 1]
func.func @signed(%a: tensor<?xi32>, %b: tensor<?xi32>)
    -> (tensor<?xi1>, tensor<?xi1>, tensor<?xi1>, tensor<?xi1>, tensor<?xi1>, tensor<?xi1>) {
  %ge = mg.ge %a, %b : tensor<?xi32>, tensor<?xi32> -> tensor<?xi1>
  %gt = mg.gt %a, %b : tensor<?xi32>, tensor<?xi32> -> tensor<?xi1>
  %le = mg.le %a, %b : tensor<?xi32>, tensor<?xi32> -> tensor<?xi1>
  %lt = mg.lt %a, %b : tensor<?xi32>, tensor<?xi32> -> tensor<?xi1>
  %eq = mg.eq %a, %b : tensor<?xi32>, tensor<?xi32> -> tensor<?xi1>
  %ne = mg.ne %a, %b : tensor<?xi32>, tensor<?xi32> -> tensor<?xi1>
  return %ge, %gt, %le, %lt, %eq, %ne
      : tensor<?xi1>, tensor<?xi1>, tensor<?xi1>, tensor<?xi1>, tensor<?xi1>, tensor<?xi1>
}

// CALL: -e unsigned '[18446744073709551615,2,3]' '[2,2,9223372036854775808]'
// OUT: [1, 1, 0]
// OUT: [1, 0, 0]
// OUT: [0, 1, 1]
// OUT: [0, 0, 1]
// OUT: [0, 1, 0]
// OUT: [1, 0, 1]
func.func @unsigned(%a: tensor<?xui64>, %b: tensor<?xui64>)
    -> (tensor<?xui64>, tensor<?xui64>, tensor<?xui64>, tensor<?xui64>, tensor<?xui64>, tensor<?xui64>) {
  %ge = mg.ge %a, %b : tensor<?xui64>, tensor<?xui64> -> tensor<?xui64>
  %gt = mg.gt %a, %b : tensor<?xui64>, tensor<?xui64> -> tensor<?xui64>
  %le = mg.le %a, %b : tensor<?xui64>, tensor<?xui64> -> tensor<?xui64>
  %lt = mg.lt %a, %b : tensor<?xui64>, tensor<?xui64> -> tensor<?xui64>
  %eq = mg.eq %a, %b : tensor<?xui64>, tensor<?xui64> -> tensor<?xui64>
  %ne = mg.ne %a, %b : tensor<?xui64>, tensor<?xui64> -> tensor<?xui64>
  return %ge, %gt, %le, %lt, %eq, %ne
      : tensor<?xui64>, tensor<?xui64>, tensor<?xui64>, tensor<?xui64>, tensor<?xui64>, tensor<?xui64>
}

// CALL: -e booleans '[0,0,1,1]' '[0,1,0,1]'
// OUT: [0, 0, 0, 1]
// OUT: [0, 1, 1, 1]
// OUT: [1, 1, 0, 0]
// OUT: [0, 0, 1, 0]
func.func @booleans(%a: tensor<?xi1>, %b: tensor<?xi1>)
    -> (tensor<?xi1>, tensor<?xi1>, tensor<?xi1>, tensor<?xi1>) {
  %and = mg.and %a, %b : tensor<?xi1>, tensor<?xi1> -> tensor<?xi1>
  %or = mg.or %a, %b : tensor<?xi1>, tensor<?xi1> -> tensor<?xi1>
  %not = mg.not %a : tensor<?xi1> -> tensor<?xi1>
  %gt = mg.gt %a, %b : tensor<?xi1>, tensor<?xi1> -> tensor<?xi1>
  return %and, %or, %not, %gt : tensor<?xi1>, tensor<?xi1>, tensor<?xi1>, tensor<?xi1>
}

// CALL: -e select '[[1],[0]]' '[1,2,65535]' '7'
// OUT: [[1, 2, 65535],
// OUT:  [7, 7, 7]]
func.func @select(%m: tensor<?x1xi1>, %a: tensor<?xui16>, %b: tensor<ui16>) -> tensor<?x?xui16> {
  %r = mg.select %m, %a, %b : tensor<?x1xi1>, tensor<?xui16>, tensor<ui16> -> tensor<?x?xui16>
  return %r : tensor<?x?xui16>
}

// Slices are Python's, on static and `?` sizes.

// CALL: -e dynamic '[1,2,3,4,5,6]'
// OUT: [2, 3, 4, 5]
// OUT: [6, 5, 4, 3, 2, 1]
// OUT: [3, 5]
// OUT: [4, 2]
// OUT: [6]
// OUT: [1]
// CALL: -e dynamic '[1]'
// OUT: []
// OUT: [1]
// OUT: [1]
// OUT: []
// OUT: [1]
// OUT: [1]
// CALL: -e dynamic 0xi32=
// OUT: []
// OUT: []
// OUT: []
// OUT: []
// OUT: []
// OUT: []
func.func @dynamic(%a: tensor<?xi32>)
    -> (tensor<?xi32>, tensor<?xi32>, tensor<?xi32>, tensor<?xi32>, tensor<?xi32>, tensor<?xi32>) {
  %inner = mg.slice %a {start = array<i64: 1>, stop = array<i64: -1>,
      step = array<i64: 1>}
      : tensor<?xi32> -> tensor<?xi32>
  %reversed = mg.slice %a {start = array<i64: 9223372036854775807>, stop = array<i64: -9223372036854775808>,
      step = array<i64: -1>}
      : tensor<?xi32> -> tensor<?xi32>
  %stepped = mg.slice %a {start = array<i64: -4>, stop = array<i64: 99>,
      step = array<i64: 2>}
      : tensor<?xi32> -> tensor<?xi32>
  %back = mg.slice %a {start = array<i64: 3>, stop = array<i64: 0>,
      step = array<i64: -2>}
      : tensor<?xi32> -> tensor<?xi32>
  %last = mg.slice %a {start = array<i64: -1>, stop = array<i64: -9223372036854775808>,
      step = array<i64: -9223372036854775808>}
      : tensor<?xi32> -> tensor<?xi32>
  %first = mg.slice %a {start = array<i64: 0>, stop = array<i64: 9223372036854775807>,
      step = array<i64: 9223372036854775807>}
      : tensor<?xi32> -> tensor<?xi32>
  return %inner, %reversed, %stepped, %back, %last, %first
      : tensor<?xi32>, tensor<?xi32>, tensor<?xi32>, tensor<?xi32>, tensor<?xi32>, tensor<?xi32>
}

// CALL: -e static '[[1,2,3],[4,5,6]]'
// OUT: [[4, 6],
// OUT:  [1, 3]]
// OUT: []
func.func @static(%a: tensor<2x3xi32>)
    -> (tensor<2x2xi32>, tensor<0x3xi32>) {
  %turned = mg.slice %a {start = array<i64: -1, 0>, stop = array<i64: -9, 3>,
      step = array<i64: -1, 2>}
      : tensor<2x3xi32> -> tensor<2x2xi32>
  %none = mg.slice %a {start = array<i64: 2, 0>, stop = array<i64: 9, 3>,
      step = array<i64: 1, 1>}
      : tensor<2x3xi32> -> tensor<0x3xi32>
  return %turned, %none : tensor<2x2xi32>, tensor<0x3xi32>
}

// CALL: -e declared '[1,2,3]'
// OUT: [1, 2]
// CALL: -e declared '[1]'
// ERR: `mg.slice`: the result has size 1 on axis 0, but its type says 2
func.func @declared(%a: tensor<?xi32>) -> tensor<2xi32> {
  %head = mg.slice %a {start = array<i64: 0>, stop = array<i64: 2>,
      step = array<i64: 1>}
      : tensor<?xi32> -> tensor<2xi32>
  return %head : tensor<2xi32>
}

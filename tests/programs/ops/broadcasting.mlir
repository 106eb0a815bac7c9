// Axes line up from the last. A missing axis or a static 1 repeats, and a `?` never does.

// CALL: -e outer '[[1],[2]]' '[3,4,5]'
// OUT: [[3, 4, 5],
// OUT:  [6, 8, 10]]
func.func @outer(%a: tensor<?x1xf64>, %b: tensor<?xf64>) -> tensor<?x?xf64> {
  %r = mg.mul %a, %b : tensor<?x1xf64>, tensor<?xf64> -> tensor<?x?xf64>
  return %r : tensor<?x?xf64>
}

// CALL: -e rows '[[1,2,3],[4,5,6]]' '[10,20,30]'
// OUT: [[11, 22, 33],
// OUT:  [14, 25, 36]]
// CALL: -e rows '[[1,2,3]]' '[10]'
// ERR: `mg.add`: sizes 3 and 1 differ, on axis 1
// ERR: broadcasting.mlir:18:8
func.func @rows(%a: tensor<?x?xi32>, %b: tensor<?xi32>) -> tensor<?x?xi32> {
  %r = mg.add %a, %b : tensor<?x?xi32>, tensor<?xi32> -> tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}

// CALL: -e mixed '[5,5,5]' '[1,2,3]'
// OUT: [4, 3, 2]
// CALL: -e mixed '[1,2]' '[1,2,3]'
// ERR: `mg.sub`: sizes 2 and 3 differ
func.func @mixed(%a: tensor<?xf32>, %b: tensor<3xf32>) -> tensor<?xf32> {
  %r = mg.sub %a, %b : tensor<?xf32>, tensor<3xf32> -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// CALL: -e declared '[1,2]'
// OUT: [-1, -2]
// CALL: -e declared '[1,2,3]'
// ERR: `mg.neg`: the result has size 3 on axis 0, but its type says 2
func.func @declared(%a: tensor<?xf32>) -> tensor<2xf32> {
  %r = mg.neg %a : tensor<?xf32> -> tensor<2xf32>
  return %r : tensor<2xf32>
}

// CALL: -e third '[1,0]' '[1,2]' '[1,2,3]'
// ERR: `mg.select`: sizes 2 and 3 differ
func.func @third(%m: tensor<?xi1>, %a: tensor<?xf64>, %b: tensor<?xf64>) -> tensor<?xf64> {
  %r = mg.select %m, %a, %b : tensor<?xi1>, tensor<?xf64>, tensor<?xf64> -> tensor<?xf64>
  return %r : tensor<?xf64>
}

// CALL: -e repeat '[[1],[2]]'
// OUT: [[[1, 1, 1],
// OUT:   [2, 2, 2]]]
// CALL: -e repeat '[[1]]'
// ERR: `mg.broadcast`: the result has size 1 on axis 1, but its type says 2
func.func @repeat(%a: tensor<?x1xi8>) -> tensor<1x2x3xi8> {
  %r = mg.broadcast %a : tensor<?x1xi8> -> tensor<1x2x3xi8>
  return %r : tensor<1x2x3xi8>
}

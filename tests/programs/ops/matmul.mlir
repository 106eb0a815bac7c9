// Matrix products, with batches that broadcast. The outputs are NumPy's.

// CALL: -e plain '[[1,2,3],[4,5,6]]' '[[1,4],[2,5],[3,6]]'
// OUT: [[14, 32],
// OUT:  [32, 77]]
// CALL: -e plain 2x0xf64= 0x3xf64=
// OUT: [[0, 0, 0],
// OUT:  [0, 0, 0]]
// CALL: -e plain '[[1,2,3]]' '[[1],[2]]'
// ERR: `mg.matmul`: inner sizes 3 and 2 differ
func.func @plain(%a: tensor<?x?xf64>, %b: tensor<?x?xf64>) -> tensor<?x?xf64> {
  %r = mg.matmul %a, %b : tensor<?x?xf64>, tensor<?x?xf64> -> tensor<?x?xf64>
  return %r : tensor<?x?xf64>
}

// CALL: -e shared '[[[1,2]],[[100,200]]]' '[[1,2],[3,4]]'
// OUT: [[[7, 10]],
// OUT:  [[188, 232]]]
func.func @shared(%a: tensor<?x1x2xui8>, %b: tensor<2x?xui8>) -> tensor<?x1x?xui8> {
  %r = mg.matmul %a, %b : tensor<?x1x2xui8>, tensor<2x?xui8> -> tensor<?x1x?xui8>
  return %r : tensor<?x1x?xui8>
}

// CALL: -e batches '[[[1,2]],[[3,4]]]' '[[[5],[6]],[[7],[8]]]'
// OUT: [[[17]],
// OUT:  [[53]]]
// CALL: -e batches 2x1x2xf32=1 3x2x1xf32=1
// ERR: `mg.matmul`: sizes 2 and 3 differ, on axis 0
func.func @batches(%a: tensor<?x1x2xf32>, %b: tensor<?x2x1xf32>) -> tensor<?x1x1xf32> {
  %r = mg.matmul %a, %b : tensor<?x1x2xf32>, tensor<?x2x1xf32> -> tensor<?x1x1xf32>
  return %r : tensor<?x1x1xf32>
}

// Ops that no pass of MLIR's lowers.

// CALL: -e softmax '[[0, 1000], [0, 1000], [0, -inf], [0, -inf]]'
// OUT: [[0.25, 0.5],
// OUT:  [0.25, 0.5],
// OUT:  [0.25, 0],
// OUT:  [0.25, 0]]
func.func @softmax(%x: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %r = linalg.softmax dimension(0) ins(%x : tensor<?x2xf32>) outs(%x : tensor<?x2xf32>) -> tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}

// CALL: -e softmax_into '[3, 3]' '[0, 0]'
// OUT: [0.5, 0.5]
// CALL: -e softmax_into '[3, 3]' '[0]'
// ERR: `linalg.softmax` has sizes that differ: 2 and 1 on axis 0
func.func @softmax_into(%x: memref<?xf64>, %y: memref<?xf64>) {
  linalg.softmax dimension(0) ins(%x : memref<?xf64>) outs(%y : memref<?xf64>)
  return
}

// CALL: -e tiles '[[1, 2, 3], [4, 5, 6]]'
// OUT: [1, 2, 4, 5, 3, 0, 6, 0]
// OUT: [[1, 2, 3],
// OUT:  [4, 5, 6]]
func.func @tiles(%x: tensor<2x3xi32>) -> (tensor<8xi32>, tensor<2x3xi32>) {
  %zero = arith.constant 0 : i32
  %room = tensor.empty() : tensor<2x2x2xi32>
  %packed = linalg.pack %x padding_value(%zero : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2]
      into %room : tensor<2x3xi32> -> tensor<2x2x2xi32>
  %flat = tensor.collapse_shape %packed [[0, 1, 2]] : tensor<2x2x2xi32> into tensor<8xi32>
  %empty = tensor.empty() : tensor<2x3xi32>
  %back = linalg.unpack %packed outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2]
      into %empty : tensor<2x2x2xi32> -> tensor<2x3xi32>
  return %flat, %back : tensor<8xi32>, tensor<2x3xi32>
}

// Takes two columns, and puts them back as rows.
// CALL: -e columns '[[1, 2], [3, 4]]' '[[1], [0]]'
// OUT: [[1, 3],
// OUT:  [2, 4]]
// CALL: -e columns '[[1, 2], [3, 4]]' '[[1], [2]]'
// ERR: out of bounds: index 2 on axis 1
func.func @columns(%x: tensor<2x2xi32>, %picks: tensor<2x1xi32>) -> tensor<2x2xi32> {
  %taken = tensor.gather %x[%picks] gather_dims([1]) : (tensor<2x2xi32>, tensor<2x1xi32>) -> tensor<2x2xi32>
  %rows = tensor.expand_shape %taken [[0], [1, 2]] output_shape [2, 1, 2] : tensor<2x2xi32> into tensor<2x1x2xi32>
  %r = tensor.scatter %rows into %x[%picks] scatter_dims([0]) unique
      : (tensor<2x1x2xi32>, tensor<2x2xi32>, tensor<2x1xi32>) -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}

// CALL: -e bits '[1, -2]'
// OUT: [1065353216, 3221225472]
func.func @bits(%x: tensor<?xf32>) -> tensor<?xui32> {
  %r = tensor.bitcast %x : tensor<?xf32> to tensor<?xui32>
  return %r : tensor<?xui32>
}

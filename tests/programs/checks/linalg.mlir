// CALL: -e product '[[1, 2]]' '[[3], [4]]' '[[100]]'
// OUT: [[111]]
// CALL: -e product '[[1, 2]]' '[[3], [4], [5]]' '[[100]]'
// ERR: sizes that differ: 2 on axis 1 of operand 1, and 3 on axis 0 of operand 2
// ERR: linalg.mlir:7
func.func @product(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}

// Canonicalization would delete this op, and the fault with it.
// CALL: -e copy '[1, 2]' '[0, 0, 0]'
// ERR: sizes that differ: 2 on axis 0 of operand 1, and 3 on axis 0 of operand 2
func.func @copy(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.copy ins(%a : tensor<?xf32>) outs(%b : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// CALL: -e convolve '[1, 2, 3, 4]' '[1, 10]' '[0, 0, 0]'
// OUT: [21, 32, 43]
// CALL: -e convolve '[1]' '0xf32=' '[0, 0, 0]'
// OUT: [0, 0, 0]
// CALL: -e convolve '[1, 2, 3]' '[1, 10]' '[0, 0, 0]'
// ERR: out of bounds: index 3 on axis 0 of operand 1, which has size 3
func.func @convolve(%x: tensor<?xf32>, %filter: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %r = linalg.conv_1d ins(%x, %filter : tensor<?xf32>, tensor<?xf32>) outs(%y : tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// CALL: -e backwards '[1, 2, 3, 4, 5]' '[10, 20]' '[0, 0, 0]'
// OUT: [15, 13, 21]
// CALL: -e backwards '[1, 2, 3, 4, 5]' '[10, 20]' '[0, 0, 0, 0]'
// ERR: index -2 on axis 0 of operand 1
// CALL: -e backwards '[1, 2, 3, 4, 5]' '[10]' '[0, 0, 0]'
// ERR: index 1 on axis 0 of operand 2, which has size 1
func.func @backwards(%x: memref<?xi32>, %y: memref<?xi32>, %out: memref<?xi32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (4 - 2 * i)>, affine_map<(i) -> (i floordiv 2)>,
                                   affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x, %y : memref<?xi32>, memref<?xi32>) outs(%out : memref<?xi32>) {
  ^bb0(%a: i32, %b: i32, %unused: i32):
    %sum = arith.addi %a, %b : i32
    linalg.yield %sum : i32
  }
  return
}

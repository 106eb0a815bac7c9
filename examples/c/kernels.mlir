// The kernels that main.c and main.cpp call.

// CALL: -e add '[[1, 2], [3, 4]]' '[[5, 6], [7, 8]]'
// OUT: [[6, 8],
// OUT:  [10, 12]]
func.func @add(%a: tensor<?x?xf64>, %b: tensor<?x?xf64>) -> tensor<?x?xf64> {
  %sum = mg.add %a, %b : tensor<?x?xf64>, tensor<?x?xf64> -> tensor<?x?xf64>
  return %sum : tensor<?x?xf64>
}

// CALL: -e axpy 2 '[0, 1, 2]' '[1, 1, 1]'
// OUT: [1, 3, 5]
func.func @axpy(%a: f32, %x: memref<?xf32>, %y: memref<?xf32>) {
  linalg.map ins(%x, %y : memref<?xf32>, memref<?xf32>) outs(%y : memref<?xf32>) (%p: f32, %q: f32, %old: f32) {
    %scaled = arith.mulf %a, %p : f32
    %sum = arith.addf %scaled, %q : f32
    linalg.yield %sum : f32
  }
  return
}

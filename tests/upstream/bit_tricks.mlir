// Counts, shifts and wide products of bits.
// ARGUMENTS: Lxi32
func.func @run(%x: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %golden = arith.constant -1640531527 : i32
  %low = arith.constant 15 : i32
  %n = tensor.dim %x, %c0 : tensor<?xi32>
  %empty = tensor.empty(%n) : tensor<?xi32>
  %r = linalg.map ins(%x : tensor<?xi32>) outs(%empty : tensor<?xi32>) (%v: i32, %unused: i32) {
    %bottom, %top = arith.mului_extended %v, %golden : i32
    %ones = math.ctpop %bottom : i32
    %zeros = math.ctlz %top : i32
    %by = arith.andi %ones, %low : i32
    %shifted = arith.shli %bottom, %by : i32
    %mixed = arith.xori %shifted, %zeros : i32
    %size = math.absi %v : i32
    %sum = arith.addi %mixed, %size : i32
    linalg.yield %sum : i32
  }
  return %r : tensor<?xi32>
}

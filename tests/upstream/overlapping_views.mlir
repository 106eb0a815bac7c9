// A `linalg` op whose output is its input, shifted by one: each element sees the last one written.
// ARGUMENTS: written:Lxi64
#each = affine_map<(i) -> (i)>
func.func @run(%x: memref<?xi64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %x, %c0 : memref<?xi64>
  %m = arith.subi %n, %c1 : index
  %head = memref.subview %x[0][%m][1] : memref<?xi64> to memref<?xi64, strided<[1]>>
  %tail = memref.subview %x[1][%m][1] : memref<?xi64> to memref<?xi64, strided<[1], offset: 1>>
  linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%head : memref<?xi64, strided<[1]>>) outs(%tail : memref<?xi64, strided<[1], offset: 1>>) {
  ^bb0(%before: i64, %here: i64):
    %sum = arith.addi %before, %here : i64
    linalg.yield %sum : i64
  }
  return
}

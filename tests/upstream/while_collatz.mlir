// The length of each Collatz sequence.
// ARGUMENTS: NxKxi64<100 written:NxKxi32
#each = affine_map<(i, j) -> (i, j)>
func.func @run(%starts: memref<?x?xi64>, %lengths: memref<?x?xi32>) {
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %three = arith.constant 3 : i64
  %none = arith.constant 0 : i32
  %step = arith.constant 1 : i32
  linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%starts : memref<?x?xi64>) outs(%lengths : memref<?x?xi32>) {
  ^bb0(%start: i64, %unused: i32):
    %end:2 = scf.while (%x = %start, %count = %none) : (i64, i32) -> (i64, i32) {
      %more = arith.cmpi sgt, %x, %one : i64
      scf.condition(%more) %x, %count : i64, i32
    } do {
    ^bb0(%x: i64, %count: i32):
      %odd = arith.trunci %x : i64 to i1
      %half = arith.divsi %x, %two : i64
      %triple = arith.muli %x, %three : i64
      %up = arith.addi %triple, %one : i64
      %next = arith.select %odd, %up, %half : i64
      %counted = arith.addi %count, %step : i32
      scf.yield %next, %counted : i64, i32
    }
    linalg.yield %end#1 : i32
  }
  return
}

// A function that takes any rank, and casts to the one that it finds.
// ARGUMENTS: written:NxMxi64 written:Kxi64
func.func private @fill_with_last_size(%any: memref<*xi64>) {
  %c1 = arith.constant 1 : index
  %rank = memref.rank %any : memref<*xi64>
  %last = arith.subi %rank, %c1 : index
  %size = memref.dim %any, %last : memref<*xi64>
  %value = arith.index_cast %size : index to i64
  %is_vector = arith.cmpi eq, %rank, %c1 : index
  scf.if %is_vector {
    %vector = memref.cast %any : memref<*xi64> to memref<?xi64>
    linalg.fill ins(%value : i64) outs(%vector : memref<?xi64>)
  } else {
    %matrix = memref.cast %any : memref<*xi64> to memref<?x?xi64>
    linalg.fill ins(%value : i64) outs(%matrix : memref<?x?xi64>)
  }
  return
}
func.func @run(%matrix: memref<?x?xi64>, %vector: memref<?xi64>) {
  %a = memref.cast %matrix : memref<?x?xi64> to memref<*xi64>
  %b = memref.cast %vector : memref<?xi64> to memref<*xi64>
  call @fill_with_last_size(%a) : (memref<*xi64>) -> ()
  call @fill_with_last_size(%b) : (memref<*xi64>) -> ()
  return
}

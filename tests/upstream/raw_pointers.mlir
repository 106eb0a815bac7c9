// A running sum in the `llvm` dialect, called from `func`.
// ARGUMENTS: written:Lxi64
llvm.func internal @accumulate(%start: !llvm.ptr, %n: i64) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %one = llvm.mlir.constant(1 : i64) : i64
  llvm.br ^test(%zero, %zero : i64, i64)
^test(%i: i64, %sum: i64):
  %more = llvm.icmp "slt" %i, %n : i64
  llvm.cond_br %more, ^step, ^done
^step:
  %at = llvm.getelementptr %start[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i64
  %v = llvm.load %at : !llvm.ptr -> i64
  %next = llvm.add %sum, %v : i64
  llvm.store %next, %at : i64, !llvm.ptr
  %j = llvm.add %i, %one : i64
  llvm.br ^test(%j, %next : i64, i64)
^done:
  llvm.return
}
func.func @run(%x: memref<?xi64>) {
  %c0 = arith.constant 0 : index
  %size = memref.dim %x, %c0 : memref<?xi64>
  %n = arith.index_cast %size : index to i64
  %address = memref.extract_aligned_pointer_as_index %x : memref<?xi64> -> index
  %word = arith.index_cast %address : index to i64
  %start = llvm.inttoptr %word : i64 to !llvm.ptr
  llvm.call @accumulate(%start, %n) : (!llvm.ptr, i64) -> ()
  return
}

// Sorts a copy of each row.
// ARGUMENTS: NxKxi32 written:NxKxi32
func.func @run(%x: memref<?x?xi32>, %y: memref<?x?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %no = arith.constant false
  %n = memref.dim %x, %c0 : memref<?x?xi32>
  %m = memref.dim %x, %c1 : memref<?x?xi32>
  memref.copy %x, %y : memref<?x?xi32> to memref<?x?xi32>
  scf.for %row = %c0 to %n step %c1 {
    scf.for %i = %c1 to %m step %c1 {
      %key = memref.load %y[%row, %i] : memref<?x?xi32>
      %hole = scf.while (%j = %i) : (index) -> index {
        %inside = arith.cmpi sgt, %j, %c0 : index
        %more = scf.if %inside -> i1 {
          %k = arith.subi %j, %c1 : index
          %v = memref.load %y[%row, %k] : memref<?x?xi32>
          %greater = arith.cmpi sgt, %v, %key : i32
          scf.yield %greater : i1
        } else {
          scf.yield %no : i1
        }
        scf.condition(%more) %j : index
      } do {
      ^bb0(%j: index):
        %k = arith.subi %j, %c1 : index
        %v = memref.load %y[%row, %k] : memref<?x?xi32>
        memref.store %v, %y[%row, %j] : memref<?x?xi32>
        scf.yield %k : index
      }
      memref.store %key, %y[%row, %hole] : memref<?x?xi32>
    }
  }
  return
}

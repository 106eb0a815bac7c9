// Two reductions in one `scf.parallel`.
// ARGUMENTS: NxMxi32 written:2xi32
func.func @run(%x: memref<?x?xi32>, %out: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %n = memref.dim %x, %c0 : memref<?x?xi32>
  %m = memref.dim %x, %c1 : memref<?x?xi32>
  %r:2 = scf.parallel (%i, %j) = (%c1, %c0) to (%n, %m) step (%c2, %c1) init (%zero, %zero) -> (i32, i32) {
    %v = memref.load %x[%i, %j] : memref<?x?xi32>
    scf.reduce(%v, %v : i32, i32) {
    ^bb0(%a: i32, %b: i32):
      %sum = arith.addi %a, %b : i32
      scf.reduce.return %sum : i32
    }, {
    ^bb0(%a: i32, %b: i32):
      %greatest = arith.maxsi %a, %b : i32
      scf.reduce.return %greatest : i32
    }
  }
  memref.store %r#0, %out[%c0] : memref<2xi32>
  memref.store %r#1, %out[%c1] : memref<2xi32>
  return
}

// Blends unsigned bytes, with a saturating sum.
// ARGUMENTS: Lxi8 Lxi8 written:Lxi8
func.func @run(%a: memref<?xi8>, %b: memref<?xi8>, %out: memref<?xi8>) {
  %zero = arith.constant 0 : i32
  %step = arith.constant 1 : i32
  %one = arith.constant 1 : i16
  %top = arith.constant 255 : i16
  %c0 = arith.constant 0 : index
  %size = memref.dim %a, %c0 : memref<?xi8>
  %n = arith.index_cast %size : index to i32
  scf.for %counter = %zero to %n step %step : i32 {
    %i = arith.index_cast %counter : i32 to index
    %x = memref.load %a[%i] : memref<?xi8>
    %y = memref.load %b[%i] : memref<?xi8>
    %wide_x = arith.extui %x : i8 to i16
    %wide_y = arith.extui %y : i8 to i16
    %half = arith.shrui %wide_y, %one : i16
    %sum = arith.addi %wide_x, %half : i16
    %capped = arith.minui %sum, %top : i16
    %byte = arith.trunci %capped : i16 to i8
    memref.store %byte, %out[%i] : memref<?xi8>
  }
  return
}

// Copies between stepped, transposed and rank-reduced views.
// ARGUMENTS: NxMx4xf64 written:2xMxNxf64
!stepped = memref<?x?x2xf64, strided<[?, 4, 2], offset: 1>>
!turned = memref<2x?x?xf64, strided<[2, 4, ?], offset: 1>>
!column = memref<?xf64, strided<[?], offset: 2>>
!row = memref<?xf64, strided<[1]>>
func.func @run(%x: memref<?x?x4xf64>, %y: memref<2x?x?xf64>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %x, %c0 : memref<?x?x4xf64>
  %m = memref.dim %x, %c1 : memref<?x?x4xf64>
  %stepped = memref.subview %x[0, 0, 1][%n, %m, 2][1, 1, 2] : memref<?x?x4xf64> to !stepped
  %turned = memref.transpose %stepped (i, j, k) -> (k, j, i) : !stepped to !turned
  memref.copy %turned, %y : !turned to memref<2x?x?xf64>
  %column = memref.subview %x[0, 0, 2][%n, 1, 1][1, 1, 1] : memref<?x?x4xf64> to !column
  %row = memref.subview %y[0, 0, 0][1, 1, %n][1, 1, 1] : memref<2x?x?xf64> to !row
  memref.copy %column, %row : !column to !row
  return
}

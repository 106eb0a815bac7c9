// A matrix product in tiles of subviews.
// ARGUMENTS: NxKxf32 KxMxf32 written:NxMxf32
#tile = affine_map<(i)[n] -> (8, n - i)>
!view = memref<?x?xf32, strided<[?, 1], offset: ?>>
func.func @run(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %n = memref.dim %a, %c0 : memref<?x?xf32>
  %k = memref.dim %a, %c1 : memref<?x?xf32>
  %m = memref.dim %b, %c1 : memref<?x?xf32>
  scf.for %i = %c0 to %n step %c8 {
    scf.for %j = %c0 to %m step %c8 {
      %rows = affine.min #tile(%i)[%n]
      %columns = affine.min #tile(%j)[%m]
      %x = memref.subview %a[%i, 0][%rows, %k][1, 1] : memref<?x?xf32> to !view
      %y = memref.subview %b[0, %j][%k, %columns][1, 1] : memref<?x?xf32> to !view
      %z = memref.subview %c[%i, %j][%rows, %columns][1, 1] : memref<?x?xf32> to !view
      linalg.matmul ins(%x, %y : !view, !view) outs(%z : !view)
    }
  }
  return
}

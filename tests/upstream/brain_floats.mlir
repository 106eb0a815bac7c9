// A matrix stored as `bf16`, times a vector, in `f32`.
// ARGUMENTS: NxMxf32 Mxf32 written:Nxf32
func.func @run(%a: memref<?x?xf32>, %x: memref<?xf32>, %y: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c0 : memref<?x?xf32>
  %m = memref.dim %a, %c1 : memref<?x?xf32>
  %narrow = memref.alloc(%n, %m) : memref<?x?xbf16>
  linalg.copy ins(%a : memref<?x?xf32>) outs(%narrow : memref<?x?xbf16>)
  linalg.matvec ins(%narrow, %x : memref<?x?xbf16>, memref<?xf32>) outs(%y : memref<?xf32>)
  memref.dealloc %narrow : memref<?x?xbf16>
  return
}

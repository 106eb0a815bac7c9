// Reads bytes as little-endian words, through a collapsed memref and a view.
// ARGUMENTS: Lx4xi8 written:Lxi32
func.func @run(%bytes: memref<?x4xi8>, %out: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %bytes, %c0 : memref<?x4xi8>
  %flat = memref.collapse_shape %bytes [[0, 1]] : memref<?x4xi8> into memref<?xi8>
  %words = memref.view %flat[%c0][%n] : memref<?xi8> to memref<?xi32>
  linalg.copy ins(%words : memref<?xi32>) outs(%out : memref<?xi32>)
  return
}

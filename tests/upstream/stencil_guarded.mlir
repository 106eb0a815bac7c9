// A stencil whose loads are in bounds only because of the conditions round them.
// ARGUMENTS: Lxf32 written:Lxf32
#inside = affine_set<(i)[n] : (i - 1 >= 0, n - i - 2 >= 0)>
func.func @run(%x: memref<?xf32>, %y: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  affine.for %i = 0 to %n {
    %v = affine.if #inside(%i)[%n] -> f32 {
      %before = affine.load %x[%i - 1] : memref<?xf32>
      %after = affine.load %x[%i + 1] : memref<?xf32>
      %slope = arith.subf %after, %before : f32
      affine.yield %slope : f32
    } else {
      %edge = affine.load %x[%i] : memref<?xf32>
      affine.yield %edge : f32
    }
    affine.store %v, %y[%i] : memref<?xf32>
  }
  return
}

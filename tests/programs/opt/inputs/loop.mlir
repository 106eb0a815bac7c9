func.func @positive_sum(%x: memref<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %size = memref.dim %x, %c0 : memref<?xf32>
  %total = scf.for %i = %c0 to %size step %c1 iter_args(%sum = %zero) -> f32 {
    %element = memref.load %x[%i] : memref<?xf32>
    %positive = arith.maximumf %element, %zero : f32
    %next = arith.addf %sum, %positive : f32
    scf.yield %next : f32
  }
  return %total : f32
}

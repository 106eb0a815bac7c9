func.func @block_sum(%x: memref<?x?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %block = vector.transfer_read %x[%c0, %c0], %zero : memref<?x?xf32>, vector<2x4xf32>
  %sum = vector.multi_reduction <add>, %block, %zero [0, 1] : vector<2x4xf32> to f32
  return %sum : f32
}

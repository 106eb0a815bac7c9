// Transfers on tensors: one down a column, and one that repeats an element.
// ARGUMENTS: 8xLxf32 Lxf32
func.func @run(%x: tensor<8x?xf32>, %scales: tensor<?xf32>) -> tensor<?x8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0.0 : f32
  %n = tensor.dim %x, %c1 : tensor<8x?xf32>
  %empty = tensor.empty(%n) : tensor<?x8xf32>
  %r = scf.for %j = %c0 to %n step %c1 iter_args(%out = %empty) -> tensor<?x8xf32> {
    %column = vector.transfer_read %x[%c0, %j], %pad
        {permutation_map = affine_map<(i, j) -> (i)>, in_bounds = [true]} : tensor<8x?xf32>, vector<8xf32>
    %scale = vector.transfer_read %scales[%j], %pad
        {permutation_map = affine_map<(i) -> (0)>, in_bounds = [true]} : tensor<?xf32>, vector<8xf32>
    %v = arith.mulf %column, %scale : vector<8xf32>
    %next = vector.transfer_write %v, %out[%j, %c0] {in_bounds = [true]} : vector<8xf32>, tensor<?x8xf32>
    scf.yield %next : tensor<?x8xf32>
  }
  return %r : tensor<?x8xf32>
}

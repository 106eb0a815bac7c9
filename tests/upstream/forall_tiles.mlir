// Squares a tensor in tiles, the last of which is short.
// ARGUMENTS: Lxf32
func.func @run(%x: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : tensor<?xf32>
  %empty = tensor.empty(%n) : tensor<?xf32>
  %r = scf.forall (%i) = (0) to (%n) step (64) shared_outs(%out = %empty) -> tensor<?xf32> {
    %size = affine.min affine_map<(i)[n] -> (64, n - i)>(%i)[%n]
    %from = tensor.extract_slice %x[%i][%size][1] : tensor<?xf32> to tensor<?xf32>
    %to = tensor.extract_slice %out[%i][%size][1] : tensor<?xf32> to tensor<?xf32>
    %tile = linalg.square ins(%from : tensor<?xf32>) outs(%to : tensor<?xf32>) -> tensor<?xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %out[%i][%size][1] : tensor<?xf32> into tensor<?xf32>
    }
  }
  return %r : tensor<?xf32>
}

// Pads with a constant, by static and dynamic amounts.
// ARGUMENTS: NxMxf64 1xi32<4
func.func @run(%x: tensor<?x?xf64>, %amount: tensor<1xi32>) -> tensor<?x?xf64> {
  %c0 = arith.constant 0 : index
  %value = arith.constant -7.5 : f64
  %word = tensor.extract %amount[%c0] : tensor<1xi32>
  %k = arith.index_cast %word : i32 to index
  %r = tensor.pad %x low[1, %k] high[%k, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %value : f64
  } : tensor<?x?xf64> to tensor<?x?xf64>
  return %r : tensor<?x?xf64>
}

// Tensors of `i1`: made, combined, reduced and used to select.
// ARGUMENTS: NxMxf32 NxMxf32 NxMxi1<2
!t = tensor<?x?xf32>
func.func @run(%a: !t {bufferization.writable = false}, %b: !t {bufferization.writable = false},
               %flip: tensor<?x?xi1> {bufferization.writable = false}) -> (!t, tensor<?xi1>) {
  %c0 = arith.constant 0 : index
  %no = arith.constant false
  %less = arith.cmpf olt, %a, %b : !t
  %mask = arith.xori %less, %flip : tensor<?x?xi1>
  %chosen = arith.select %mask, %a, %b : tensor<?x?xi1>, !t
  %n = tensor.dim %a, %c0 : !t
  %start = tensor.splat %no[%n] : tensor<?xi1>
  %parity = linalg.reduce { arith.xori } ins(%mask : tensor<?x?xi1>) outs(%start : tensor<?xi1>) dimensions = [1]
  return %chosen, %parity : !t, tensor<?xi1>
}

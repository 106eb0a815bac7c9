// Arithmetic that rounds to `f16` at each step.
// ARGUMENTS: Lxf32 Lxf32
func.func @run(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %third = arith.constant 0.333 : f16
  %n = tensor.dim %a, %c0 : tensor<?xf32>
  %thirds = tensor.splat %third[%n] : tensor<?xf16>
  %x = arith.truncf %a : tensor<?xf32> to tensor<?xf16>
  %y = arith.truncf %b : tensor<?xf32> to tensor<?xf16>
  %scaled = arith.mulf %x, %thirds : tensor<?xf16>
  %sum = arith.addf %scaled, %y : tensor<?xf16>
  %size = math.absf %sum : tensor<?xf16>
  %root = math.sqrt %size : tensor<?xf16>
  %r = arith.extf %root : tensor<?xf16> to tensor<?xf32>
  return %r : tensor<?xf32>
}

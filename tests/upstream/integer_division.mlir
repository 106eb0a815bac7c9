// Every kind of integer division, as `arith` ops on tensors.
// ARGUMENTS: Lxi16 Lxi16
!t = tensor<?xi16>
func.func @run(%x: !t, %y: !t) -> (!t, !t, !t, !t, !t) {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i16
  %n = tensor.dim %x, %c0 : !t
  %ones = tensor.splat %one[%n] : !t
  %odd = arith.ori %y, %ones : !t
  %0 = arith.divsi %x, %odd : !t
  %1 = arith.remsi %x, %odd : !t
  %2 = arith.floordivsi %x, %odd : !t
  %3 = arith.ceildivsi %x, %odd : !t
  %4 = arith.divui %x, %odd : !t
  return %0, %1, %2, %3, %4 : !t, !t, !t, !t, !t
}

// A tensor keeps its value when it is an `outs`, and may be returned any number of times.
// CALL: '[1, 2]' 9
// OUT: [1, 2]
// OUT: [9, 9]
// OUT: [9, 9]
// OUT: [7, 8]
// OUT: [7, 8]
!t = tensor<2xf64>
func.func @shared(%given: !t, %x: f64) -> (!t, !t, !t, !t, !t) {
  %filled = linalg.fill ins(%x : f64) outs(%given : !t) -> !t
  %constant = arith.constant dense<[7.0, 8.0]> : !t
  return %given, %filled, %filled, %constant, %constant : !t, !t, !t, !t, !t
}

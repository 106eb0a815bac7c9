// Tensors through calls and a switch; one function updates the tensor that its caller reads again.
// ARGUMENTS: Lxf32 1xi32<3
!t = tensor<?xf32>
func.func private @mark(%x: !t) -> !t {
  %c0 = arith.constant 0 : index
  %mark = arith.constant 99.0 : f32
  %r = tensor.insert %mark into %x[%c0] : !t
  return %r : !t
}
func.func @run(%x: !t {bufferization.writable = false}, %choice: tensor<1xi32>) -> (!t, !t) {
  %c0 = arith.constant 0 : index
  %word = tensor.extract %choice[%c0] : tensor<1xi32>
  %case = arith.index_cast %word : i32 to index
  %doubled = arith.addf %x, %x : !t
  %marked = call @mark(%doubled) : (!t) -> !t
  %difference = arith.subf %marked, %doubled : !t
  %chosen = scf.index_switch %case -> !t
  case 0 { scf.yield %marked : !t }
  case 1 {
    %negated = arith.negf %marked : !t
    scf.yield %negated : !t
  }
  default { scf.yield %doubled : !t }
  return %difference, %chosen : !t, !t
}

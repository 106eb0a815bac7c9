// Integer division, and a tensor argument that is an `outs`, through the checked entries.
// RUN: mgcc %s -o k.o && cc -Wall -Werror -I. %S/inputs/upstream.c k.o && ./a.out
!t = tensor<?xi32>
func.func @quotient(%a: !t, %b: !t) -> !t {
  %r = arith.divsi %a, %b : !t
  return %r : !t
}

func.func @fill(%held: !t, %x: i32) -> !t {
  %r = linalg.fill ins(%x : i32) outs(%held : !t) -> !t
  return %r : !t
}

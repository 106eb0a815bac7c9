// Functions may have the names of C's functions and keywords, and `math.exp` is not `@exp`.
// CALL: -e exp '[0]'
// OUT: [2]
// CALL: -e a.b '[0]'
// OUT: [-4]
!t = tensor<?xf64>
func.func @exp(%x: !t) -> !t {
  %e = math.exp %x : !t
  %r = arith.addf %e, %e : !t
  return %r : !t
}

func.func @free(%x: !t) -> !t {
  %r = arith.mulf %x, %x : !t
  return %r : !t
}

func.func @int(%x: !t) -> !t {
  %r = arith.negf %x : !t
  return %r : !t
}

func.func @a.b(%x: !t) -> !t {
  %0 = call @exp(%x) : (!t) -> !t
  %1 = call @free(%0) : (!t) -> !t
  %2 = call @int(%1) : (!t) -> !t
  return %2 : !t
}

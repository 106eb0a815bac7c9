// Calls of functions on tensors, and of formulas, are inlined. Recursion and `no_inline` are left alone.
// RUN: mgcc opt %s --convert-mg-to-linalg --mg-inline
// CHECK-NOT: @sum_of
// CHECK-NOT: @cube
// CHECK-LABEL: func.func private @halve
// CHECK: call @halve
// CHECK-LABEL: func.func @entry
// CHECK-NOT: call @sum_of
// CHECK-NOT: call @cube
// CHECK: call @halve
// CHECK: call @apart
// CALL: '[1, 2]' '[1, 0]'
// OUT: [-6.75, -16]
// A failed check names the callee's line.
// CALL: '[1, 2]' '[1]'
// ERR: `mg.add`: sizes 2 and 1 differ
// ERR: inline.mlir:19:10
func.func private @sum_of(%a: tensor<?xf64>, %b: tensor<?xf64>) -> tensor<?xf64> {
  %sum = mg.add %a, %b : tensor<?xf64>, tensor<?xf64> -> tensor<?xf64>
  return %sum : tensor<?xf64>
}

func.func private @cube(%x: f64) -> f64 {
  %square = arith.mulf %x, %x : f64
  %cube = arith.mulf %square, %x : f64
  return %cube : f64
}

func.func private @halve(%x: tensor<?xf64>, %times: index) -> tensor<?xf64> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %done = arith.cmpi eq, %times, %c0 : index
  %result = scf.if %done -> tensor<?xf64> {
    scf.yield %x : tensor<?xf64>
  } else {
    %half = mg.scalar %x {op = "div", value = 2.0 : f64} : tensor<?xf64> -> tensor<?xf64>
    %fewer = arith.subi %times, %c1 : index
    %rest = func.call @halve(%half, %fewer) : (tensor<?xf64>, index) -> tensor<?xf64>
    scf.yield %rest : tensor<?xf64>
  }
  return %result : tensor<?xf64>
}

func.func private @apart(%x: tensor<?xf64>) -> tensor<?xf64> attributes {no_inline} {
  %negated = mg.neg %x : tensor<?xf64> -> tensor<?xf64>
  return %negated : tensor<?xf64>
}

func.func @entry(%a: tensor<?xf64>, %b: tensor<?xf64>) -> tensor<?xf64> {
  %once = call @sum_of(%a, %b) : (tensor<?xf64>, tensor<?xf64>) -> tensor<?xf64>
  %twice = call @sum_of(%once, %a) : (tensor<?xf64>, tensor<?xf64>) -> tensor<?xf64>
  %cubes = linalg.map ins(%twice : tensor<?xf64>) outs(%twice : tensor<?xf64>) (%x: f64, %old: f64) {
    %y = func.call @cube(%x) : (f64) -> f64
    linalg.yield %y : f64
  }
  %c2 = arith.constant 2 : index
  %quarters = call @halve(%cubes, %c2) : (tensor<?xf64>, index) -> tensor<?xf64>
  %result = call @apart(%quarters) : (tensor<?xf64>) -> tensor<?xf64>
  return %result : tensor<?xf64>
}

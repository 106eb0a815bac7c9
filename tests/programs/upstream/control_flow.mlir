// Tensors through every kind of control flow.

// CALL: -e branches '[1, 2]'
// OUT: [4, 8]
func.func @branches(%x: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  cf.br ^test(%c0, %x : index, tensor<?xi32>)
^test(%i: index, %sum: tensor<?xi32>):
  %more = arith.cmpi slt, %i, %c3 : index
  cf.cond_br %more, ^step, ^done
^step:
  %next = arith.addi %sum, %x : tensor<?xi32>
  %j = arith.addi %i, %c1 : index
  cf.br ^test(%j, %next : index, tensor<?xi32>)
^done:
  return %sum : tensor<?xi32>
}

// CALL: -e fibonacci '[1, 2]'
// OUT: [8, 16]
// OUT: [13, 26]
func.func @fibonacci(%x: tensor<2xui8>) -> (tensor<2xui8>, tensor<2xui8>) {
  %r:2 = affine.for %i = 0 to 5 iter_args(%a = %x, %b = %x) -> (tensor<2xui8>, tensor<2xui8>) {
    %sum = mg.add %a, %b : tensor<2xui8>, tensor<2xui8> -> tensor<2xui8>
    affine.yield %b, %sum : tensor<2xui8>, tensor<2xui8>
  }
  return %r#0, %r#1 : tensor<2xui8>, tensor<2xui8>
}

// x + 2x + 4x + 8x.
// CALL: -e series '[1, 2]' 3
// OUT: [15, 30]
// CALL: -e series '0xi64=' 3
// OUT: []
func.func @series(%x: tensor<?xi64>, %n: i64) -> tensor<?xi64> {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %done = arith.cmpi eq, %n, %zero : i64
  %r = scf.if %done -> tensor<?xi64> {
    scf.yield %x : tensor<?xi64>
  } else {
    %twice = arith.addi %x, %x : tensor<?xi64>
    %m = arith.subi %n, %one : i64
    %rest = func.call @series(%twice, %m) : (tensor<?xi64>, i64) -> tensor<?xi64>
    %sum = arith.addi %rest, %x : tensor<?xi64>
    scf.yield %sum : tensor<?xi64>
  }
  return %r : tensor<?xi64>
}

// A failure passes back through a call by pointer.
// CALL: -e indirect 4
// OUT: 25
// CALL: -e indirect 0
// ERR: divides by zero
func.func private @share(%x: i32) -> i32 {
  %all = arith.constant 100 : i32
  %r = arith.divsi %all, %x : i32
  return %r : i32
}
func.func private @apply(%f: (i32) -> i32, %x: i32) -> i32 attributes {no_inline} {
  %r = func.call_indirect %f(%x) : (i32) -> i32
  return %r : i32
}
func.func @indirect(%x: i32) -> i32 {
  %f = func.constant @share : (i32) -> i32
  %r = call @apply(%f, %x) : ((i32) -> i32, i32) -> i32
  return %r : i32
}

// A script for `--passes` is left out.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    transform.yield
  }
}

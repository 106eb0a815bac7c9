// The verifier reports every op that is wrong, at its own line and column.
// RUN: ! mgcc %s --emit mg 2>&1
!m = tensor<2x3xf64>
!n = tensor<2x3xi32>
func.func @f(%m: !m, %n: !n, %v: tensor<2xf64>, %d: tensor<?x?xf64>, %s: f64) {
  %0 = mg.neg %m : !m -> !m  %1 = mg.add %m, %v : !m, tensor<2xf64> -> !m
  // CHECK: error: `mg.add`: shapes 2x3 and 2 do not broadcast: sizes 3 and 2 differ
  // CHECK-NEXT: invalid_ops.mlir:6:35
  %2 = mg.neg %m : !m -> tensor<3x2xf64> loc("model.py":12:5)
  // CHECK: error: `mg.neg`: the result's shape is 2x3, but its type says 3x2
  // CHECK-NEXT: at model.py:12:5
  %3 = mg.add %m, %n : !m, !n -> !m
  // CHECK: error: `mg.add`: the operands' element types differ: f64 and i32
  %4 = mg.exp %n : !n -> !n
  // CHECK: error: `mg.exp`: the elements of `input` must be f32 or f64, but it is tensor<2x3xi32>
  %5 = mg.exp %s : f64 -> f64
  // CHECK: error: `mg.exp`: `input` must be a ranked tensor
  %6 = mg.lt %m, %m : !m, !m -> !n
  // CHECK: error: `mg.lt`: the result's elements are f64, but its type says i32
  %7 = mg.reduce %m {kind = "average"} : !m -> tensor<1x1xf64>
  // CHECK: error: `mg.reduce`: expected the attribute `kind = "sum" | {{.*}}, but found `kind = "average"`
  %8 = mg.reduce %m {kind = "sum", axis = 2} : !m -> !m
  // CHECK: error: `mg.reduce`: axis 2 is out of range for shape 2x3
  %9 = mg.scalar %m {op = "add"} : !m -> !m
  // CHECK: error: `mg.scalar`: the attribute `value = X : f64` is missing
  %10 = mg.scalar %n {op = "div", value = 2.0} : !n -> !n
  // CHECK: error: `mg.scalar`: "div" takes floats
  %11 = mg.broadcast %v : tensor<2xf64> -> tensor<4xf64>
  // CHECK: error: `mg.broadcast`: shape 2 does not broadcast to 4
  %12 = mg.reshape %d : tensor<?x?xf64> -> tensor<?x2x?xf64>
  // CHECK: error: `mg.reshape`: cannot reshape ?x? to ?x2x?: the result may have only one `?`
  %13 = mg.slice %m {start = array<i64: 0>, stop = array<i64: 1>, step = array<i64: 1>} : !m -> !m
  // CHECK: error: `mg.slice`: `start` has 1 entries, but shape 2x3 has 2 axes
  %14 = mg.matmul %m, %m : !m, !m -> !m
  // CHECK: error: `mg.matmul`: cannot multiply matrices 2x3 and 2x3
  %15 = "mg.constant"() {value = dense<1.0> : tensor<2xf64>} : () -> !m
  // CHECK: error: `mg.constant`: the value has type tensor<2xf64>, but the result has tensor<2x3xf64>
  %16 = mg.constant dense<0.0> : tensor<4294967296x4294967296xf64>
  // CHECK: error: `mg.constant`: the number of elements of shape 4294967296x4294967296 overflows
  %17 = mg.constant dense<0.0> : tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xf64>
  // CHECK: error: rank 17 is past the limit of 16
  return
}

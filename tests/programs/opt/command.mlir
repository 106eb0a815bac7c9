// `mgcc opt` has the habits of `mlir-opt`.

// With no pass it prints the program. Ours run alone or among MLIR's, in the order of the flags.
// RUN: mgcc opt < %s | mgcc opt -
// CHECK-COUNT-2: mg.neg %arg0 : tensor<4xf32> -> tensor<4xf32>
// RUN: mgcc opt %s --cse --convert-mg-to-linalg
// CHECK-COUNT-2: arith.negf
// RUN: mgcc opt %s -convert-mg-to-linalg -cse -o once.mlir && grep -c arith.negf once.mlir
// OUT: 1

// On MLIR's own passes, with options and on functions, it gives what `mlir-opt` does.
// RUN: for tool in 'mgcc opt' mlir-opt; do $tool once.mlir --one-shot-bufferize='bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map' --convert-linalg-to-affine-loops --affine-loop-tile=tile-size=2 | grep . > "$tool.txt"; done; cmp mgcc*.txt mlir-opt.txt && grep -c 'step 2' mlir-opt.txt
// OUT: 1
// RUN: mgcc opt %S/inputs/loop.mlir --convert-arith-to-llvm="index-bitwidth=32"
// CHECK: llvm.mlir.constant(0 : index) : i32
// RUN: mgcc opt %s --pass-pipeline='builtin.module(convert-mg-to-linalg, func.func(cse, canonicalize{top-down=false}))' | grep -c arith.negf
// OUT: 1
// RUN: mgcc opt %S/inputs/loop.mlir --convert-scf-to-cf --convert-to-llvm --emit llvm
// CHECK: define float @positive_sum(ptr

// RUN: mgcc opt %s --convert-mg-to-linalg --cse --mlir-print-ir-after-all --mlir-timing
// ERR: IR Dump After convert-mg-to-linalg
// ERR: linalg.generic
// ERR: IR Dump After cse
// ERR: Execution time report
// ERR: %)  convert-mg-to-linalg
// ERR: (100.0%)  Total
// EXIT: 0
// RUN: mgcc opt %s --cse --convert-mg-to-linalg --mlir-print-ir-after-all --mlir-print-ir-after-change --mlir-print-ir-before=cse 2>&1 | grep -o 'Dump [^ ]* [^ ]*'
// OUT: Dump Before cse
// OUT: Dump After convert-mg-to-linalg
// RUN: mgcc opt %s --mlir-print-op-generic --mlir-print-debuginfo
// CHECK: "mg.neg"(%arg0) : (tensor<4xf32>) -> tensor<4xf32> loc(
// RUN: mgcc opt --list-passes
// CHECK: --convert-mg-to-linalg
// CHECK: --cse Eliminate common sub-expressions

// RUN: mgcc opt %s --convert-scf-to-fc
// ERR: unknown pass `convert-scf-to-fc`
// ERR: did you mean `convert-scf-to-cf`?
// EXIT: 2
// RUN: mgcc opt %s --mlir-timming
// ERR: did you mean `mlir-timing`?
// EXIT: 2
// RUN: mgcc opt %s --convert-std-to-llvm
// ERR: MLIR has retired the pass `convert-std-to-llvm`
// ERR: `convert-to-llvm` has taken its place
// EXIT: 2
// RUN: mgcc opt %s --convert-arith-to-llvm=index-width=32
// ERR: index-width
// EXIT: 2
// RUN: mgcc opt %s --pass-pipeline='builtin.module(func.func(convert-mg-to-linalg))'
// ERR: runs on the whole module
// EXIT: 2
// RUN: mgcc opt %s --pass-pipeline='builtin.module(cse'
// ERR: a `(` is not closed
// EXIT: 2
// RUN: mgcc opt %s --pass-pipeline=cse --canonicalize
// ERR: cannot be used with a pass as a flag
// EXIT: 2
// RUN: mgcc opt missing.mlir
// ERR: missing.mlir
// RUN: mgcc opt once.mlir -o once.mlir
// ERR: is the input
// RUN: mgcc opt %s --mg-lower-to-llvm -o once.mlir; grep -c arith.negf once.mlir
// OUT: 1
// ERR: in the pass `mg-lower-to-llvm`
// ERR: failed to legalize operation 'mg.neg'
// EXIT: 0
func.func @negate(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %first = mg.neg %x : tensor<4xf32> -> tensor<4xf32>
  %second = mg.neg %x : tensor<4xf32> -> tensor<4xf32>
  return %first, %second : tensor<4xf32>, tensor<4xf32>
}

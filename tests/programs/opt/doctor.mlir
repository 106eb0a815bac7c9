// The usual ways in which a lowering breaks, each with its own diagnosis. `inputs/loop.mlir` is the patient.
// RUN: cp %S/inputs/loop.mlir .

// A pass is missing.
// RUN: mgcc opt loop.mlir --convert-scf-to-cf --finalize-memref-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts --emit llvm
// ERR: `arith.constant` is left: the pass `convert-arith-to-llvm` is missing
// ERR: loop.mlir:2:9
// ERR: `arith.cmpi` is left: the pass `convert-arith-to-llvm` is missing
// ERR: loop.mlir:6:12
// ERR: `convert-scf-to-cf` made it from this line
// ERR: add `convert-arith-to-llvm` before `convert-func-to-llvm`
// ERR: mgcc opt loop.mlir --convert-scf-to-cf --finalize-memref-to-llvm --convert-arith-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts --emit llvm

// A pass ran before the one that creates its input.
// RUN: mgcc opt loop.mlir --convert-arith-to-llvm --finalize-memref-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --convert-scf-to-cf --reconcile-unrealized-casts --emit llvm
// ERR: `cf.br` is left: `convert-cf-to-llvm` ran before `convert-scf-to-cf`, which creates it
// ERR: move `convert-cf-to-llvm` after `convert-scf-to-cf`
// ERR: `arith.cmpi` is left: `convert-arith-to-llvm` ran before `convert-scf-to-cf`, which creates it

// A type crossed into an unconverted op. The cast is only a symptom, and each kind of op is named once.
// RUN: ! mgcc opt loop.mlir --convert-scf-to-cf --convert-arith-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts --emit llvm 2>&1
// CHECK-NOT: unrealized_conversion_cast
// CHECK: `memref.dim` is left: the pass `finalize-memref-to-llvm` is missing
// CHECK: the type `memref<?xf32>` crosses into this unconverted op: `convert-func-to-llvm` converted it
// CHECK: `memref.load` is left
// CHECK-NOT: error

// The casts only lack reconciling.
// RUN: mgcc opt loop.mlir --convert-scf-to-cf --convert-arith-to-llvm --finalize-memref-to-llvm --convert-func-to-llvm --convert-cf-to-llvm --emit llvm
// ERR: only casts are left: the pass `reconcile-unrealized-casts` is missing
// ERR: each `unrealized_conversion_cast` cancels another
// ERR: add `reconcile-unrealized-casts` at the end

// `convert-to-llvm` leaves `scf` behind.
// RUN: mgcc opt loop.mlir --convert-to-llvm --emit llvm
// ERR: `scf.for` is left: the pass `convert-scf-to-cf` is missing
// ERR: `convert-to-llvm` left it behind
// ERR: mgcc opt loop.mlir --convert-scf-to-cf --convert-to-llvm --emit llvm

// The passes disagree on a type.
// RUN: mgcc opt loop.mlir --convert-scf-to-cf --convert-arith-to-llvm=index-bitwidth=32 --convert-to-llvm --emit llvm
// ERR: the options of `convert-arith-to-llvm{index-bitwidth=32}` do not fit
// ERR: its casts do not cancel

// The corrected command can be pasted, nested passes and options included.
// RUN: $(mgcc opt loop.mlir --emit llvm 2>&1 | tail -n 1)
// CHECK: define float @positive_sum
// RUN: eval "$(mgcc opt %S/inputs/tensors.mlir --pass-pipeline='builtin.module(func.func(cse),one-shot-bufferize)' --emit llvm 2>&1 | tail -n 1)"
// CHECK: define {{.*}} @tail_roots

// Our own passes are corrected with our own.
// RUN: mgcc opt %S/inputs/rows.mg --convert-mg-to-linalg --mg-one-shot-bufferize --mg-lower-to-llvm --emit llvm
// ERR: failed to legalize operation 'linalg.generic'
// ERR: is missing, and without it `mg-lower-to-llvm` fails
// ERR: these passes were tried

// Nothing lowers this file's op, so no list is offered.
// RUN: ! mgcc opt %s --emit llvm 2>&1
// CHECK: `func.func` is left: the pass `convert-func-to-llvm` is missing
// CHECK: `gpu.thread_id` is left: none of the usual passes lowers it
// CHECK-NOT: were tried
func.func @thread() -> index {
  %id = gpu.thread_id x
  return %id : index
}

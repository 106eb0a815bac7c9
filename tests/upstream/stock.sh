#!/bin/bash
# Lowers a program to the llvm dialect with MLIR's own passes alone. Flags after the file go first.
# With STEPS=N in the environment, it stops after N passes.
set -eu

passes=()
# Deallocation refuses a program that frees its own memrefs, or has loops of branches.
if grep -q 'tensor<' "$1"; then
  passes=(
    --convert-elementwise-to-linalg
    --one-shot-bufferize='bufferize-function-boundaries allow-return-allocs-from-loops
                          function-boundary-type-conversion=identity-layout-map'
    --canonicalize --cse --canonicalize --buffer-deallocation-pipeline --convert-bufferization-to-memref
  )
fi
passes+=(
  --convert-linalg-to-loops --lower-affine --lower-vector-mask --lower-vector-multi-reduction
  --convert-vector-to-scf=full-unroll --convert-complex-to-standard --memref-expand --expand-strided-metadata
  --lower-affine --convert-scf-to-cf --convert-math-to-llvm --convert-math-to-libm --convert-vector-to-llvm
  --convert-to-llvm --reconcile-unrealized-casts
)
exec mlir-opt "$@" "${passes[@]:0:${STEPS:-${#passes[@]}}}"

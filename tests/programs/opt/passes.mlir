// `--passes` runs a list, as a pipeline or as flags, before our own lowering.
// RUN: mgcc %s --passes 'convert-mg-to-linalg,linalg-fuse-elementwise-ops' --emit mg | grep -c linalg.generic
// OUT: 1
// RUN: mgcc --jit %s '[1, -2]' --passes '--convert-mg-to-linalg,--one-shot-bufferize=bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map,convert-linalg-to-affine-loops --affine-loop-tile=tile-sizes=4,4'
// OUT: [-1, -2]
// RUN: mgcc --jit %s '[1, -2]' --passes 'builtin.module(convert-mg-to-linalg,func.func(cse))'
// OUT: [-1, -2]

// From the first retired pass on, our own pipeline does the work, so the code is as without the list.
// RUN: cmp <(mgcc %s --emit llvm) <(mgcc %s --emit llvm --passes '--linalg-bufferize --func-bufferize --convert-linalg-to-affine-loops --lower-affine --convert-scf-to-std --convert-std-to-llvm')
// RUN: mgcc --jit %s '[1, -2]' --passes 'convert-mg-to-linalg,mg-one-shot-bufferize,mg-lower-to-llvm'
// OUT: [-1, -2]

// RUN: mgcc %s --emit mg --passes 'linalg-bufferize,canonicalise'
// ERR: unknown pass `canonicalise`
// ERR: did you mean `canonicalize`?
// RUN: mgcc %s --emit mg --passes 'cse{'
// ERR: a `{` is not closed
// RUN: mgcc %s --emit mg --passes 'cse)'
// ERR: a `)` is where a name should be
func.func @negative(%x: tensor<?xf64>) -> tensor<?xf64> {
  %size = mg.abs %x : tensor<?xf64> -> tensor<?xf64>
  %negative = mg.neg %size : tensor<?xf64> -> tensor<?xf64>
  return %negative : tensor<?xf64>
}

// The sum of x[start + i * slope] for i in 0..count.
// CALL: -e line '[1, 2, 4, 8, 16]' 0 2 3
// OUT: 21
// CALL: -e line '[1, 2, 4, 8, 16]' 4 -1 5
// OUT: 31
// CALL: -e line '[1, 2, 4, 8, 16]' 99 1 0
// OUT: 0
// CALL: -e line '[1, 2, 4, 8, 16]' 2 9223372036854775807 1
// OUT: 4
// CALL: -e line '[1, 2, 4, 8, 16]' 1 2 3
// ERR: out of bounds: index 5 on axis 0, which has size 5
// ERR: loops.mlir:26
// CALL: -e line '[1, 2, 4, 8, 16]' 3 -1 5
// ERR: index -1 on axis 0
// Both ends are in bounds, once the index has wrapped round.
// CALL: -e line '[1, 2, 4, 8, 16]' 0 4611686018427387904 5
// ERR: out of bounds
func.func @line(%x: memref<?xi32>, %start: index, %slope: index, %count: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %r = scf.for %i = %c0 to %count step %c1 iter_args(%sum = %zero) -> i32 {
    %along = arith.muli %i, %slope : index
    %at = arith.addi %start, %along : index

    %v = memref.load %x[%at] : memref<?xi32>
    %next = arith.addi %sum, %v : i32
    scf.yield %next : i32
  }
  return %r : i32
}

// The sum of x[i - start] for i in start..end, by steps.
// CALL: -e stepped '[1, 2, 4, 8]' 10 16 3
// OUT: 9
// CALL: -e stepped '[1, 2, 4, 8]' 10 17 3
// ERR: index 6 on axis 0, which has size 4
// CALL: -e stepped '[1, 2, 4, 8]' 0 4 0
// ERR: `scf.for` has the step 0, which is not positive
// CALL: -e stepped '[1, 2, 4, 8]' 9223372036854775806 9223372036854775807 2
// ERR: overflows in the step after 9223372036854775806
func.func @stepped(%x: memref<?xi32>, %start: index, %end: index, %step: index) -> i32 {
  %zero = arith.constant 0 : i32
  %r = scf.for %i = %start to %end step %step iter_args(%sum = %zero) -> i32 {
    %at = arith.subi %i, %start : index
    %v = memref.load %x[%at] : memref<?xi32>
    %next = arith.addi %sum, %v : i32
    scf.yield %next : i32
  }
  return %r : i32
}

// CALL: -e grid '[1, 2, 3, 4, 5, 6]' 2 3
// OUT: [0, 0, 0, 0, 0, 0]
// CALL: -e grid '[1, 2, 3, 4, 5, 6]' 1000 0
// OUT: [1, 2, 3, 4, 5, 6]
// CALL: -e grid '[1, 2, 3, 4, 5, 6]' 2 4
// ERR: `memref.store` is out of bounds: index 7 on axis 0, which has size 6
func.func @grid(%x: memref<?xi32>, %rows: index, %columns: index) {
  %zero = arith.constant 0 : i32
  scf.forall (%i, %j) in (%rows, %columns) {
    %at = affine.linearize_index [%i, %j] by (%rows, %columns) : index
    memref.store %zero, %x[%at] : memref<?xi32>
  }
  return
}

// What a loop prints before it fails is still printed.
// CALL: -e talkative '[5, 6]'
// OUT: 5
// OUT: 6
// ERR: index 2 on axis 0, which has size 2
func.func @talkative(%x: memref<?xi32>) {
  affine.for %i = 0 to 4 {
    %v = affine.load %x[%i] : memref<?xi32>
    vector.print %v : i32
  }
  return
}

// The check is outside the loop, which LLVM therefore vectorises.
// RUN: mgcc %s --target x86_64 --cpu x86-64-v3 --emit llvm
// CHECK: fmul <8 x float>
func.func @square(%x: memref<?xf32>, %n: index) {
  affine.for %i = 0 to %n {
    %v = affine.load %x[%i + 1] : memref<?xf32>
    %w = arith.mulf %v, %v : f32
    affine.store %w, %x[%i] : memref<?xf32>
  }
  return
}

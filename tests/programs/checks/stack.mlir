// 64 MB, more than any stack, static or not.
// CALL: -e large 16000000
// OUT: 32000000
func.func @large(%n: index) -> i32 {
  %one = arith.constant 1 : i32
  %zero = arith.constant 0 : i32
  %static = memref.alloca() : memref<16000000xi32>
  %dynamic = memref.alloca(%n) : memref<?xi32>
  linalg.fill ins(%one : i32) outs(%static : memref<16000000xi32>)
  linalg.fill ins(%one : i32) outs(%dynamic : memref<?xi32>)
  %r = affine.for %i = 0 to %n iter_args(%sum = %zero) -> i32 {
    %a = affine.load %static[%i] : memref<16000000xi32>
    %b = affine.load %dynamic[%i] : memref<?xi32>
    %both = arith.addi %a, %b : i32
    %next = arith.addi %sum, %both : i32
    affine.yield %next : i32
  }
  return %r : i32
}

// 400 MB in all, if no iteration gave its space back.
// CALL: -e repeated 1000 999
// OUT: 100000
func.func @repeated(%n: index, %at: index) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %r = affine.for %i = 0 to 100000 iter_args(%sum = %zero) -> i32 {
    %scratch = memref.alloca(%n) : memref<?xi32>
    memref.store %one, %scratch[%at] : memref<?xi32>
    %v = affine.load %scratch[999] : memref<?xi32>
    %next = arith.addi %sum, %v : i32
    affine.yield %next : i32
  }
  return %r : i32
}

// CALL: -e returned 4
// OUT: [4, 4]
func.func @returned(%x: i32) -> memref<?xi32> {
  %local = memref.alloca() : memref<2xi32>
  linalg.fill ins(%x : i32) outs(%local : memref<2xi32>)
  %r = memref.cast %local : memref<2xi32> to memref<?xi32>
  return %r : memref<?xi32>
}

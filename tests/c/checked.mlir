func.func @add(%a: tensor<?x2xf64>, %b: tensor<?x2xf64>) -> tensor<?x2xf64> {
  %sum = mg.add %a, %b : tensor<?x2xf64>, tensor<?x2xf64> -> tensor<?x2xf64>
  return %sum : tensor<?x2xf64>
}

func.func @fill(%value: i32, %target: memref<?xi32>) {
  linalg.fill ins(%value : i32) outs(%target : memref<?xi32>)
  return
}

// Holds `count` buffers of `length` elements when it divides.
func.func @hoard(%count: index, %length: index, %divisor: i64) -> i64 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %dividend = arith.constant 84 : i64
  %buffers = memref.alloc(%count) : memref<?xmemref<?xi64>>
  scf.for %index = %zero to %count step %one {
    %buffer = memref.alloc(%length) : memref<?xi64>
    memref.store %buffer, %buffers[%index] : memref<?xmemref<?xi64>>
  }
  %quotient = arith.divsi %dividend, %divisor : i64
  scf.for %index = %zero to %count step %one {
    %buffer = memref.load %buffers[%index] : memref<?xmemref<?xi64>>
    memref.dealloc %buffer : memref<?xi64>
  }
  memref.dealloc %buffers : memref<?xmemref<?xi64>>
  return %quotient : i64
}

func.func @twice(%x: tensor<?xf32>) -> (tensor<?xf32>, i1, tensor<?xf32>) {
  %true = arith.constant true
  return %x, %true, %x : tensor<?xf32>, i1, tensor<?xf32>
}

func.func @scalars(%a: i1, %b: i8, %c: ui16, %d: complex<f32>, %e: f64) -> (i1, i8, ui16, complex<f32>, f64) {
  %conjugate = complex.conj %d : complex<f32>
  return %a, %b, %c, %conjugate, %e : i1, i8, ui16, complex<f32>, f64
}

func.func @widen(%x: f16) -> f32 {
  %wide = arith.extf %x : f16 to f32
  return %wide : f32
}

func.func @point(%x: tensor<f64>) -> tensor<f64> {
  %negated = mg.neg %x : tensor<f64> -> tensor<f64>
  return %negated : tensor<f64>
}

func.func @unranked(%x: memref<*xf32>) -> memref<*xf32> {
  return %x : memref<*xf32>
}

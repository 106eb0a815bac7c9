// Each method of the product kernel, on terms that round. Every machine must print the same hashes of the
// results' bits, after whether each result is near that of a plain loop in f64.

// Direct; tiles that are ragged, packed, and take two passes; sweeps; dot products; several segments.
// CALL: 5 7 3
// CHECK-COUNT-5: {{^\[+1\]+$}}
// CALL: 19 130 53
// CHECK-COUNT-5: {{^\[+1\]+$}}
// CALL: 9 520 32
// CHECK-COUNT-5: {{^\[+1\]+$}}
// CALL: 2 150 210
// CHECK-COUNT-5: {{^\[+1\]+$}}
// CALL: 21 1100 1
// CHECK-COUNT-5: {{^\[+1\]+$}}
// CALL: 5 8300 2
// CHECK-COUNT-5: {{^\[+1\]+$}}

!wide = tensor<?x?xf64>
!narrow = tensor<?x?xf32>
!whole = tensor<?x?xi32>
!verdict = tensor<1x1xi1>
!hash = tensor<1x1xi64>

func.func @main(%m: index, %k: index, %n: index) -> (!verdict, !verdict, !verdict, !verdict, !verdict, !hash) {
  %a = call @matrix(%m, %k) : (index, index) -> !wide
  %b = call @matrix(%k, %n) : (index, index) -> !wide
  %at = call @matrix(%k, %m) : (index, index) -> !wide
  %bt = call @matrix(%n, %k) : (index, index) -> !wide
  %att = mg.transpose %at : !wide to !wide
  %btt = mg.transpose %bt : !wide to !wide

  %p0 = mg.matmul %a, %b : !wide, !wide -> !wide
  %p1 = mg.matmul %a, %btt : !wide, !wide -> !wide
  %p2 = mg.matmul %att, %b : !wide, !wide -> !wide
  %a32 = mg.cast %a : !wide -> !narrow
  %bt32 = mg.cast %bt : !wide -> !narrow
  %b32 = mg.transpose %bt32 : !narrow to !narrow
  %p32 = mg.matmul %a32, %b32 : !narrow, !narrow -> !narrow
  %p3 = mg.cast %p32 : !narrow -> !wide
  %ai = mg.cast %a : !wide -> !whole
  %bi = mg.cast %b : !wide -> !whole
  %pi = mg.matmul %ai, %bi : !whole, !whole -> !whole
  %p4 = mg.cast %pi : !whole -> !wide
  %af = mg.floor %a : !wide -> !wide
  %bf = mg.floor %b : !wide -> !wide

  %near0, %hash0 = call @judge(%a, %b, %p0) : (!wide, !wide, !wide) -> (!verdict, !hash)
  %near1, %hash1 = call @judge(%a, %btt, %p1) : (!wide, !wide, !wide) -> (!verdict, !hash)
  %near2, %hash2 = call @judge(%att, %b, %p2) : (!wide, !wide, !wide) -> (!verdict, !hash)
  %near3, %hash3 = call @judge(%a, %btt, %p3) : (!wide, !wide, !wide) -> (!verdict, !hash)
  %near4, %hash4 = call @judge(%af, %bf, %p4) : (!wide, !wide, !wide) -> (!verdict, !hash)
  %sum1 = mg.add %hash0, %hash1 : !hash, !hash -> !hash
  %sum2 = mg.add %sum1, %hash2 : !hash, !hash -> !hash
  %sum3 = mg.add %sum2, %hash3 : !hash, !hash -> !hash
  return %near0, %near1, %near2, %near3, %near4, %sum3 : !verdict, !verdict, !verdict, !verdict, !verdict, !hash
}

// Elements between 1 and 16, with no pattern.
func.func private @matrix(%rows: index, %columns: index) -> !wide {
  %matrix = tensor.generate %rows, %columns {
  ^bb0(%row: index, %column: index):
    %before = arith.muli %row, %columns : index
    %place = arith.addi %before, %column : index
    %seed = arith.index_cast %place : index to i64
    %odd = arith.constant 0x2545f4914f6cdd1d : i64
    %once = arith.muli %seed, %odd : i64
    %twice = arith.muli %once, %once : i64
    %large = arith.uitofp %twice : i64 to f64
    %scale = arith.constant 8.0e-19 : f64
    %one = arith.constant 1.0 : f64
    %element = math.fma %large, %scale, %one : f64
    tensor.yield %element : f64
  } : !wide
  return %matrix : !wide
}

func.func private @judge(%a: !wide, %b: !wide, %product: !wide) -> (!verdict, !hash) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = tensor.dim %a, %c0 : !wide
  %k = tensor.dim %a, %c1 : !wide
  %n = tensor.dim %b, %c1 : !wide
  %plain = tensor.generate %m, %n {
  ^bb0(%row: index, %column: index):
    %zero = arith.constant 0.0 : f64
    %total = scf.for %term = %c0 to %k step %c1 iter_args(%sum = %zero) -> f64 {
      %x = tensor.extract %a[%row, %term] : !wide
      %y = tensor.extract %b[%term, %column] : !wide
      %xy = arith.mulf %x, %y : f64
      %next = arith.addf %sum, %xy : f64
      scf.yield %next : f64
    }
    tensor.yield %total : f64
  } : !wide
  %difference = mg.sub %product, %plain : !wide, !wide -> !wide
  %relative = mg.div %difference, %plain : !wide, !wide -> !wide
  %errors = mg.abs %relative : !wide -> !wide
  %worst = mg.reduce %errors {kind = "max"} : !wide -> tensor<1x1xf64>
  %allowed = mg.constant dense<1.0e-6> : tensor<1x1xf64>
  %near = mg.le %worst, %allowed : tensor<1x1xf64>, tensor<1x1xf64> -> !verdict
  %bits = arith.bitcast %product : !wide to tensor<?x?xi64>
  %hash = mg.reduce %bits {kind = "sum"} : tensor<?x?xi64> -> !hash
  return %near, %hash : !verdict, !hash
}

// A causal convolution: the inner loop's end, and its index, depend on the outer counter.
// ARGUMENTS: Mxi32 Mxi32
func.func @run(%x: tensor<?xi32>, %h: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = index.constant 0
  %c1 = index.constant 1
  %zero = arith.constant 0 : i32
  %n = tensor.dim %x, %c0 : tensor<?xi32>
  %empty = tensor.empty(%n) : tensor<?xi32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%y = %empty) -> tensor<?xi32> {
    %end = index.add %i, %c1
    %sum = scf.for %j = %c0 to %end step %c1 iter_args(%sum = %zero) -> i32 {
      %k = index.sub %i, %j
      %a = tensor.extract %x[%j] : tensor<?xi32>
      %b = tensor.extract %h[%k] : tensor<?xi32>
      %product = arith.muli %a, %b : i32
      %next = arith.addi %sum, %product : i32
      scf.yield %next : i32
    }
    %next = tensor.insert %sum into %y[%i] : tensor<?xi32>
    scf.yield %next : tensor<?xi32>
  }
  return %r : tensor<?xi32>
}

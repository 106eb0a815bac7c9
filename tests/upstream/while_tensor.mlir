// Halves a tensor until its sum of squares is below 1.
// ARGUMENTS: Lxf64
func.func @run(%start: tensor<?xf64> {bufferization.writable = false}) -> (tensor<?xf64>, tensor<f64>) {
  %one = arith.constant 1.0 : f64
  %half = arith.constant 0.5 : f64
  %zero = arith.constant dense<0.0> : tensor<f64>
  %end:2 = scf.while (%x = %start) : (tensor<?xf64>) -> (tensor<?xf64>, f64) {
    %squares = linalg.dot ins(%x, %x : tensor<?xf64>, tensor<?xf64>) outs(%zero : tensor<f64>) -> tensor<f64>
    %sum = tensor.extract %squares[] : tensor<f64>
    %more = arith.cmpf oge, %sum, %one : f64
    scf.condition(%more) %x, %sum : tensor<?xf64>, f64
  } do {
  ^bb0(%x: tensor<?xf64>, %sum: f64):
    %next = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
        outs(%x : tensor<?xf64>) {
    ^bb0(%v: f64):
      %halved = arith.mulf %v, %half : f64
      linalg.yield %halved : f64
    } -> tensor<?xf64>
    scf.yield %next : tensor<?xf64>
  }
  %sum = tensor.from_elements %end#1 : tensor<f64>
  return %end#0, %sum : tensor<?xf64>, tensor<f64>
}

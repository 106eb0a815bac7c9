// Time steps of diffusion, on a tensor that a loop carries.
// ARGUMENTS: Lxf64
func.func @run(%start: tensor<?xf64> {bufferization.writable = false}) -> tensor<?xf64> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %half = arith.constant 0.5 : f64
  %n = tensor.dim %start, %c0 : tensor<?xf64>
  %inner = arith.subi %n, %c2 : index
  %end = scf.for %t = %c0 to %c5 step %c1 iter_args(%u = %start) -> tensor<?xf64> {
    %left = tensor.extract_slice %u[0][%inner][1] : tensor<?xf64> to tensor<?xf64>
    %right = tensor.extract_slice %u[2][%inner][1] : tensor<?xf64> to tensor<?xf64>
    %empty = tensor.empty(%inner) : tensor<?xf64>
    %mean = linalg.map ins(%left, %right : tensor<?xf64>, tensor<?xf64>) outs(%empty : tensor<?xf64>)
      (%a: f64, %b: f64, %unused: f64) {
        %sum = arith.addf %a, %b : f64
        %v = arith.mulf %sum, %half : f64
        linalg.yield %v : f64
      }
    %next = tensor.insert_slice %mean into %u[1][%inner][1] : tensor<?xf64> into tensor<?xf64>
    scf.yield %next : tensor<?xf64>
  }
  return %end : tensor<?xf64>
}

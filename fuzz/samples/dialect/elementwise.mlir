!t = tensor<?x2xf32>
func.func @f(%a: !t, %m: tensor<2xi1>) {
  %c = mg.constant dense<[1.0, 2.0]> {note} : tensor<2xf32>
  %s = mg.add %a, %c : !t, tensor<2xf32> -> !t loc("a.py":1:2)
  %h = mg.scalar %s {op = "sub", value = 1.0 : f64, reversed = true} : !t -> !t
  %w = "mg.select"(%m, %a, %h) : (tensor<2xi1>, !t, !t) -> !t
  %i = mg.cast %w : !t -> tensor<?x2xui8>
  mg.print %w : !t
  return
}

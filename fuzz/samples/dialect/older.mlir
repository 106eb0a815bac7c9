func @f(%x: tensor<?xf64>, %y: f64) -> f64 {
  %c0 = constant 0 : index // café
  %n = dim %x, %c0 : tensor<?xf64>
  %z = std.mulf %y, %y : f64
  return %z : f64
}

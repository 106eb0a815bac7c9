// Ops that have only been renamed since 2021 are read under their old names.
// CALL: -e clamped_total '[1, -2, 30]' 10
// OUT: 9
func private @smaller(%a: f64, %b: f64) -> f64 {
  %less = cmpf "olt", %a, %b : f64
  %least = select %less, %a, %b : f64
  return %least : f64
}

func @clamped_total(%x: tensor<?xf64>, %limit: f64) -> f64 {
  %c0 = constant 0 : index
  %c1 = std.constant 1 : index
  %zero = constant 0.0 : f64
  %size = dim %x, %c0 : tensor<?xf64>
  %total = scf.for %i = %c0 to %size step %c1 iter_args(%sum = %zero) -> f64 {
    %item = extract_element %x[%i] : tensor<?xf64>
    %clamped = call @smaller(%item, %limit) : (f64, f64) -> f64
    %next = addf %sum, %clamped : f64
    scf.yield %next : f64
  }
  return %total : f64
}

// Constants of each family, printed, and a view that is not contiguous.
// CALL:
// OUT: [[1.5, -0],
// OUT:  [inf, 0.1]]
// OUT: [0, 200, 255]
// OUT: [18446744073709551615, 18446744073709551615]
// OUT: -128
// OUT: [1, 0]
// OUT: []
// OUT: [255, 0]
func.func @main() {
  %floats = mg.constant dense<[[1.5, -0.0], [0x7F800000, 0.1]]> : tensor<2x2xf32>
  mg.print %floats : tensor<2x2xf32>
  %bytes = mg.constant dense<[0, 200, 255]> : tensor<3xui8>
  mg.print %bytes : tensor<3xui8>
  %splat = mg.constant dense<18446744073709551615> : tensor<2xui64>
  mg.print %splat : tensor<2xui64>
  %single = mg.constant dense<-128> : tensor<i8>
  mg.print %single : tensor<i8>
  %booleans = mg.constant dense<[true, false]> : tensor<2xi1>
  mg.print %booleans : tensor<2xi1>
  %empty = mg.constant dense<> : tensor<0xui16>
  mg.print %empty : tensor<0xui16>
  %view = mg.slice %bytes {start = array<i64: -1>, stop = array<i64: -9>, step = array<i64: -2>}
      : tensor<3xui8> -> tensor<2xui8>
  mg.print %view : tensor<2xui8>
  return
}

// Casts are NumPy's, but a float saturates at an integer's range, and NaN gives 0.

// CALL: -e doubles '[nan,inf,-inf,-0.9,127.9,-128.9,256,9.223372036854776e18,1.8446744073709552e19]'
// OUT: [0, 127, -128, 0, 127, -128, 127, 127, 127]
// OUT: [0, 255, 0, 0, 127, 0, 255, 255, 255]
// OUT: [0, 9223372036854775807, -9223372036854775808, 0, 127, -128, 256, 9223372036854775807, 9223372036854775807]
// OUT: [0, 18446744073709551615, 0, 0, 127, 0, 256, 9223372036854775808, 18446744073709551615]
// OUT: [nan, inf, -inf, -0.9, 127.9, -128.9, 256, 9.223372e18, 1.8446744e19]
// OUT: [1, 1, 1, 1, 1, 1, 1, 1, 1]
func.func @doubles(%a: tensor<?xf64>)
    -> (tensor<?xi8>, tensor<?xui8>, tensor<?xi64>, tensor<?xui64>, tensor<?xf32>, tensor<?xi1>) {
  %i8 = mg.cast %a : tensor<?xf64> -> tensor<?xi8>
  %ui8 = mg.cast %a : tensor<?xf64> -> tensor<?xui8>
  %i64 = mg.cast %a : tensor<?xf64> -> tensor<?xi64>
  %ui64 = mg.cast %a : tensor<?xf64> -> tensor<?xui64>
  %f32 = mg.cast %a : tensor<?xf64> -> tensor<?xf32>
  %i1 = mg.cast %a : tensor<?xf64> -> tensor<?xi1>
  return %i8, %ui8, %i64, %ui64, %f32, %i1
      : tensor<?xi8>, tensor<?xui8>, tensor<?xi64>, tensor<?xui64>, tensor<?xf32>, tensor<?xi1>
}

// CALL: -e singles '[nan,2147483500,2147483600,-2147484000,4294967300]'
// OUT: [0, 2147483520, 2147483647, -2147483648, 2147483647]
// OUT: [0, 2147483520, 2147483648, 0, 4294967295]
// OUT: [nan, 2147483520, 2147483648, -2147483904, 4294967296]
func.func @singles(%a: tensor<?xf32>)
    -> (tensor<?xi32>, tensor<?xui32>, tensor<?xf64>) {
  %i32 = mg.cast %a : tensor<?xf32> -> tensor<?xi32>
  %ui32 = mg.cast %a : tensor<?xf32> -> tensor<?xui32>
  %f64 = mg.cast %a : tensor<?xf32> -> tensor<?xf64>
  return %i32, %ui32, %f64 : tensor<?xi32>, tensor<?xui32>, tensor<?xf64>
}

// CALL: -e signed '[-1,256,-32768,0]'
// OUT: [-1, 0, 0, 0]
// OUT: [65535, 256, 32768, 0]
// OUT: [-1, 256, -32768, 0]
// OUT: [18446744073709551615, 256, 18446744073709518848, 0]
// OUT: [-1, 256, -32768, 0]
// OUT: [1, 1, 1, 0]
func.func @signed(%a: tensor<?xi16>)
    -> (tensor<?xi8>, tensor<?xui16>, tensor<?xi32>, tensor<?xui64>, tensor<?xf32>, tensor<?xi1>) {
  %i8 = mg.cast %a : tensor<?xi16> -> tensor<?xi8>
  %ui16 = mg.cast %a : tensor<?xi16> -> tensor<?xui16>
  %i32 = mg.cast %a : tensor<?xi16> -> tensor<?xi32>
  %ui64 = mg.cast %a : tensor<?xi16> -> tensor<?xui64>
  %f32 = mg.cast %a : tensor<?xi16> -> tensor<?xf32>
  %i1 = mg.cast %a : tensor<?xi16> -> tensor<?xi1>
  return %i8, %ui16, %i32, %ui64, %f32, %i1
      : tensor<?xi8>, tensor<?xui16>, tensor<?xi32>, tensor<?xui64>, tensor<?xf32>, tensor<?xi1>
}

// CALL: -e unsigned '[4294967295,16777217]'
// OUT: [-1, 16777217]
// OUT: [4294967295, 16777217]
// OUT: [4294967300, 16777216]
// OUT: [4294967295, 16777217]
func.func @unsigned(%a: tensor<?xui32>)
    -> (tensor<?xi32>, tensor<?xi64>, tensor<?xf32>, tensor<?xf64>) {
  %i32 = mg.cast %a : tensor<?xui32> -> tensor<?xi32>
  %i64 = mg.cast %a : tensor<?xui32> -> tensor<?xi64>
  %f32 = mg.cast %a : tensor<?xui32> -> tensor<?xf32>
  %f64 = mg.cast %a : tensor<?xui32> -> tensor<?xf64>
  return %i32, %i64, %f32, %f64 : tensor<?xi32>, tensor<?xi64>, tensor<?xf32>, tensor<?xf64>
}

// CALL: -e booleans '[1,0]'
// OUT: [1, 0]
// OUT: [1, 0]
// OUT: [1, 0]
// OUT: [1, 0]
func.func @booleans(%a: tensor<?xi1>)
    -> (tensor<?xi8>, tensor<?xui32>, tensor<?xf64>, tensor<?xi1>) {
  %i8 = mg.cast %a : tensor<?xi1> -> tensor<?xi8>
  %ui32 = mg.cast %a : tensor<?xi1> -> tensor<?xui32>
  %f64 = mg.cast %a : tensor<?xi1> -> tensor<?xf64>
  %i1 = mg.cast %a : tensor<?xi1> -> tensor<?xi1>
  return %i8, %ui32, %f64, %i1 : tensor<?xi8>, tensor<?xui32>, tensor<?xf64>, tensor<?xi1>
}

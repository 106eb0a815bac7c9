// Division by zero and its one overflow are errors at their line, and a vector's idle lanes cause neither.
// CALL: -e quotient '[7, -7, 9]' '[2, 2, -3]'
// OUT: [3, -3, -3]
// CALL: -e remainder '[7, -7, 9]' '[2, 2, -3]'
// OUT: [1, -1, 0]
// CALL: -e quotient '[1, 2, 3]' '[1, 0, 1]'
// ERR: integer_division.mlir:16
// CALL: -e quotient 100003xi32=-2147483648 100003xi32=-1
// ERR: integer_division.mlir:16
// CALL: -e remainder '[1]' '[0]'
// ERR: integer_division.mlir:21
// CALL: -e remainder 17xi32=5 17xi32=0
// ERR: integer_division.mlir:21

func.func @quotient(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {
  %quotient = arith.divsi %a, %b : tensor<?xi32>
  return %quotient : tensor<?xi32>
}

func.func @remainder(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {
  %remainder = arith.remsi %a, %b : tensor<?xi32>
  return %remainder : tensor<?xi32>
}

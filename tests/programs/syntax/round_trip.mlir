// Each form of the custom syntax prints as it is written, and reads back the same.
// RUN: mgcc %s --emit mg > once.mlir && mgcc once.mlir --emit mg | diff once.mlir - && cat once.mlir
!m = tensor<2x3xf64>

// CHECK: attributes {note = "mg.add %a \22mg.neg\22("}
func.func @f(%a: !m, %mask: tensor<?xi1>) attributes {note = "mg.add %a \"mg.neg\"("} {
  // CHECK-NEXT: %0 = mg.constant dense<[1, 2]> : tensor<2xui8>
  %c = mg.constant dense<[1, 2]> : tensor<2xui8>
  // CHECK-NEXT: %1 = mg.constant dense<true> {a = [1, 2], z = {value = 1 : i64}} : tensor<i1>
  %d = mg.constant dense<true> {a = [1, 2], z = {value = 1}} : tensor<i1>
  // CHECK-NEXT: %2 = mg.add %arg0, %arg0 {tag} : tensor<2x3xf64>, tensor<2x3xf64> -> tensor<2x3xf64>
  %s = mg.add %a, // mg.sub, in a comment
              %a {tag}
       : !m, !m -> !m loc("model.py":3:7)
  // CHECK-NEXT: %3 = mg.transpose %2 : tensor<2x3xf64> to tensor<3x2xf64>
  %t = mg.transpose %s : !m to tensor<3x2xf64>
  // CHECK-NEXT: %4 = mg.select %arg1, %arg0, %2 : tensor<?xi1>, tensor<2x3xf64>, tensor<2x3xf64> -> tensor<2x3xf64>
  %w = "mg.select"(%mask, %a, %s) : (tensor<?xi1>, !m, !m) -> !m
  // CHECK-NEXT: %5 = mg.reduce %4 {axis = 1 : i64, kind = "sum"} : tensor<2x3xf64> -> tensor<2x1xf64>
  %r = "mg.reduce"(%w) <{kind = "sum"}> {axis = 1} : (!m) -> tensor<2x1xf64>
  // CHECK-NEXT: mg.print %5 : tensor<2x1xf64>
  mg.print %r : tensor<2x1xf64>
  return
}

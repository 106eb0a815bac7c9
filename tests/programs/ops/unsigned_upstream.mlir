// Unsigned tensors pass through upstream's ops, and those that know of signs still see them.
// RUN: mgcc opt %s --convert-mg-to-linalg
// CHECK: memref.global "private" constant @table : memref<2xi8> = dense<[1, -56]>
// CHECK-NOT: tensor.bitcast
// CHECK-NOT: xui8
// CALL: '[100, 3]'
// OUT: 200
// OUT: [200, 12]
// OUT: [-56, 12]
memref.global "private" constant @table : memref<2xui8> = dense<[1, 200]>

func.func @double_twice(%x: tensor<?xui8>) -> (tensor<?xui8>, tensor<?xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %four_times = scf.for %i = %c0 to %c2 step %c1 iter_args(%y = %x) -> tensor<?xui8> {
    %twice = mg.add %y, %y : tensor<?xui8>, tensor<?xui8> -> tensor<?xui8>
    scf.yield %twice : tensor<?xui8>
  }
  %table = memref.get_global @table : memref<2xui8>
  %entry = memref.load %table[%c1] : memref<2xui8>
  vector.print %entry : ui8
  %result = tensor.insert %entry into %four_times[%c0] : tensor<?xui8>
  %signed = tensor.bitcast %result : tensor<?xui8> to tensor<?xi8>
  return %result, %signed : tensor<?xui8>, tensor<?xi8>
}

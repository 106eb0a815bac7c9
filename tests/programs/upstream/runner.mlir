// A program written for mlir-runner prints the same, apart from addresses.
// RUN: mgcc --jit %s | sed 's/0x[0-9a-f]*//' > ours
// RUN: %S/../../upstream/stock.sh %s > lowered.mlir
// RUN: L=$(llvm-config --libdir); mlir-runner lowered.mlir --entry-point-result=void --shared-libs=$L/libmlir_runner_utils.so,$L/libmlir_c_runner_utils.so | sed 's/0x[0-9a-f]*//' > theirs
// RUN: diff ours theirs && cat ours
// CHECK: rank = 2 offset = 0 sizes = [2, 2]
// CHECK: ( ( 1, 2 ), ( 3, 4.5 ) )
func.func private @printMemrefF32(memref<*xf32>) attributes {llvm.emit_c_interface}
func.func private @printMemrefI32(memref<*xi32>)
func.func private @printF64(f64)
func.func private @rtclock() -> f64

memref.global "private" constant @counts : memref<3xi32> = dense<[1, 2, 3]>

func.func @main() {
  %start = call @rtclock() : () -> f64
  %value = arith.constant 1.5 : f32
  %a = memref.alloc() : memref<2x2xf32>
  linalg.fill ins(%value : f32) outs(%a : memref<2x2xf32>)
  %any = memref.cast %a : memref<2x2xf32> to memref<*xf32>
  call @printMemrefF32(%any) : (memref<*xf32>) -> ()
  memref.dealloc %a : memref<2x2xf32>

  %counts = memref.get_global @counts : memref<3xi32>
  %unranked = memref.cast %counts : memref<3xi32> to memref<*xi32>
  call @printMemrefI32(%unranked) : (memref<*xi32>) -> ()

  %v = arith.constant dense<[[1.0, 2.0], [3.0, 4.5]]> : vector<2x2xf32>
  vector.print %v : vector<2x2xf32>
  %end = call @rtclock() : () -> f64
  %is_later = arith.cmpf oge, %end, %start : f64
  %one = arith.uitofp %is_later : i1 to f64
  call @printF64(%one) : (f64) -> ()
  vector.print punctuation <newline>
  vector.print str "done\n"
  return
}

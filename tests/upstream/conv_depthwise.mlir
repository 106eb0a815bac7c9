// A depthwise convolution that adds into a memref.
// ARGUMENTS: Nx10xMxf32 3xMxf32 written:Nx8xMxf32
func.func @run(%x: memref<?x?x?xf32>, %filter: memref<?x?xf32>, %out: memref<?x?x?xf32>) {
  linalg.depthwise_conv_1d_nwc_wc ins(%x, %filter : memref<?x?x?xf32>, memref<?x?xf32>)
                                  outs(%out : memref<?x?x?xf32>)
  return
}

#identity = affine_map<(i) -> (i)>
!stepped = memref<?xf32, strided<[?], offset: ?>>

func.func @saxpy(%a: f32, %x: memref<?xf32>, %y: memref<?xf32>) attributes {llvm.emit_c_interface} {
  linalg.generic {indexing_maps = [#identity, #identity], iterator_types = ["parallel"]}
      ins(%x : memref<?xf32>) outs(%y : memref<?xf32>) {
  ^bb0(%p: f32, %q: f32):
    %scaled = arith.mulf %a, %p : f32
    %sum = arith.addf %scaled, %q : f32
    linalg.yield %sum : f32
  }
  return
}

func.func @accumulate(%x: memref<?x?xf32>, %y: memref<?x?xf32>) attributes {llvm.emit_c_interface} {
  linalg.add ins(%x, %y : memref<?x?xf32>, memref<?x?xf32>) outs(%y : memref<?x?xf32>)
  return
}

// A fresh copy, and the length.
func.func @gather(%x: !stepped) -> (memref<?xf32>, index) attributes {llvm.emit_c_interface} {
  %axis = arith.constant 0 : index
  %length = memref.dim %x, %axis : !stepped
  %copy = memref.alloc(%length) : memref<?xf32>
  linalg.copy ins(%x : !stepped) outs(%copy : memref<?xf32>)
  return %copy, %length : memref<?xf32>, index
}

// No signature describes a pointer.
func.func @peek(%x: memref<?xf32>, %at: index, %out: !llvm.ptr) attributes {llvm.emit_c_interface} {
  %value = memref.load %x[%at] : memref<?xf32>
  llvm.store %value, %out : f32, !llvm.ptr
  return
}

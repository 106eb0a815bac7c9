// A kernel's stride and a load's index may pass 2^31. Only two pages of the buffer are touched.
// CALL: '[1, 2]' 2147483654 2147483648 2147483653
// OUT: 2
// CALL: '[1, 2]' 2147483654 2147483648 2147483654
// ERR: index 2147483654 on axis 0, which has size 2147483654
!ends = memref<2xi8, strided<[?], offset: 5>>
func.func @far_apart(%values: memref<2xi8>, %size: index, %step: index, %at: index) -> i8 {
  %all = memref.alloc(%size) : memref<?xi8>
  %ends = memref.subview %all[5][2][%step] : memref<?xi8> to !ends
  linalg.copy ins(%values : memref<2xi8>) outs(%ends : !ends)
  %read = memref.load %all[%at] : memref<?xi8>
  memref.dealloc %all : memref<?xi8>
  return %read : i8
}

// CALL: -e slice '[1, 2, 3, 4, 5]' 4 3 -2
// OUT: [5, 3, 1]
// CALL: -e slice '[1, 2, 3, 4, 5]' 5 0 1
// OUT: []
// CALL: -e slice '[1, 2, 3, 4, 5]' 1 3 2
// ERR: `tensor.extract_slice` is out of bounds: index 5 on axis 0, which has size 5
// CALL: -e slice '[1, 2, 3, 4, 5]' 1 -1 1
// ERR: negative size -1
func.func @slice(%x: tensor<?xi32>, %start: index, %size: index, %step: index) -> tensor<?xi32> {
  %r = tensor.extract_slice %x[%start][%size][%step] : tensor<?xi32> to tensor<?xi32>
  return %r : tensor<?xi32>
}

// CALL: -e put '[7, 8]' '[[1, 2, 3]]' 2
// OUT: [[1, 7, 8]]
// CALL: -e put '[7]' '[[1, 2, 3]]' 2
// ERR: `tensor.insert_slice` puts size 1 on axis 0 into a slice of size 2
// CALL: -e put '[7, 8, 9]' '[[1, 2, 3]]' 3
// ERR: index 3 on axis 1, which has size 3
func.func @put(%part: tensor<?xi32>, %x: tensor<?x?xi32>, %size: index) -> tensor<?x?xi32> {
  %r = tensor.insert_slice %part into %x[0, 1][1, %size][1, 1] : tensor<?xi32> into tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}

// CALL: -e narrow '[1, 2, 3]'
// ERR: `tensor.cast` is given size 3 on axis 0, but its result has size 2
func.func @narrow(%x: tensor<?xi32>) -> tensor<?xi32> {
  %two = tensor.cast %x : tensor<?xi32> to tensor<2xi32>
  %r = tensor.cast %two : tensor<2xi32> to tensor<?xi32>
  return %r : tensor<?xi32>
}

// CALL: -e ranked '[[1, 2]]'
// OUT: 2
// CALL: -e ranked '[1, 2]'
// ERR: `memref.cast` is given rank 1, but its result has rank 2
// CALL: -e ranked '[[1], [2]]'
// ERR: size 1 on axis 1, but its result has size 2
func.func @ranked(%any: memref<*xi32>) -> i32 {
  %x = memref.cast %any : memref<*xi32> to memref<?x2xi32>
  %v = affine.load %x[0, 1] : memref<?x2xi32>
  return %v : i32
}

// CALL: -e dense '[1, 2, 3, 4]' 0 1
// OUT: 2
// CALL: -e dense '[1, 2, 3, 4]' 0 2
// ERR: `memref.cast` is given stride 2 on axis 0, but its result has stride 1
// CALL: -e dense '[1, 2, 3, 4]' 1 1
// ERR: `memref.cast` is given offset 1, but its result has offset 0
func.func @dense(%x: memref<4xi32>, %start: index, %step: index) -> i32 {
  %view = memref.subview %x[%start][2][%step] : memref<4xi32> to memref<2xi32, strided<[?], offset: ?>>
  %dense = memref.cast %view : memref<2xi32, strided<[?], offset: ?>> to memref<2xi32>
  %v = affine.load %dense[1] : memref<2xi32>
  return %v : i32
}

// CALL: -e flatten '[[1, 2, 3], [4, 5, 6]]' 3
// OUT: [1, 2, 3, 4, 5, 6]
// CALL: -e flatten '[[1, 2, 3], [4, 5, 6]]' 2
// ERR: `memref.collapse_shape` is given stride 3 on axis 0, but needs 2
func.func @flatten(%x: memref<?x?xi32>, %columns: index) -> memref<?xi32, strided<[?]>> {
  %view = memref.subview %x[0, 0][2, %columns][1, 1] : memref<?x?xi32> to memref<2x?xi32, strided<[?, 1]>>
  %flat = memref.collapse_shape %view [[0, 1]] : memref<2x?xi32, strided<[?, 1]>> into memref<?xi32, strided<[?]>>
  return %flat : memref<?xi32, strided<[?]>>
}

// CALL: -e expand '[1, 2]' 1
// OUT: [[1, 2]]
// CALL: -e expand '[1, 2]' 2
// ERR: `tensor.expand_shape` splits size 2 on axis 0 into 4 elements
func.func @expand(%x: tensor<?xi32>, %rows: index) -> tensor<?x2xi32> {
  %r = tensor.expand_shape %x [[0, 1]] output_shape [%rows, 2] : tensor<?xi32> into tensor<?x2xi32>
  return %r : tensor<?x2xi32>
}

// CALL: -e reshape '[1, 2]' '[1, 2]'
// OUT: [[1, 2]]
// CALL: -e reshape '[1, 2]' '[2, 2]'
// ERR: `tensor.reshape` turns 2 elements into 4
func.func @reshape(%x: tensor<?xi32>, %shape: tensor<2xi32>) -> tensor<?x?xi32> {
  %r = tensor.reshape %x(%shape) : (tensor<?xi32>, tensor<2xi32>) -> tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}

// CALL: -e copy '[[1, 2]]' '[[0, 0]]'
// OUT: [[1, 2]]
// CALL: -e copy '[[1, 2]]' '[[0]]'
// ERR: `memref.copy` copies size 2 to size 1
// CALL: -e copy '[[1, 2]]' '[0, 0]'
// ERR: `memref.copy` copies rank 2 to rank 1
func.func @copy(%from: memref<*xi32>, %to: memref<*xi32>) {
  memref.copy %from, %to : memref<*xi32> to memref<*xi32>
  return
}

// CALL: -e view '[0, 1, 0, 0, 0]' 1
// OUT: 1
// CALL: -e view '[0, 1, 0, 0, 0]' 2
// ERR: `memref.view` is out of bounds: it reaches byte 6 of a buffer of 5
func.func @view(%bytes: memref<?xi8>, %shift: index) -> i32 {
  %word = memref.view %bytes[%shift][] : memref<?xi8> to memref<i32>
  %v = memref.load %word[] : memref<i32>
  return %v : i32
}

// CALL: -e allocate 0 4000000000
// OUT: []
// CALL: -e allocate 2 -3
// ERR: `memref.alloc` is given the negative size -3
// CALL: -e allocate 4294967296 4294967296
// ERR: out of memory
// CALL: -e allocate 1073741824 16777216
// ERR: out of memory
func.func @allocate(%rows: index, %columns: index) -> memref<?x?xi32> {
  %r = memref.alloc(%rows, %columns) : memref<?x?xi32>
  return %r : memref<?x?xi32>
}

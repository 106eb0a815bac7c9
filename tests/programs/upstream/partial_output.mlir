// What a `linalg.generic` does not write keeps its output's elements.
// CALL: -e spread '[1, 2]' 4xf32=7
// OUT: [1, 7, 2, 7]
func.func @spread(%a: tensor<2xf32>, %held: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (2 * i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<2xf32>) outs(%held : tensor<4xf32>) {
  ^bb0(%x: f32, %unread: f32):
    linalg.yield %x : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CALL: -e last '[]' 5
// OUT: 5
// CALL: -e last '[1, 2]' 5
// OUT: 2
func.func @last(%a: tensor<?xf32>, %held: tensor<f32>) -> tensor<f32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%a : tensor<?xf32>) outs(%held : tensor<f32>) {
  ^bb0(%x: f32, %unread: f32):
    linalg.yield %x : f32
  } -> tensor<f32>
  return %r : tensor<f32>
}

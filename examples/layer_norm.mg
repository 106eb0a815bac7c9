# Layer normalisation in f32: each row gets mean 0 and variance 1, and then a learned scale and shift.
let epsilon = 1e-5

def layer_norm(x: tensor[?x?, f32], scale: tensor[?, f32], shift: tensor[?, f32]) = {
  let centred = x - row_mean(x)
  let variance = row_mean(centred * centred)
  centred / sqrt(variance + epsilon) * scale + shift
}

# CALL: '[[1, 2, 3, 6], [-4, 0, 1, 7]]' '[1, 1, 2, 2]' '[0, 0.5, 0.25, -0.5]'
# NEAR: 1e-5
# OUT: [[-1.069043, -0.03452172, 0.25, 2.70713],
# OUT:  [-1.270001, 0.2459998, 0.25, 2.548002]]

# One pre-norm transformer block: causal attention with 2 heads of width 2, then a GELU perceptron.
# It takes any number of tokens, one a row.
let heads = 2
let width = 2

def normalise(x: tensor[?x4]) = {
  let centred = x - row_mean(x)
  centred / sqrt(row_mean(centred ** 2) + 1e-5)
}

def gelu(x: tensor[?x8]) = 0.5 * x * (1 + erf(x / sqrt(2)))

# From tokens x 4 to heads x tokens x width, and back.
def split(x: tensor[?x4]) = permute(reshape(x, -1, heads, width), 1, 0, 2)
def join(x: tensor[2x?x2]) = reshape(permute(x, 1, 0, 2), -1, heads * width)

def attention(x: tensor[?x4], position: tensor[?x1], qkv: tensor[4x12], out: tensor[4x4]) = {
  let projected = x @ qkv
  let (q, k, v) = (split(projected[:, :4]), split(projected[:, 4:8]), split(projected[:, 8:]))
  let scores = q @ permute(k, 0, 2, 1) / sqrt(width)
  let visible = where(position >= transpose(position), scores, -inf)
  let weights = exp(visible - row_max(visible))
  join(weights / row_sum(weights) @ v) @ out
}

def block(x: tensor[?x4], position: tensor[?x1], qkv: tensor[4x12], out: tensor[4x4],
          up: tensor[4x8], down: tensor[8x4]) = {
  let x = x + attention(normalise(x), position, qkv, out)
  x + gelu(normalise(x) @ up) @ down
}

let tokens = [[0, 0.9, -0.7, 0.9],
              [-0.4, -0.2, 0.7, -0.2],
              [0.1, -0.9, 0.5, 0.1]]
let qkv = [[-0.3, 0.6, -0.4, -0.1, -0.7, -0.2, -0.6, -0.5, 0.5, -0.4, 0, 1],
           [0.9, 0.4, 0.1, -0.4, -0.7, 0.9, 0, -0.8, 0.2, 0.6, 0.2, 0.8],
           [-0.9, 0.1, -0.1, -0.9, 0.3, 0.7, 0.2, -0.5, 0.7, 0, 0, 0.5],
           [-0.7, 0.6, 0.4, 0.6, -0.6, 0.6, -0.6, -0.8, 0.7, 0.7, 0.8, -0.1]]
let out = [[-0.5, -1, 0.3, 0.4],
           [0.7, -0.4, -0.6, 0.3],
           [0.6, 0.9, -0.7, 0],
           [0.8, -0.2, 0.2, -1]]
let up = [[0.3, 0.8, 0.7, 0.8, 0.3, -0.5, 0.5, -0.6],
          [0.7, -0.9, 0.7, -0.7, -0.2, -0.4, 0.4, -0.6],
          [-0.2, -1, -0.5, -0.2, -0.8, 0.3, -0.2, 0.5],
          [0.3, -0.1, 0.7, 0.3, 0.6, -0.3, 0.1, -0.6]]
let down = [[1, -0.5, -0.5, -0.9],
            [-0.5, 0.5, 0.4, -0.7],
            [-0.2, -0.2, 0.3, -0.1],
            [0.2, 0.7, 0.5, -0.3],
            [-0.1, -0.3, -0.8, -0.6],
            [-0.4, -0.4, -0.4, 0.2],
            [0.9, 0.5, 0.6, 0.5],
            [0.2, 0.8, 0.4, 0]]

print block(tokens, [[0], [1], [2]], qkv, out, up, down)

# CALL:
# NEAR: 1e-9
# OUT: [[1.813812893, 1.508602894, -2.474364754, -1.141154954],
# OUT:  [0.5420335168, 1.196124072, -0.005443040843, -3.0488392],
# OUT:  [0.005191718881, 1.345357417, 0.46500657, -2.753495861]]

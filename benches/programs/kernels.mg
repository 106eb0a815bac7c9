def add(a: tensor[?x?], b: tensor[?x?]) = a + b
def saxpy(a: tensor[?x?, f32], b: tensor[?x?, f32]) = 2.5 * a + b
def chain(a: tensor[?x?], b: tensor[?x?], c: tensor[?x?]) = relu((a + b) * c - a * 0.5) + b
def bias_relu(a: tensor[?x?, f32], bias: tensor[1x?, f32]) = relu(a + bias)
def add_transpose(a: tensor[?x?], b: tensor[?x?]) = transpose(a + b)
def exponential(a: tensor[?x?]) = exp(a)
def sigmoid(a: tensor[?x?]) = 1 / (1 + exp(-a))
def gelu(a: tensor[?x?, f32]) = 0.5 * a * (1 + tanh(sqrt(2 / pi) * (a + 0.044715 * a * a * a)))
def sum_relu(a: tensor[?x?, f32]) = sum(relu(a))
def row_sums(a: tensor[?x?]) = row_sum(a)
def column_sums(a: tensor[?x?]) = col_sum(a)
def matmul(a: tensor[?x?], b: tensor[?x?]) = a @ b

def softmax(a: tensor[?x?]) = {
  let e = exp(a - row_max(a))
  e / row_sum(e)
}

def layer_norm(a: tensor[?x?, f32], gain: tensor[1x?, f32]) = {
  let d = a - row_mean(a)
  d / sqrt(row_mean(d * d) + 1e-5) * gain
}

# Sums and products of f32, whose order must depend on neither the vector width nor the threads.
# RUN: mgcc --jit %S/inputs/noise.mg -e floats --save a.npy --save b.npy
# CALL: -e axes a.npy
# CALL: -e softmax a.npy
def axes(a: tensor[?x?, f32]) = (
  row_sum(a), col_sum(a), sum(a), row_sum(transpose(a)), row_max(a), min(a, 0), col_mean(a[:, ::2]),
  prod(a / 8 + 1, 1), row_sum(a[:, :3]), sum(a[1:, 1:] * a[:-1, :-1])
)
def softmax(a: tensor[?x?, f32]) = {
  let e = exp(a - row_max(a))
  e / row_sum(e)
}

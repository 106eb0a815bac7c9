let k = 2 ** 3 # a number
def f(x: tensor[?x3, f32], a: f32) = {
  let (m, n) = (row_max(x), sum(x, axis=0))
  (where(x > m, exp(x - a), -n / k), i64(x[1:-1, ::2]))
}
print f(f32([[1, 2, 3], [4, -5, 6e0]]), 0.5)

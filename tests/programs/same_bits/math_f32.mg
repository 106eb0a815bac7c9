# The math functions of f32, on ordinary values and on those that take their rare paths.
# RUN: mgcc --jit %S/inputs/noise.mg -e floats --save a.npy --save b.npy
# CALL: -e functions a.npy b.npy
def functions(a: tensor[?x?, f32], b: tensor[?x?, f32]) = {
  let y = b[:4, :]
  let x = where(y < 1, a[:4, :], a[:4, :] * exp(y * 40 - 60))
  (exp(x), expm1(x), log(x), log1p(x), tanh(x), sin(x), cos(x), erf(x), abs(x) ** y, atan2(x, y))
}

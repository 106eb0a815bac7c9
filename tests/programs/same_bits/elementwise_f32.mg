# Contiguous, broadcast, transposed and stepped operands of f32, long enough for vectors, tails and threads.
# RUN: mgcc --jit %S/inputs/noise.mg -e floats --save a.npy --save b.npy
# CALL: -e chain a.npy b.npy
# CALL: -e views a.npy b.npy
# CALL: -e casts a.npy b.npy
def chain(a: tensor[?x?, f32], b: tensor[?x?, f32]) = where(a < b, relu(a * b - a / b), minimum(sqrt(abs(a)), ceil(b))) + col_max(b)
def views(a: tensor[?x?, f32], b: tensor[?x?, f32]) = (transpose(a + b), a[::-2, ::3] * b[::2, ::-3])
def casts(a: tensor[?x?, f32], b: tensor[?x?, f32]) = i64(i8(a * 100)) + i64(ui16(b * 30000)) * i64(a / b * 1e18) + i64(floor(a) == floor(b))

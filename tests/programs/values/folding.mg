# Ops on constants give the bits that they give on arguments.
# RUN: mgcc --jit %s -e ordinary > folded && mgcc --jit %s -e ops '[0.1]' '[0.7]' | diff folded -
# RUN: mgcc --jit %s -e zeros > folded && mgcc --jit %s -e ops '[-0]' '[0]' | diff folded -
# RUN: mgcc %s -o run
# RUN: ./run -e special > folded && ./run -e ops '[nan, 1e22, -2]' '[1, -inf, 0.5]' | diff folded -
def ops(a: tensor[?], b: tensor[?]) = (
  a + b, a * b - a, a / b, maximum(a, b), minimum(a, b), a ** b, -a,
  exp(a), log(a), sin(a), f32(a) / f32(b), i8(b)
)
def ordinary() = ops([0.1], [0.7])
def zeros() = ops([-0.0], [0])
def special() = ops([nan, 1e22, -2], [1, -inf, 0.5])

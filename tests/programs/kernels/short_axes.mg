# The JIT unrolls a short axis and an executable does not, and the bits are the same.
def wave(a: tensor[?x?]) = {
  let x = reshape([[1], [2], [3], [5], [7], [11], [13], [17], [19], [23], [29], [31]] * [1, 1.5, 2.25, 3.1, 4.7], 60, 1)
  sin(reshape(x * [0.3, 0.7, 1.1, 1.3, 1.7, 1.9, 2.3, 2.9, 3.1, 3.7, 4.1, 4.3, 4.7, 5.3, 5.9, 6.1, 6.7, 7.1, 7.3], 1140)) * sum(a)
}
def shapes(a: tensor[?x?]) = (reshape(wave(a), 380, 3), reshape(wave(a), 228, 5), reshape(wave(a), 4, 285))
def rows(a: tensor[?x?]) = a / sqrt(row_sum(a * a)) * prod(a, 1) + col_max(a)
def columns(a: tensor[?x?]) = (col_sum(a), prod(a, 0))
def then_rows(a: tensor[?x?]) = exp(row_sum(a * 0.7))
def then_columns(a: tensor[?x?]) = col_sum(a) * a[:1]
def stepped(a: tensor[?x?]) = (a[:, ::2] * 3, a[:, ::-1] + a, row_sum(a[:, 1::3]))

# RUN: mgcc --jit %s -e shapes '[[1]]' --save three.npy --save five.npy --save wide.npy
# CALL: -e rows three.npy
# CHECK-COUNT-380: ]
# CALL: -e rows five.npy
# CHECK-COUNT-228: ]
# CALL: -e columns wide.npy
# CHECK-COUNT-2: ]]
# CALL: -e then_rows five.npy
# CHECK-COUNT-228: ]
# CALL: -e then_columns wide.npy
# CHECK: ]]
# CALL: -e stepped wide.npy
# CHECK-COUNT-3: ]]

# What shares a kernel, and what `--explain` says of the rest.
def chain(a: tensor[?x?], b: tensor[?x?], c: tensor[?x?]) = relu((a + b) * c - a * 0.5) + b
def softmax(a: tensor[?x?]) = exp(a - row_max(a)) / row_sum(exp(a - row_max(a)))
def norm(a: tensor[?x?]) = (a - row_mean(a)) / sqrt(row_mean((a - row_mean(a)) ** 2))
def layer(x: tensor[?x?], w: tensor[?x?], b: tensor[1x?]) = relu(x @ w + b)
def costly(a: tensor[?x?], b: tensor[1x?]) = a * exp(b)
def pair(a: tensor[?x?]) = (a + 1, a * 2)
def axes(a: tensor[?x?x?]) = sum(sum(a, 2), 0)
def steps(a: tensor[?, ui8]) = f32(a)[1:] - f32(a)[:-1]
def areas(low: tensor[?x2], high: tensor[?x2]) = relu(high - low)[:, :1] * relu(high - low)[:, 1:]

# RUN: mgcc %s --explain --cpu x86-64-v3 --target x86_64 | grep -v ' | '
# CHECK: :6: not fused with its users: it would be computed again for each element that it is broadcast to
# CHECK-NEXT: :2: mg.kernel1: one elementwise loop, on 4 lanes of AVX2, threaded when large; no temporary
# CHECK-NEXT: :3: mg.kernel2: 3 passes over each row {{.*}} no temporary
# CHECK-NEXT: :4: mg.kernel3: 3 passes over each row {{.*}} no temporary
# CHECK-NEXT: :5: mg.kernel4: a matrix product with its elementwise epilogue{{.*}} no temporary
# CHECK-NEXT: :6: mg.kernel5: {{.*}} writes the temporary tensor<1x?xf64>
# CHECK-NEXT: :6: mg.kernel6: {{.*}} no temporary
# CHECK-NEXT: :7: mg.kernel7: {{.*}} no temporary
# CHECK-NEXT: :8: mg.kernel8: a reduction along rows{{.*}} no temporary
# CHECK-NEXT: :9: mg.kernel9: {{.*}} no temporary
# CHECK-NEXT: :10: mg.kernel10: one elementwise loop{{.*}} no temporary
# CHECK-NOT: kernel
# CALL: -e axes '[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]'
# OUT: [[[14],
# OUT:   [22]]]
# CALL: -e steps '[1, 4, 2]'
# OUT: [3, -2]
# CALL: -e areas '[[0, 1], [2, 2], [5, 0]]' '[[2, 4], [7, 3], [4, 9]]'
# OUT: [[6],
# OUT:  [5],
# OUT:  [0]]

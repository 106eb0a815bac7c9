# RUN: mgcc %s -o run

# Fifty temporaries would take 400 MB.
# RUN: ulimit -v 100000 && MGCC_THREADS=1 ./run -e chain 262144x4xf64=1 4x4xf64=0.25
# OUT: [[1048576]]
def ten(x: tensor[?x?], w: tensor[?x?]) = x @ w @ w @ w @ w @ w @ w @ w @ w @ w @ w
def chain(x: tensor[?x?], w: tensor[?x?]) = sum(ten(ten(ten(ten(ten(x, w), w), w), w), w))

# RUN: ulimit -s 128 && ./run -e large 300x300xf64=1
# OUT: [[90000]]
def large(x: tensor[?x?]) = sum(tanh(x @ transpose(x)) + transpose(x) - row_max(x))

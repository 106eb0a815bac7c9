# Rewrites that hold for real numbers, and not for floats.

# CALL: -e identities '[-0, inf, 3]'
# OUT: [0, inf, 3]
# OUT: [-0, nan, 0]
# OUT: [0, nan, 0]
# OUT: [nan, nan, 1]
def identities(x: tensor[?]) = (x + 0, x * 0, x - x, x / x)

# 4097 squared is not an f32, so an FMA would leave 1 or -1.
# CALL: -e contracted 1xf32=4097 1xf32=4097 1xf32=4097 1xf32=4097
# OUT: [0]
# CALL: -e contracted 100003xf32=4097 100003xf32=4097 100003xf32=4097 100003xf32=4097
# OUT: [0]
def contracted(a: tensor[?, f32], b: tensor[?, f32], c: tensor[?, f32], d: tensor[?, f32]) = {
  max(abs(a * b - c * d))
}

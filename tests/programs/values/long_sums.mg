# A running f32 sum of these would drift, or stop growing at 2^24.
# CALL: -e total 4194304xf32=0.1
# OUT: [419430.4]
# NEAR: 1e-6
# CALL: -e columns 16781312x2xf32=1
# OUT: [[16781312, 16781312]]
def total(x: tensor[?, f32]) = sum(x)
def columns(x: tensor[?x?, f32]) = col_sum(x)

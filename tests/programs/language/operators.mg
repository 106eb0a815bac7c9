# Precedence and associativity are Python's.
# CALL:
let x = [[1, 2, 3], [4, -5, 6e0]]
print x - 1 - 2 * x
# OUT: [[-2, -3, -4],
# OUT:  [-5, 4, -7]]
print 8 / x[:1, :2] / 2
# OUT: [[4, 2]]
print -x ** 2
# OUT: [[-1, -4, -9],
# OUT:  [-16, -25, -36]]
print 10 - -x
# OUT: [[11, 12, 13],
# OUT:  [14, 5, 16]]
print 2 ** 3 ** 2
# OUT: 512
print (x + 1) * 2
# OUT: [[4, 6, 8],
# OUT:  [10, -8, 14]]
print x * x @ transpose(x)
# OUT: [[36, 38],
# OUT:  [174, 155]]
print x + [10, 20, 30] * [[1], [2]]
# OUT: [[11, 22, 33],
# OUT:  [24, 35, 66]]
print f64((x > 1) & ~(x >= 4) | (x == -5))
# OUT: [[0, 1, 1],
# OUT:  [0, 1, 0]]
print f64(x + 1 < 4)
# OUT: [[1, 1, 0],
# OUT:  [0, 1, 0]]
print f64(x <= 2) + f64(x != 2)
# OUT: [[2, 1, 1],
# OUT:  [1, 2, 1]]
print ge(x, 3) * 2
# OUT: [[0, 0, 2],
# OUT:  [2, 0, 2]]
print where(x > 2, x, 0.5)
# OUT: [[0.5, 0.5, 3],
# OUT:  [4, 0.5, 6]]
print maximum(x, 2) + minimum(0, x)
# OUT: [[2, 2, 3],
# OUT:  [4, -3, 6]]
print relu(x) + abs(x)
# OUT: [[2, 4, 6],
# OUT:  [8, 5, 12]]

# Expected values are from NumPy's `tensordot`.
# CALL:
def both(a: tensor[?x?], b: tensor[?x?x?]) = contract(a, (0, 1), b, (0, 1))
def middle(a: tensor[?x3], b: tensor[?x?x?]) = contract(a, (1,), b, (1,))
let x = [[1, 2, 3], [4, -5, 6e0]]
let t = [[[1, 2], [3, 4], [5, 6]], [[7, 8], [9, 10], [11, -12]]]
print contract(x, (1), x, (1))
# OUT: [[14, 12],
# OUT:  [12, 77]]
print contract(x, (0, 1), x, (0, 1))
# OUT: [[91]]
print contract(t, (2, 1), x, (0, 1))
# OUT: [46, -32]
print reshape(contract(x, (0,), t, (2,)), 3, 6)
# OUT: [[9, 19, 29, 39, 49, -37],
# OUT:  [-8, -14, -20, -26, -32, 82],
# OUT:  [15, 33, 51, 69, 87, -39]]
print contract([1, 2], (), [3, 4, 5], ())
# OUT: [[3, 4, 5],
# OUT:  [6, 8, 10]]
print both(x, t)
# OUT: [71, -62]
print reshape(middle(x, t)[:2, :2], -1)
# OUT: [22, 28, 58, -8, 19, 24, 49, -90]

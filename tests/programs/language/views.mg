# Slices, indices, reshapes and permutations, on static and on `?` sizes.
# CALL:
def inner(a: tensor[?x?]) = (a[::-1, 1:], a[-1], a[0, -2:-9:-1])
let x = [[1, 2, 3], [4, -5, 6e0]]
print x[:, 1:-1]
# OUT: [[2],
# OUT:  [-5]]
print x[::-1, ::2]
# OUT: [[4, 6],
# OUT:  [1, 3]]
print x[-9:9, 2:0:-1]
# OUT: [[3, 2],
# OUT:  [6, -5]]
print x[1]
# OUT: [4, -5, 6]
print x[:, -1]
# OUT: [3, 6]
print x[1, 2]
# OUT: 6
print inner(x)
# OUT: [[-5, 6],
# OUT:  [2, 3]]
# OUT: [4, -5, 6]
# OUT: [2, 1]
print reshape(x, 3, 2)
# OUT: [[1, 2],
# OUT:  [3, 4],
# OUT:  [-5, 6]]
print reshape(x, -1)
# OUT: [1, 2, 3, 4, -5, 6]
print reshape(x, ?, 6)
# OUT: [[1, 2, 3, 4, -5, 6]]
print reshape(permute(reshape(x, 1, 2, 3), 2, 0, 1), 6)
# OUT: [1, 4, 2, -5, 3, 6]

# A reduced axis stays, with size 1.
# CALL:
let x = [[1, 2, 3], [4, -5, 6e0]]
print row_sum(x)
# OUT: [[6],
# OUT:  [5]]
print row_max(x)
# OUT: [[3],
# OUT:  [6]]
print row_mean(x)
# OUT: [[2],
# OUT:  [1.6666666666666667]]
print col_sum(x)
# OUT: [[5, -3, 9]]
print col_max(x)
# OUT: [[4, 2, 6]]
print col_mean(x)
# OUT: [[2.5, -1.5, 4.5]]
print sum(x)
# OUT: [[11]]
print prod(x, 0)
# OUT: [[4, -10, 18]]
print min(x, -1)
# OUT: [[1],
# OUT:  [-5]]
print max(x, axis=0)
# OUT: [[4, 2, 6]]

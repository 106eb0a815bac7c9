# Fits y = x @ w + b by gradient descent on the mean squared error.
let rate = 0.1

# Gives the loss before the step, and the parameters after it.
def step(x: tensor[?x2], y: tensor[?x1], w: tensor[2x1], b: tensor[1x1]) = {
  let error = x @ w + b - y
  let w_gradient = 2 * transpose(col_mean(x * error))
  let b_gradient = 2 * mean(error)
  (mean(error ** 2), w - rate * w_gradient, b - rate * b_gradient)
}

let x = [[0, 1], [1, 0], [1, 1], [2, 1], [3, 2]]
let y = x @ [[2], [-3]] + 1

let (loss, w, b) = step(x, y, [[0], [0]], [[0]])
print loss
let (loss, w, b) = step(x, y, w, b)
print loss
let (loss, w, b) = step(x, y, w, b)
print loss
let (loss, w, b) = step(x, y, w, b)
print loss
print (w, b)

# CALL:
# NEAR: 1e-9
# OUT: [[3.6]]
# OUT: [[2.51456]]
# OUT: [[2.304918528]]
# OUT: [[2.114468251]]
# OUT: [[0.63648768],
# OUT:  [-0.26620928]]
# OUT: [[0.16073728]]

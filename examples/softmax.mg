# Softmax over each row. Subtracting the row's maximum keeps `exp` from overflowing.
def softmax(scores: tensor[?x?]) = {
  let weights = exp(scores - row_max(scores))
  weights / row_sum(weights)
}

# CALL: '[[1, 2, 3], [1000, 1000, 999]]'
# NEAR: 1e-9
# OUT: [[0.09003057317, 0.2447284711, 0.6652409558],
# OUT:  [0.4223187983, 0.4223187983, 0.1553624035]]

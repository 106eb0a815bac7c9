def h(x: tensor[?, ui8], c: tensor[i1]) = ~(x <= 255) & c | (maximum(x, 3) != col_sum(reshape(x, ?, 1)))

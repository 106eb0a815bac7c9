def centre(x: tensor[?x?]) = x - row_mean(x)

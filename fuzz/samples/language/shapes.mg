def g(a: tensor[?x?], b: tensor[2x?x4]) = contract(a, (0,), b, (1,))
let t = reshape([1, inf, nan, pi], 2, -1)
print permute(t @ transpose(t), 1, 0)[0] * ge(t, 1)

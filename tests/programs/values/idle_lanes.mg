# The lanes past a row's end take no part in its reduction.
# CALL: '[-9, -4, -6]' 3xf64=inf 3xf64=0
# OUT: [-4]
# OUT: [inf]
# OUT: [3]
# CALL: 17xf64=-4 17xf64=inf 17xf64=0
# OUT: [-4]
# OUT: [inf]
# OUT: [17]
# CALL: 100003xf64=-4 100003xf64=inf 100003xf64=0
# OUT: [-4]
# OUT: [inf]
# OUT: [100003]
def reduce(a: tensor[?], b: tensor[?], c: tensor[?]) = (max(a), min(b), sum(exp(c)))

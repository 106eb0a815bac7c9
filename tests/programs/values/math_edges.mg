# The special values of `pow`, and the ends of the other functions' ranges. The outputs are NumPy's.

# CALL: -e power '[-2, -2, 0, 1]' '[3, 0.5, 0, nan]'
# OUT: [-8, nan, 1, 1]
def power(x: tensor[?], y: tensor[?]) = x ** y

# CALL: -e ends '[1e-9, 1e3]' '[709.7, 710, -745]' '[5e-324]' '[1e22]'
# NEAR: 4.5e-16
# OUT: [1e-9, 1]
# OUT: [1.6549840276802644e308, inf, 5e-324]
# OUT: [-744.4400719213812]
# OUT: [-0.8522008497671888]
def ends(a: tensor[?], b: tensor[?], c: tensor[?], d: tensor[?]) = (tanh(a), exp(b), log(c), sin(d))

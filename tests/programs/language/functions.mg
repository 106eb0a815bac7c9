# Blocks, tuples, scalars, and names that replace others.
let scale = 10
def axpy(a: f32, x: tensor[?, f32], y: tensor[?, f32]) = a * x + y
def range(x: tensor[?]) = {
  let (low, high) = (min(x), max(x))

  # A comment, and a line that goes on.
  (low * scale,
   high * scale)
}
def twice(a: i32) = a + a
def pair(x: tensor[2]) = x
def narrowed(x: tensor[?]) = pair(x)
def third(x: tensor[?]) = x[2]
def sum(x: tensor[?]) = x + 100

let scale = 0
let (low, high) = range([3, 1, 2])
let low = low + high
print (low, sum([1]), twice(21))

# CALL:
# OUT: [40]
# OUT: [101]
# OUT: 42
# CALL: -e axpy 2 '[1, 2]' '[10, 20]'
# OUT: [12, 24]
# CALL: -e twice -4
# OUT: -8
# CALL: -e narrowed '[1, 2, 3]'
# ERR: functions.mg:13
# CALL: -e third '[1, 2]'
# ERR: functions.mg:14

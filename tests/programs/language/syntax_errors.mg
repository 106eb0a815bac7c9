# A syntax error spoils only its own statement, and the names that it would define.
# RUN: ! mgcc %s --emit mg 2>&1
let a = (1 + 2
# CHECK: error: this `(` is never closed
# CHECK-NEXT: syntax_errors.mg:3:9
let b = [[1, 2], [3]]
# CHECK: error: this list is ragged: this item has shape 1, but the first has shape 2
pritn a
# CHECK: error: expected `def`, `let` or `print`, found `pritn`
# CHECK: did you mean `print`?
print a > 0 & b < 1
# CHECK: error: comparisons do not chain
def f(x: tensor[2x3xf32]) = {
  let y = x
  y
}
# CHECK: error: expected sizes such as `2x?x3`
# CHECK-NOT: error:
def g(x: f64) = {
  let y = x $ 2
  let z = y *
}
# CHECK: error: expected an operator or the end of the line, found `$`
# CHECK: error: expected an expression, found the end of the line
# CHECK: error: expected the block's result
def h(x) = x
# CHECK: a parameter needs a type
print f(a) + g(b) + h(1)
# CHECK-NOT: error:

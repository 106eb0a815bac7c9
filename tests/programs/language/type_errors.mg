# Every independent fault is reported, and none that only follows from another.
# RUN: ! mgcc %s --emit mg 2>&1
let x = [[1, 2, 3], [4, 5, 6]]

let y = x + transpose(x)
# CHECK: error: shapes 2x3 and 3x2 do not broadcast: sizes 3 and 2 differ
# CHECK-NEXT: type_errors.mg:5:9
# CHECK: │         ^^^^^^^^^^^^^^^^{{$}}
print y @ y + 1
# CHECK-NOT: error:

print rlu(x) + xx
# CHECK: error: unknown function `rlu`
# CHECK: did you mean `relu`?
# CHECK: error: unknown name `xx`
# CHECK: did you mean `x`?
print x @ x
# CHECK: error: cannot multiply matrices 2x3 and 2x3: inner sizes 3 and 2 differ
print x * (x > 0)
# CHECK: error: `mul` takes elements of {{.*}}, but is given tensor[2x3, i1]
print x + f32(x)
# CHECK: error: the element types differ: tensor[2x3] and tensor[2x3, f32]
print (i8(x) + 300, i32(x) * 0.5)
# CHECK: error: the number 300 is not a value of type i8
# CHECK: error: the number 0.5 is not a value of type i32
print max(x, x)
# CHECK: use `maximum(a, b)`
print (sum(x, 2), reshape(x, 4, -1), permute(x, 0, 0), x[2], x[::0], exp(x, x))
# CHECK: error: axis 2 is out of range for shape 2x3
# CHECK: error: cannot reshape 2x3 to 4x?: 6 elements are not a multiple of 4
# CHECK: error: [0, 0] is not a permutation
# CHECK: error: index 2 is out of range for axis 0, of size 2
# CHECK: error: a slice's step cannot be 0
# CHECK: error: `exp` takes 1 argument, but is given 2
print contract(x, (0,), x, (1,))
# CHECK: error: cannot contract shapes 2x3 and 2x3: the paired sizes are 2 and 3
let (a, b) = x
# CHECK: error: expected a tuple of 2, found tensor[2x3]

def first(m: tensor[?x2]) = second(m) + x
# CHECK: error: unknown function `second`
# CHECK: calls only the functions above it
# CHECK: error: `x` is computed at the top level
def second(m: tensor[?x2]) = m
print second(x)
# CHECK: error: `second` takes `m: tensor[?x2]`, but is given tensor[2x3]
def second(m: f64, m: f64) = m
# CHECK: error: the function `second` is already defined
# CHECK: error: there is already a parameter `m`
def main() = 1
# CHECK: error: `main` is already defined
print first(a) + b
# CHECK-NOT: error:

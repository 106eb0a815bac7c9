# A number takes the element type that it meets, and is rounded once.
# CALL:
print f32([1, 2]) * 0.1
# OUT: [0.1, 0.2]

# Just above the midpoint of 1 and the next f32, 1 + 2^-23. Going through f64 would give 1.
print (f32([1]) * 1.00000005960464478 - 1) * 2 ** 23
# OUT: [1]
print i64([0]) + 9007199254740993
# OUT: [9007199254740993]
print ui8([200]) + 255
# OUT: [199]
let half = 1 / 2
print [half, -half * 3, .25, 3e2, -inf, nan]
# OUT: [0.5, -1.5, 0.25, 300, -inf, nan]
print f32([3]) * exp(0) / sqrt(4)
# OUT: [1.5]
print i32([2.9, -2.9, 1e30, nan])
# OUT: [2, -2, 2147483647, 0]

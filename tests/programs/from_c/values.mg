# Special values, and arrays that end at an unmapped page, through an object and through a library.
# RUN: mgcc %s -o k.o && cc -Wall -Werror -I. %S/inputs/values.c k.o -lm && ./a.out
# RUN: mgcc %s -o k.a && cc -Wall -Werror -I. %S/inputs/values.c k.a -lm && ./a.out
def larger(a: tensor[?, f32], b: tensor[?, f32]) = maximum(a, b)
def smaller(a: tensor[?, f32], b: tensor[?, f32]) = minimum(a, b)
def add_zero(a: tensor[?, f32], b: tensor[?, f32]) = a + 0
def times_zero(a: tensor[?, f32], b: tensor[?, f32]) = a * 0
def squares(a: tensor[?, f32], b: tensor[?, f32]) = a * a - b * b
def thirds(a: tensor[?, f32], b: tensor[?, f32]) = a / 3
def folded(a: tensor[?, f32], b: tensor[?, f32]) = exp(a) - exp(f32([0.1]))
def reduce(a: tensor[?, f32]) = (max(a), sum(a))

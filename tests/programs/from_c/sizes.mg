# A library and an object free their temporaries early, and read more than 2^31 elements.
# RUN: mgcc %s -o k.a && cc -Wall -Werror -I. %S/inputs/sizes.c k.a -lm && MGCC_THREADS=1 ./a.out
# RUN: mgcc %s -o k.o && cc -Wall -Werror -I. %S/inputs/sizes.c k.o -lm && ./a.out
def ten(x: tensor[?x?], w: tensor[?x?]) = x @ w @ w @ w @ w @ w @ w @ w @ w @ w @ w
def chain(x: tensor[?x?], w: tensor[?x?]) = ten(ten(ten(ten(ten(x, w), w), w), w), w)
def total(x: tensor[?, ui8]) = sum(x)

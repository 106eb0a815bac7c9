# A library's threads in a C host that has threads of its own, with small stacks, and then forks.
# RUN: mgcc %s -o k.a && cc -Wall -Werror -pthread -I. %S/inputs/threads.c k.a -lm && MGCC_THREADS=3 ./a.out
def total(x: tensor[?x?]) = sum(x @ transpose(x) + transpose(x) - row_max(x))

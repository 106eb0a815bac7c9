# RUN: mgcc %s -o k.o
# ERR: the program prints
# ERR: .a or .so
# RUN: mgcc --jit %s --shared-libs absent.so
# ERR: cannot load the library `absent.so`
# ERR: No such file
# RUN: echo 'def f(x: tensor[?, u8]) = x' > typo.mg && mgcc typo.mg --emit mg
# ERR: did you mean `ui8`
print [1]

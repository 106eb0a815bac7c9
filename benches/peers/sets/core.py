"""Eleven kernels on n x n operands, from where the call is all the cost to where memory is."""

import math

import numpy as np
from numpy import float32 as f32

from catalog import Input, program
from library import prange, rearranged, relu, xp

SIZES = (2, 64, 256, 1024, 4096)
DOUBLES, SINGLES, ROW = Input("f8", ("n", "n")), Input("f4", ("n", "n")), Input("f4", (1, "n"))
SLOPE = math.sqrt(2 / math.pi)
TILE = 32


@program(DOUBLES, DOUBLES, sizes=SIZES, numexpr="a + b")
def add(a, b):
    return a + b


@add.numba
def _(a, b):
    out = np.empty_like(a)
    for i in prange(a.shape[0]):
        for j in range(a.shape[1]):
            out[i, j] = a[i, j] + b[i, j]
    return out


@program(SINGLES, SINGLES, sizes=SIZES, numexpr="2.5 * a + b", torch=lambda a, b: xp.add(b, a, alpha=2.5))
def saxpy(a, b):
    return 2.5 * a + b


@saxpy.numba
def _(a, b):
    out = np.empty_like(a)
    for i in prange(a.shape[0]):
        for j in range(a.shape[1]):
            out[i, j] = f32(2.5) * a[i, j] + b[i, j]
    return out


@program(DOUBLES, DOUBLES, DOUBLES, sizes=SIZES, numexpr="maximum((a + b) * c - a * 0.5, 0.0) + b")
def chain(a, b, c):
    return relu((a + b) * c - a * 0.5) + b


@chain.numba
def _(a, b, c):
    out = np.empty_like(a)
    for i in prange(a.shape[0]):
        for j in range(a.shape[1]):
            out[i, j] = max((a[i, j] + b[i, j]) * c[i, j] - a[i, j] * 0.5, 0.0) + b[i, j]
    return out


@program(SINGLES, ROW, sizes=SIZES, numexpr="where(a + bias < 0.0, 0.0, a + bias)")
def bias_relu(a, bias):
    return relu(a + bias)


@bias_relu.numba
def _(a, bias):
    out = np.empty_like(a)
    for i in prange(a.shape[0]):
        for j in range(a.shape[1]):
            out[i, j] = max(a[i, j] + bias[0, j], f32(0))
    return out


@program(DOUBLES, DOUBLES, sizes=SIZES)
def add_transpose(a, b):
    return rearranged(a + b, 1, 0)


@add_transpose.numba
def _(a, b):
    rows, columns = a.shape
    out = np.empty((columns, rows))
    for band in prange((columns + TILE - 1) // TILE):
        for top in range(0, rows, TILE):
            for j in range(band * TILE, min(band * TILE + TILE, columns)):
                for i in range(top, min(top + TILE, rows)):
                    out[j, i] = a[i, j] + b[i, j]
    return out


@program(DOUBLES, sizes=SIZES, numexpr="1 / (1 + exp(-a))", torch=lambda a: xp.sigmoid(a))
def sigmoid(a):
    return 1 / (1 + xp.exp(-a))


@sigmoid.numba
def _(a):
    out = np.empty_like(a)
    for i in prange(a.shape[0]):
        for j in range(a.shape[1]):
            out[i, j] = 1 / (1 + math.exp(-a[i, j]))
    return out


@program(
    SINGLES,
    sizes=SIZES,
    numexpr=f"0.5 * a * (1 + tanh({SLOPE} * (a + 0.044715 * a * a * a)))",
    torch=lambda a: xp.nn.functional.gelu(a, approximate="tanh"),
)
def gelu(a):
    return 0.5 * a * (1 + xp.tanh(SLOPE * (a + 0.044715 * a * a * a)))


@gelu.numba
def _(a):
    out = np.empty_like(a)
    for i in prange(a.shape[0]):
        for j in range(a.shape[1]):
            x = a[i, j]
            out[i, j] = f32(0.5) * x * (f32(1) + math.tanh(f32(SLOPE) * (x + f32(0.044715) * x * x * x)))
    return out


@program(SINGLES, sizes=SIZES)
def sum_relu(a):
    return xp.sum(relu(a))


@sum_relu.numba
def _(a):
    total = 0.0
    for i in prange(a.shape[0]):
        row = f32(0)
        for j in range(a.shape[1]):
            row += max(a[i, j], f32(0))
        total += row
    return total


@program(DOUBLES, sizes=SIZES, torch=lambda a: xp.softmax(a, 1))
def softmax(a):
    e = xp.exp(a - xp.amax(a, axis=1, keepdims=True))
    return e / xp.sum(e, axis=1, keepdims=True)


@softmax.numba
def _(a):
    out = np.empty_like(a)
    for i in prange(a.shape[0]):
        top, total = -np.inf, 0.0
        for j in range(a.shape[1]):
            top = max(top, a[i, j])
        for j in range(a.shape[1]):
            out[i, j] = math.exp(a[i, j] - top)
            total += out[i, j]
        for j in range(a.shape[1]):
            out[i, j] /= total
    return out


@program(SINGLES, ROW, sizes=SIZES, torch=lambda a, gain: xp.layer_norm(a, a.shape[1:], gain[0]))
def layernorm(a, gain):
    d = a - xp.mean(a, axis=1, keepdims=True)
    return d / xp.sqrt(xp.mean(d * d, axis=1, keepdims=True) + 1e-5) * gain


@layernorm.numba
def _(a, gain):
    out, n = np.empty_like(a), a.shape[1]
    for i in prange(a.shape[0]):
        total, squares = f32(0), f32(0)
        for j in range(n):
            total += a[i, j]
        mean = total / f32(n)
        for j in range(n):
            squares += (a[i, j] - mean) * (a[i, j] - mean)
        spread = math.sqrt(squares / f32(n) + f32(1e-5))
        for j in range(n):
            out[i, j] = (a[i, j] - mean) / spread * gain[0, j]
    return out


@program(DOUBLES, DOUBLES, sizes=SIZES[:-1])
def matmul(a, b):
    return a @ b


@matmul.numba
def _(a, b):
    return a @ b

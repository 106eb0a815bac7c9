"""Each NumPy function that the tracer knows, at least once, and the accuracy of those that it composes."""

import collections
import sys

import numpy as np
import pytest
from numpy import asarray

import mgcc
from support import REPOSITORY, check, close

ULPS = {
    **dict.fromkeys("exp expm1 exp2 log log1p tanh sin cos arctan deg2rad rad2deg".split(), 2),
    **dict.fromkeys("log2 log10 tan arcsin arccos sinh cosh arcsinh arccosh arctanh".split(), 5),
    **dict.fromkeys("power arctan2 hypot".split(), 2),
}


def samples(dtype):
    random, limits = np.random.default_rng(0), np.finfo(dtype)
    magnitudes = np.exp2(random.uniform(limits.minexp - 20, limits.maxexp - 1, 1000))
    near_one = 1 + random.standard_normal(500) * 10.0 ** random.uniform(-7, 0, 500)
    usual = [*random.uniform(0, 1, 1000), *random.uniform(0, 30, 1000), *random.uniform(80, 715, 500)]
    positive = np.array([0, 1, 8, 1000, np.inf, np.nan, *magnitudes, *near_one, *usual], dtype)
    return np.concatenate([positive, -positive])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", ULPS)
def test_accuracy(name, dtype):
    ufunc, x = getattr(np, name), samples(dtype)
    arguments = (x, np.random.default_rng(1).permutation(x))[: ufunc.nin]
    got = mgcc.jit(ufunc)(*arguments)
    with np.errstate(all="ignore"):
        exact = ufunc(*(x.astype(np.longdouble) for x in arguments))
        rounded = exact.astype(dtype)
        ordinary = np.isfinite(rounded) & (exact != 0)
        errors = (np.abs(got - exact) / np.spacing(np.abs(rounded)))[ordinary]
    np.testing.assert_array_equal(got[~ordinary], rounded[~ordinary])
    assert errors.max() <= ULPS[name], [x[ordinary][errors.argmax()] for x in arguments]


def updated_in_place(a, v):
    b = a * 2
    b += v
    b /= 4
    return b


Pair = collections.namedtuple("Pair", "low high")

FORMS = [
    lambda a, v: (np.swapaxes(a, 0, 1), np.moveaxis(a, 0, -1), a.mT, np.flip(a, 1), np.diff(a, 2)),
    lambda a, v: (np.expand_dims(v, 0), a[None].squeeze(), a.flatten(), a.reshape(-1, 2, order="F").copy()),
    lambda a, v: (
        np.broadcast_to(v, a.shape) * a,
        np.zeros_like(a),
        np.ones_like(v, int),
        np.full_like(a, 7),
    ),
    lambda a, v: (np.ptp(a, 0), np.count_nonzero(a > 3), np.linalg.norm(a, axis=1), np.add.reduce(a)),
    lambda a, v: (np.vdot(v, v), np.vecdot(a, v), a.dot(v), np.subtract.outer(v, v), np.dot(2, a)),
    lambda a, v: (np.heaviside(a, 0.5), np.logaddexp(a, v), a**3, a**-1, 2**a, a.clip(max=2), a.clip(0)),
    lambda a, v: (a.astype(int) ** 5, ~abs(a).astype("u1"), (a > 0) ^ (v > 1), ~(a > 0) | (v > 1) & (a < 5)),
    lambda a, v: (np.asarray(a) + 1, np.array(v, np.float32), a + np.arange(4), a * [1, 2, 3, 4]),
    lambda a, v: (sum(row for row in a), a / len(a), a / a.size, a + np.float32(2), np.eye(3)),
    lambda a, v: {"range": Pair(a.min(), a.max()), "rows": a.shape[0], "parts": [v, None]},
    lambda a, v: (np.round(v), (a.T / 7).round(2), np.round(a * 7, -1)),
    lambda a, v: (a.T.reshape(4, 3, 1), a.T.reshape(4, -1), a.reshape(np.array([2, 6]))),
    lambda a, v: (a.sum(1, out=None), np.clip(a, 0, 1, out=None)),
    lambda a, v: (asarray(a) + 1, np.ascontiguousarray(a.T), np.ascontiguousarray(v[0], "f4")),
    lambda a, v: (
        np.mean(a.reshape(3, 2, 2), (0, 2)),
        a.T.var(0, ddof=1),
        a.reshape(2, 2, 3).std((1, 2), ddof=2),
    ),
    lambda a, v: (a,),
    updated_in_place,
]


@pytest.mark.parametrize("function", FORMS)
def test_forms(function):
    check(function, (np.arange(12.0).reshape(3, 4) - 4, np.arange(4.0) + 0.5), compare=close)


def test_the_benchmark_kernels(monkeypatch):
    monkeypatch.setattr(sys, "path", [str(REPOSITORY / "benches/peers"), *sys.path])
    import catalog

    for cell in catalog.cells("core"):
        if cell.n == 64:
            check(cell.program.formula, cell.draw(), compare=close)


@pytest.mark.parametrize("shape", [(700, 3), (3, 700), (5, 70, 4), (70, 2, 9), (4, 300, 2), (40, 40)])
@pytest.mark.parametrize("axis", [0, 1, -1])
def test_a_map_of_a_reduction(shape, axis):
    a = np.random.default_rng(1).integers(-9, 9, shape).astype("f4")
    b = a.max(axis)
    check(lambda a, b: np.sqrt((a * a).sum(axis)) + b, (a, b), (a, np.asfortranarray(b)), (a.T.copy().T, b))
    check(lambda a: (a.min(axis).T > 0).copy(), (a,))


@pytest.mark.parametrize(("columns", "kernels"), [(4, 1), (16, 2)])
def test_a_short_reduction_shares_a_kernel_with_its_map(columns, kernels):
    engine = mgcc.MlirJitEngine()
    engine.add("def lengths(a: tensor[?x?]) = sqrt(row_sum(a * a))")
    assert (engine["lengths"](np.ones((500, columns))) == columns**0.5).all()
    assert engine["lengths"].ir("vector").count("call @mg.kernel") == kernels


@pytest.mark.parametrize("dtype", ["?", "i1", "u1", "i2", "u2"])
@pytest.mark.parametrize("shape", [(3, 70001), (20011, 35), (900, 3)])
def test_sums_of_narrow_integers_do_not_overflow(dtype, shape):
    extremes = (False, True) if dtype == "?" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    arrays = [np.full(shape, value, dtype) for value in extremes]
    arrays += [np.random.default_rng(3).choice(np.array(extremes, dtype), shape), arrays[1][:, ::-1]]
    check(lambda a: (a.sum(), a.sum(0), a.sum(1), (a > 0).sum(0), (a == 0).sum()), *((a,) for a in arrays))


def test_correction_is_ddof():
    a = np.arange(12.0).reshape(3, 4) ** 2
    check(lambda a: (np.std(a, axis=0, correction=1), np.var(a, correction=2)), (a,), compare=close)
    check(lambda a: np.var(a, ddof=1, correction=1), (a,))


def test_a_slice_computes_each_map_once():
    def tail(a):
        a = np.exp(a)
        for _ in range(6):
            a = a * a
        return a[1:]

    assert mgcc.jit(tail).ir(np.ones(5), stage="fused").count("math.exp") == 1


def test_slices_of_maps():
    a, b = np.random.default_rng(2).integers(-9, 9, (2, 30, 4)).astype("f8")

    def overlap(a, b):
        sides = np.minimum(a[:, None, 2:], b[:, 2:]) - np.maximum(a[:, None, :2], b[:, :2])
        return abs(sides[..., 0]) * abs(sides[..., 1])

    def shared(a, b):
        total = a + b[0]
        return (total * total - a.T.T)[3:-2:2, ::-1], total

    for function in (overlap, shared, lambda a, b: ((a * b)[1:] + 1)[:, 1:3][::-3]):
        check(function, (a, b), (a[:5], b[:5]), (a[::-1], b))

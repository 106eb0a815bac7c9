"""Traced functions against NumPy, over dtypes, shapes, views and special values.

Each property calls one jitted function several times, so a trace that is wrongly reused shows too.
"""

import operator

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from strategies import DTYPES, FLOATS, NUMBERS, SIDES, arrays, axes, broadcastable, shapes
from support import check, close, same_values

ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.truediv]
COMPARISONS = [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne]
EXACT = [*ARITHMETIC, *ARITHMETIC, *COMPARISONS, np.logical_and, np.logical_or, np.logical_xor]
UNARY = [
    np.negative,
    np.abs,
    np.square,
    np.sign,
    np.floor,
    np.ceil,
    np.trunc,
    np.isnan,
    np.isinf,
    np.isfinite,
]
CALLS = range(2)


def pairs(data, tame=False):
    first, second, rank = data.draw(DTYPES), data.draw(DTYPES), data.draw(st.integers(0, 3))
    for _ in CALLS:
        shape = data.draw(shapes(rank, rank))
        other = data.draw(st.one_of(*[broadcastable(shape)] * 5, shapes()))
        yield data.draw(arrays(first, shape, tame)), data.draw(arrays(second, other, tame))


def singles(data, rank, dtypes=DTYPES, tame=False):
    dtype = data.draw(dtypes)
    return [(data.draw(arrays(dtype, data.draw(shapes(rank, rank)), tame)),) for _ in CALLS]


@given(st.data(), st.sampled_from(EXACT), st.booleans())
def test_exact_binary_ops(data, op, swap):
    check(lambda a, b: op(b, a) if swap else op(a, b), *pairs(data))


@given(st.data(), st.sampled_from([np.maximum, np.minimum, np.fmax, np.fmin]))
def test_extremes(data, op):
    check(lambda a, b: op(a, b), *pairs(data), compare=same_values)


@given(st.data(), st.sampled_from(UNARY), st.integers(0, 3))
def test_exact_unary_ops(data, op, rank):
    check(lambda a: op(a), *singles(data, rank))


@given(st.data(), st.integers(0, 2))
def test_exact_float_ops(data, rank):
    def function(a):
        return np.sqrt(a), np.rint(a), np.reciprocal(a), a**2, a * a - a * a, a / 49, a + 0, a * 0

    check(function, *singles(data, rank, FLOATS))


@given(st.data(), st.sampled_from(EXACT), st.lists(NUMBERS, min_size=3, max_size=3), st.booleans())
def test_python_numbers_are_weak(data, op, numbers, captured):
    ((a,), _) = singles(data, 1)
    if captured:
        check(lambda a: op(numbers[0], a), (a,))
    else:
        check(lambda a, x: op(a, x), *((a, x) for x in numbers))


@given(st.data(), st.sampled_from([0, 1, -1, 0.5, 100]))
def test_where_and_clip(data, x):
    check(lambda a, b: np.where(a > b, a, b), *pairs(data))
    check(lambda a, b: (np.where(b, abs(x), a), np.clip(a, x, b)), *pairs(data), compare=same_values)


@given(st.data(), DTYPES, st.sampled_from("KCF"), st.integers(0, 3))
def test_casts_and_copies(data, dtype, order, rank):
    check(lambda a: (abs(a).astype(dtype, order), a.copy(), np.copy(a)), *singles(data, rank, tame=True))


@given(st.data(), st.sampled_from([np.max, np.min, np.any, np.all]), st.integers(0, 3), st.booleans())
def test_exact_reductions(data, op, rank, keepdims):
    axis = data.draw(axes(rank))
    check(lambda a: op(a, axis=axis, keepdims=keepdims), *singles(data, rank), compare=same_values)


@given(st.data(), st.sampled_from(["sum", "mean", "var", "std"]), st.integers(0, 4), st.booleans())
def test_sums(data, name, rank, keepdims):
    axis = data.draw(axes(rank))
    options = {"ddof": data.draw(st.integers(0, 1))} if name in ("var", "std") else {}
    calls = singles(data, rank, st.sampled_from(["f8", "f4", "i4", "i1", "?"]), tame=True)
    check(lambda a: getattr(a, name)(axis, keepdims=keepdims, **options), *calls, compare=close)


@given(st.data(), st.integers(0, 2))
def test_products_along_an_axis(data, rank):
    axis = data.draw(axes(rank))
    check(lambda a: np.prod(np.sign(a), axis), *singles(data, rank, tame=True), compare=same_values)


@given(st.data(), DTYPES, DTYPES, st.sampled_from([np.matmul, np.matmul, np.dot, np.outer]))
def test_matrix_products(data, first, second, op):
    ranks = [data.draw(st.integers(1, 4 if op is np.matmul else 2)) for _ in range(2)]
    calls = []
    for _ in CALLS:
        batch, (m, k, n) = data.draw(shapes(2, 2)), data.draw(shapes(3, 3))
        left, right = (*batch, m, k)[-ranks[0] :], (batch[0], 1, k, n)[-ranks[1] :] if ranks[1] > 1 else (k,)
        calls.append((data.draw(arrays(first, left, tame=True)), data.draw(arrays(second, right, tame=True))))
    check(lambda a, b: op(a, b), *calls, compare=same_values)


@given(st.data(), st.integers(1, 3))
def test_basic_indexing(data, rank):
    calls = singles(data, rank)
    index = data.draw(hnp.basic_indices(calls[0][0].shape, allow_newaxis=True))
    check(lambda a: a[index], *calls)


@given(st.data(), st.lists(st.slices(6), min_size=2, max_size=2))
def test_slices_that_meet(data, parts):
    calls = [(data.draw(arrays("f8", (size,))),) for size in (6, 5, 4, 3, 2, 1, 0)]
    check(lambda a: a[parts[0]] + a[parts[1]], *calls)
    check(lambda a: a[parts[0]].max(), *calls, compare=same_values)


@given(st.data(), st.integers(0, 4))
def test_transposes(data, rank):
    order = data.draw(st.permutations(range(rank)))
    check(lambda a: (a.T, a.transpose(order), (a.transpose(order) == 0).copy()), *singles(data, rank))


@given(st.data(), st.integers(0, 3), st.lists(SIDES | st.just(-1), max_size=3))
def test_reshapes(data, rank, shape):
    calls = singles(data, rank)
    check(lambda a: (a.reshape(shape).copy(), a.ravel(), a.reshape(*a.shape[::-1], 1).copy()), *calls)
    check(lambda a: a.reshape(-1, 1, a.shape[-1]).copy(), *calls)

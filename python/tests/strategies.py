"""Arrays of every dtype, with special values, as every kind of view."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

FLOATS = st.sampled_from(["f8", "f4"])
DTYPES = FLOATS | st.sampled_from(["i8", "i4", "i2", "i1", "u8", "u4", "u2", "u1", "?"])
SIDES = st.sampled_from([3, 2, 1, 5, 17, 0])
NUMBERS = st.sampled_from([2, 0, 1, -1, -3, 200, 2**40, 2**70, 0.5, -0.0, 1e300, np.nan, np.inf, True])


def shapes(least=0, most=3):
    return st.lists(SIDES, min_size=least, max_size=most).map(tuple)


@st.composite
def broadcastable(draw, shape):
    kept = shape[draw(st.integers(0, len(shape))) :]
    return tuple(draw(st.sampled_from([size, size, 1])) for size in kept)


@st.composite
def arrays(draw, dtype, shape, tame=False):
    """`tame` elements are small whole numbers, whose sums are exact in any order."""
    dtype, random = np.dtype(dtype), np.random.default_rng(draw(st.integers(0, 999)))
    if tame:
        pool = np.arange(-2, 4).astype(dtype)
    else:
        drawn = draw(hnp.arrays(dtype, 4, fill=st.nothing()))
        pool = np.concatenate(
            [drawn, _special(dtype), (9 * random.standard_normal(8)).astype("i8").astype(dtype)]
        )
    order = draw(st.permutations(range(len(shape))))
    steps = [draw(st.sampled_from([1, 1, 1, -1, 2, 0])) for _ in shape]
    stored = [shape[axis] * abs(step) if step else 1 for axis, step in zip(order, steps)]
    array = np.array(random.choice(pool, stored), dtype)
    if draw(st.integers(0, 9)) == 9:
        array = np.ndarray(stored, dtype, b"\0" + array.tobytes(), offset=1)  # Unaligned and read-only.
    view = array[(*(slice(None, None, step or 1) for step in steps), ...)].transpose(np.argsort(order))
    return view if view.shape == shape else np.broadcast_to(view, shape)


def _special(dtype):
    if dtype.kind == "f":
        limits = np.finfo(dtype)
        ends = [limits.max, limits.smallest_subnormal, np.inf, 0.0, 0.5, 2.5, 1 / 3]
        return np.array([np.nan, *ends, *(-x for x in ends)], dtype)
    return np.array([0, 1] if dtype.kind == "b" else [0, np.iinfo(dtype).min, np.iinfo(dtype).max], dtype)


@st.composite
def axes(draw, rank):
    one = st.integers(-rank, rank - 1) if rank else st.nothing()
    several = st.lists(one, unique_by=lambda axis: axis % rank, max_size=rank).map(tuple)
    return draw(st.none() | one | several)

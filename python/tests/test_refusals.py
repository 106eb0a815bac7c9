"""What cannot be traced is named, at the user's line."""

import operator
import random

import numpy as np
import pytest

import mgcc

X = np.arange(6.0).reshape(2, 3)
GENERATOR = np.random.default_rng(0)

REFUSED = [
    (lambda a: a if a.sum() > 0 else -a, "a branch on an array"),
    (lambda a: a[a > 0], "fancy indexing"),
    (lambda a: a[[0, 1]], "fancy indexing"),
    (lambda a: operator.setitem(a, 0, 1), "assignment into an array"),
    (lambda a: operator.iadd(a, 1), "assignment into an argument"),
    (lambda a: np.add(a, 1, out=X), "assignment into an argument"),
    (lambda a: operator.iadd(np.zeros(3), a[0]), "an array that is not traced"),
    (lambda a: a.view(np.int64), "ndarray.view"),
    (lambda a: round(a.sum(), 2), "conversion of an array to a Python number"),
    (lambda a: f"{a.sum():.2f}", "conversion of an array to a Python number"),
    (lambda a: a.sum((a > 0).sum()), "an array as an axis"),
    (lambda a: np.sum(a, 0, None, None, True), "this form of numpy.sum; too many"),
    (lambda a: np.sort(a), "numpy.sort"),
    (lambda a: a.cumsum(), "ndarray.cumsum"),
    (lambda a: np.nextafter(a, 1), "the ufunc nextafter"),
    (lambda a: np.sum(a, where=a > 0), "this form of numpy.sum"),
    (lambda a: a.astype(np.float16), "the dtype float16"),
    (lambda a: a * 1j, "the dtype complex128"),
    (lambda a: a * float(a[0, 0]), "conversion of an array to a Python number"),
    (lambda a: np.array([a, a]), "where its elements are needed"),
    (lambda a: a[(None,) * 15], "rank 17"),
    (lambda a: a + np.random.rand(3), "random numbers"),
    (lambda a: a + GENERATOR.normal(), "random numbers"),
    (lambda a: a + random.random(), "random numbers"),
]


@pytest.mark.parametrize(("function", "named"), REFUSED, ids=[named for _, named in REFUSED])
def test_refused(function, named):
    with pytest.raises(mgcc.TraceError) as raised:
        mgcc.jit(function)(X)
    assert str(raised.value).startswith(f"{__file__}:{function.__code__.co_firstlineno}: ")
    assert named in str(raised.value)


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_arguments_that_would_change_meaning():
    square = mgcc.jit(lambda a: a * a)
    for argument in (np.matrix(X), np.ma.masked_less(X, 2), X.astype(object), X.astype(str), X + 0j, None):
        pytest.raises(TypeError, square, argument)


def test_a_mismatch_is_numpys_error_also_after_tracing():
    add = mgcc.jit(lambda a, b: a + b)
    add(X, X)
    with pytest.raises(ValueError, match="broadcast"):
        add(X, np.ones((2, 4)))
    assert add(X, X)[1, 2] == 10


def test_an_array_cannot_escape():
    kept = []
    mgcc.jit(lambda a: kept.append(a) or a)(X)
    with pytest.raises(mgcc.TraceError, match="another trace"):
        kept[0] + 1


def test_an_array_cannot_be_stored_in_a_container():
    state = {"mean": np.zeros(3)}

    def update(a, state=state):
        state["mean"] = 0.9 * state["mean"] + a
        return a

    with pytest.raises(mgcc.TraceError, match="keeps an array"):
        mgcc.jit(update)(X)
    with pytest.raises(mgcc.TraceError, match="dictionary that is an argument"):
        mgcc.jit(update)(X, {"mean": np.zeros(3)})
    assert state["mean"].tolist() == [0, 0, 0]
    state["mean"] = 0.5
    with pytest.raises(mgcc.TraceError, match="keeps an array"):
        mgcc.jit(update)(X)
    assert state == {"mean": 0.5}


def scaled(a, by):
    try:
        return a / float(by(a))
    except TypeError:
        return a


def test_a_refusal_that_the_function_catches_is_still_raised():
    with pytest.raises(mgcc.TraceError, match="conversion of an array"):
        mgcc.jit(scaled)(X, np.sum)
    # NumPy refuses a whole array too.
    assert (mgcc.jit(scaled)(X, np.abs) == X).all()

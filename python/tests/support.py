"""Compares a traced function with NumPy running the same function."""

import os
import subprocess
import sys
import textwrap
import warnings
from pathlib import Path

import numpy as np

import mgcc

REPOSITORY = Path(__file__).parents[2]


def check(function, *calls, compare=None):
    """Makes each call, a tuple of arguments, on one jitted function. NumPy's refusals must be shared too."""
    jitted = mgcc.jit(function)
    for arguments in calls:
        try:
            with warnings.catch_warnings(action="ignore"):
                expected = function(*arguments)
        except (ValueError, TypeError, IndexError, OverflowError) as refusal:
            kind = next(kind for kind in type(refusal).__mro__ if kind.__module__ == "builtins")
            with np.testing.assert_raises(kind):
                jitted(*arguments)
        else:
            same(jitted(*arguments), expected, compare or same_bits)
    return jitted


def same(got, expected, compare):
    assert type(got) is type(expected)
    if isinstance(expected, dict):
        same(list(got.items()), list(expected.items()), compare)
    elif isinstance(expected, tuple | list):
        for pair in zip(got, expected, strict=True):
            same(*pair, compare)
    elif isinstance(expected, np.ndarray | np.generic):
        assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
        if expected.size and isinstance(expected, np.ndarray) and 0 not in expected.strides:
            assert axis_order(got) == axis_order(expected)
        compare(np.asarray(got), np.asarray(expected))
    else:
        assert got == expected


def axis_order(array):
    moving = [axis for axis, size in enumerate(array.shape) if size > 1]
    return sorted(moving, key=lambda axis: -abs(array.strides[axis]))


def same_bits(got, expected):
    same_values(got, expected)
    if got.dtype.kind == "f":
        numbers = ~np.isnan(expected)
        np.testing.assert_array_equal(np.signbit(got)[numbers], np.signbit(expected)[numbers])


def same_values(got, expected):
    """Where the dialect, not NumPy, decides the sign of a zero."""
    np.testing.assert_array_equal(got, expected)


def close(got, expected):
    """For sums of a few terms of at most a few digits."""
    if got.dtype.kind != "f":
        return same_values(got, expected)
    tolerance = 100 * np.finfo(got.dtype).eps
    np.testing.assert_allclose(got, expected, rtol=tolerance, atol=tolerance)


def run_python(code, **environment):
    """Runs code in an interpreter of its own, which must exit cleanly, and returns what it printed."""
    command = [sys.executable, "-c", textwrap.dedent(code)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, env=os.environ | environment)
    assert done.returncode == 0, done.stderr
    return done.stdout

"""Finds the user's line, for the location of an op and for what cannot be traced."""

import contextlib
import functools
import os
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from types import CodeType

import numpy as np

_OURS = (os.path.dirname(os.path.dirname(__file__)) + os.sep, np.__path__[0] + os.sep)


class TraceError(TypeError):
    """A function under `mgcc.jit` did something that cannot be compiled."""

    __module__ = "mgcc"


_REFUSALS: ContextVar[list[TraceError]] = ContextVar("refusals")


def untraceable(what: str, advice: str = "", *, like_numpy: bool = False) -> TraceError:
    """`like_numpy` says that the real array would raise a `TypeError` too, so the function may catch this."""
    file, line, _ = user_location()
    error = TraceError(f"{file}:{line}: mgcc.jit cannot trace {what}{advice and '; '}{advice}")
    if not like_numpy:
        _REFUSALS.get([]).append(error)
    return error


@contextlib.contextmanager
def refusals_kept() -> Iterator[None]:
    """Raises a refusal that the user's code has caught, since the path that it then took is not NumPy's."""
    refusals: list[TraceError] = []
    token = _REFUSALS.set(refusals)
    try:
        yield
    finally:
        _REFUSALS.reset(token)
    for error in refusals:
        # A traceback starts in the frame that caught it.
        if error.__traceback__ and not error.__traceback__.tb_frame.f_code.co_filename.startswith(_OURS):
            raise error


def user_location() -> tuple[str, int, int]:
    """The file, line and column of the innermost caller outside mgcc and NumPy."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_code.co_filename.startswith(_OURS):
        frame = frame.f_back
    column = _columns(frame.f_code)[frame.f_lasti // 2]
    return frame.f_code.co_filename, frame.f_lineno or 0, column


@functools.lru_cache(maxsize=64)
def _columns(code: CodeType) -> list[int]:
    return [(column or 0) + 1 for _, _, column, _ in code.co_positions()]

"""What a traced function sees as `numpy`: the same, but for the parts that never ask an operand."""

import functools
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from .elementwise import arrays, astype
from .errors import untraceable
from .tracer import Tracer


class Random:
    """Stands for `np.random`, its functions and its generators."""

    def __getattr__(self, name: str) -> Any:
        return self()

    def __call__(self, *args: Any, **options: Any) -> Any:
        raise untraceable("random numbers, which it would draw once", "pass them as an argument")


def _converter(original: Callable[..., Any], layout: str, copies: bool) -> Callable[..., Any]:
    def convert(a: Any, dtype: Any = None, order: Any = None, *, copy: Any = copies) -> Tracer:
        (a,) = arrays(a)
        return astype(a, a.dtype if dtype is None else dtype, order or layout, copy=bool(copy))

    @functools.wraps(original)
    def either(*args: Any, **options: Any) -> Any:
        traced = args and isinstance(args[0], Tracer) and set(options) <= {"dtype", "order", "copy"}
        return (convert if traced else original)(*args, **options)

    return either


NUMPY = ModuleType("numpy")
vars(NUMPY).update(
    vars(np),
    random=Random(),
    array=_converter(np.array, "K", copies=True),
    asarray=_converter(np.asarray, "K", copies=False),
    asanyarray=_converter(np.asanyarray, "K", copies=False),
)

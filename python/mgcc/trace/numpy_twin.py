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


def _converter(original: Callable[..., Any], copies: bool) -> Callable[..., Any]:
    def convert(a: Any, dtype: Any = None, order: Any = None, *, copy: Any = copies) -> Tracer:
        (a,) = arrays(a)
        return astype(a, a.dtype if dtype is None else dtype, order or "K", copy=bool(copy))

    @functools.wraps(original)
    def either(*args: Any, **options: Any) -> Any:
        traced = args and isinstance(args[0], Tracer) and set(options) <= {"dtype", "order", "copy"}
        return (convert if traced else original)(*args, **options)

    return either


def _ascontiguousarray(a: Any, dtype: Any = None) -> Any:
    if not isinstance(a, Tracer):
        return np.ascontiguousarray(a, dtype)
    (a,) = arrays(a)
    return astype(a if a.ndim else a[None], a.dtype if dtype is None else dtype, "C", copy=False)


NUMPY = ModuleType("numpy")
vars(NUMPY).update(
    vars(np),
    random=Random(),
    array=_converter(np.array, copies=True),
    asarray=_converter(np.asarray, copies=False),
    asanyarray=_converter(np.asanyarray, copies=False),
    ascontiguousarray=_ascontiguousarray,
)

TWINS = {id(np): NUMPY} | {
    id(vars(np)[name]): twin for name, twin in vars(NUMPY).items() if vars(np).get(name, twin) is not twin
}
"""What stands for the module, and for each of those parts when it is imported by name, by the `id` of it."""

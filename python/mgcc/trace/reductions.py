"""NumPy's reductions."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .elementwise import arrays
from .errors import untraceable
from .graph import BOOL, ONE, Value
from .layout import on_models
from .tracer import Tracer, traces
from .views import chosen_axes, sliced, squeeze

_KINDS: dict[Any, str] = {
    np.add: "sum",
    np.multiply: "prod",
    np.maximum: "max",
    np.minimum: "min",
    np.logical_or: "max",
    np.logical_and: "min",
}


@traces("reduce")
def reduce(ufunc: np.ufunc, a: Any, axis: Any = 0, dtype: Any = None, keepdims: bool = False) -> Tracer:
    if ufunc not in _KINDS:
        raise untraceable(f"{ufunc.__name__}.reduce")
    (a,) = arrays(a)
    axes = chosen_axes(a, axis)
    model = on_models(ufunc.reduce, a.model, axis=axes, dtype=dtype, keepdims=True)
    value = a.value.cast(model.dtype)
    if ufunc.identity is None:
        _check_not_empty(a, axes)
    if model.dtype == BOOL:
        kind = {"sum": "max", "prod": "min"}.get(_KINDS[ufunc], _KINDS[ufunc])
        value = _fold(kind, value.cast(np.uint8), a, axes).cast(BOOL)
    else:
        value = _fold(_KINDS[ufunc], value, a, axes)
    return _finish(Tracer(value, a.order, model), axes, keepdims)


def _with_dtype(ufunc: np.ufunc) -> Callable[..., Tracer]:
    def rule(a: Any, axis: Any = None, dtype: Any = None, *, keepdims: bool = False) -> Tracer:
        return reduce(ufunc, a, axis, dtype, keepdims)

    return rule


def _without_dtype(ufunc: np.ufunc) -> Callable[..., Tracer]:
    def rule(a: Any, axis: Any = None, *, keepdims: bool = False) -> Tracer:
        return reduce(ufunc, a, axis, None, keepdims)

    return rule


total = traces(np.sum)(_with_dtype(np.add))
traces(np.prod)(_with_dtype(np.multiply))
largest = traces(np.max, np.amax)(_without_dtype(np.maximum))
smallest = traces(np.min, np.amin)(_without_dtype(np.minimum))
traces(np.any)(_without_dtype(np.logical_or))
traces(np.all)(_without_dtype(np.logical_and))


@traces(np.mean)
def mean(a: Any, axis: Any = None, dtype: Any = None, *, keepdims: bool = False) -> Tracer:
    (a,) = arrays(a)
    axes = chosen_axes(a, axis)
    dtype = np.dtype(dtype or (a.dtype if a.dtype.kind == "f" else np.float64))
    if dtype.kind != "f":
        raise untraceable(f"a mean in {dtype}")
    model = on_models(np.add.reduce, a.model, axis=axes, dtype=dtype, keepdims=True)
    if len(axes) in (0, 1, a.ndim):
        value = _fold("mean", a.value.cast(dtype), a, axes)
    else:
        # Sums of sums become one kernel, and means of means would not.
        value = _fold("sum", a.value.cast(dtype), a, axes) / _count(a, axes).cast(dtype)
    return _finish(Tracer(value, a.order, model), axes, keepdims)


@traces(np.var)
def var(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    *,
    ddof: Any = 0,
    keepdims: bool = False,
    correction: Any = None,
) -> Any:
    if correction is not None:
        if ddof != 0:
            raise ValueError("`ddof` and `correction` mean the same, so only one can be given")
        ddof = correction
    deviation = a - mean(a, axis, dtype, keepdims=True)
    squares = deviation * deviation
    if type(ddof) is int and ddof == 0:
        return mean(squares, axis, dtype, keepdims=keepdims)
    count = Tracer(_count(a, chosen_axes(a, axis)), (), np.int64(1))
    spread = total(squares, axis, dtype, keepdims=keepdims)
    return spread / np.maximum(count - ddof, 0).astype(spread.dtype)


@traces(np.std)
def std(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    *,
    ddof: Any = 0,
    keepdims: bool = False,
    correction: Any = None,
) -> Any:
    return np.sqrt(var(a, axis, dtype, ddof=ddof, keepdims=keepdims, correction=correction))


@traces(np.ptp)
def ptp(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return largest(a, axis, keepdims=keepdims) - smallest(a, axis, keepdims=keepdims)


@traces(np.count_nonzero)
def count_nonzero(a: Any, axis: Any = None, *, keepdims: bool = False) -> Tracer:
    return total(a.astype(bool), axis, keepdims=keepdims)


@traces(np.linalg.norm)
def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    if ord is not None and not (ord == 2 and len(chosen_axes(x, axis)) == 1):
        raise untraceable(f"a norm with ord={ord!r}")
    x = x if x.dtype.kind == "f" else x.astype(np.float64)
    return np.sqrt(total(x * x, axis, keepdims=keepdims))


def _count(a: Tracer, axes: tuple[int, ...]) -> Value:
    """The elements along these axes. The program counts them, which leaves the sizes unread."""
    count = a.value.graph.constant(1, np.dtype(np.int64))
    for axis in axes:
        count = count * a.value.graph.length(a.value, a.order.index(axis))
    return count


def _fold(kind: str, value: Value, a: Tracer, axes: tuple[int, ...]) -> Value:
    """Reduces `value`, which is arranged as `a` is, from the innermost of the axes outwards."""
    emit, attribute = value.graph.emit, f'kind = "{kind}"'
    if len(axes) == a.ndim != 1:
        return emit("mg.reduce", [value], value.dtype, [ONE] * a.ndim, attribute)
    for position in sorted(map(a.order.index, axes), reverse=True):
        sizes = [ONE if i == position else size for i, size in enumerate(value.sizes)]
        attributes = f"axis = {position} : i64, {attribute}"
        value = emit("mg.reduce", [value], value.dtype, sizes, attributes)
    return value


def _finish(result: Tracer, axes: tuple[int, ...], keepdims: bool) -> Tracer:
    result = result if keepdims else squeeze(result, axes)
    return Tracer(result.value, result.order, result.model[()])


def _check_not_empty(a: Tracer, axes: tuple[int, ...]) -> None:
    """Takes the first element of each axis that a later call may empty, for the slice's check."""
    risky = [axis in axes and size.may_be_empty for axis, size in zip(a.order, a.value.sizes)]
    sliced(a.value, [slice(1 if flag else None) for flag in risky])

"""NumPy's elementwise functions: broadcasting, type promotion and the result's layout."""

import builtins
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .errors import untraceable
from .formulas import COMPARISONS, Formula, formula_for
from .graph import BOOL, element_type
from .layout import on_models, order_of
from .number import Number, known
from .tracer import Tracer, as_tracer, graph_of, lift, model, traces


@traces("__call__")
def call(ufunc: np.ufunc, *inputs: Any, dtype: Any = None) -> Tracer:
    name = ufunc.__name__
    if ufunc.nout != 1 or ufunc.signature:
        raise untraceable(f"the ufunc {name}")
    operands = _broadcastable(*inputs)
    result = on_models(ufunc, *map(model, operands), dtype=dtype)
    if name in COMPARISONS and all(np.result_type(_kind(x)).kind in "iu" for x in operands):
        operands = _comparable(*operands)
    if name == "power" and result.dtype.kind != "f" and isinstance(operands[1], Number):
        operands[1] = as_tracer(graph_of(operands), result.dtype.type(operands[1].read()))
    signature = (None,) * ufunc.nin + (None if dtype is None else np.dtype(dtype),)
    *loop, _ = ufunc.resolve_dtypes((*map(_kind, operands), None), signature=signature)
    element_type(loop[0])
    return _map(formula_for(name, loop[0]), operands, loop, result)


@traces("outer")
def outer(ufunc: np.ufunc, a: Any, b: Any) -> Tracer:
    a, b = arrays(a, b)
    return call(ufunc, a[(..., *[None] * b.ndim)], b)


@traces(np.where)
def where(condition: Any, x: Any, y: Any) -> Tracer:
    operands = _broadcastable(condition, x, y)
    result = np.where(*map(model, operands))
    dtypes = [BOOL, result.dtype, result.dtype]
    return _map(lambda mask, a, b: mask.select(a, b), operands, dtypes, result)


@traces(np.clip)
def clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    low, high = (min, max) if a_min is None and a_max is None else (a_min, a_max)
    (a,) = arrays(as_tracer(graph_of([a, low, high]), a))
    if a.dtype.kind in "iu":
        # As in NumPy, a Python integer outside the dtype's range is no bound at all.
        limits = np.iinfo(a.dtype)
        if type(model(low)) is int and model(low) < limits.min:
            low = builtins.max(known(low), limits.min)
        if type(model(high)) is int and model(high) > limits.max:
            high = builtins.min(known(high), limits.max)
    bounds = {name: x for name, x in (("maximum", low), ("minimum", high)) if x is not None}
    operands = _broadcastable(a, *bounds.values())
    models = dict(zip(bounds, map(model, operands[1:])))
    if not bounds:
        return copy(a)
    result = on_models(np.clip, a.model, models.get("maximum"), models.get("minimum"))

    def clamp(x: Any, *limits: Any) -> Any:
        for name, limit in zip(bounds, limits):
            x = formula_for(name, x.dtype)(x, limit)
        return x

    return _map(clamp, operands, [result.dtype] * len(operands), result)


@traces(np.round, np.around)
def round_(a: Any, decimals: int = 0) -> Any:
    (a,), decimals = arrays(a), known(decimals)
    if a.dtype.kind in "iu" and decimals >= 0:
        return copy(a)
    if a.dtype.kind != "f":
        raise untraceable(f"round to {decimals} decimals on {a.dtype}")
    if decimals == 0:
        return np.rint(a)
    scale = 10.0 ** abs(decimals)
    return copy(np.rint(a * scale) / scale if decimals > 0 else np.rint(a / scale) * scale, "A")


@traces(np.astype, np.ndarray.astype)
def astype(a: Tracer, dtype: Any, order: str = "K", *, copy: bool = True) -> Tracer:
    result = a.model.astype(dtype, order=order, copy=copy)
    if result is a.model and not copy:
        return a
    return Tracer(a.arranged(order_of(result), result.dtype), order_of(result), result)


@traces(np.copy)
def copy(a: Any, order: str = "K") -> Tracer:
    (a,) = arrays(a)
    return astype(a, a.dtype, order)


@traces(np.ndarray.copy)
def copy_method(a: Tracer, order: str = "C") -> Tracer:
    return copy(a, order)


@traces(np.full_like)
def full_like(a: Any, fill_value: Any, dtype: Any = None, order: str = "K") -> Tracer:
    a, fill = arrays(a)[0], _broadcastable(a, fill_value)[1]
    result = np.full_like(a.model, model(fill), dtype, order)  # type: ignore[call-overload]
    dtypes = [result.dtype] * 2
    return _map(lambda x, value: x.filled(value), [a, fill], dtypes, result)


@traces(np.zeros_like)
def zeros_like(a: Any, dtype: Any = None, order: str = "K") -> Tracer:
    return full_like(a, 0, dtype, order)


@traces(np.ones_like)
def ones_like(a: Any, dtype: Any = None, order: str = "K") -> Tracer:
    return full_like(a, 1, dtype, order)


@traces(np.result_type)
def result_type(*operands: Any) -> np.dtype:
    return np.result_type(*map(model, operands))


def arrays(*inputs: Any) -> list[Tracer]:
    """The inputs as `np.asarray` would give them: Python's numbers get their default dtypes."""
    operands = [as_tracer(graph_of(inputs), x) for x in inputs]
    return [Tracer(x.value, (), x.dtype.type(0)) if isinstance(x, Number) else x for x in operands]


def _broadcastable(*inputs: Any) -> list[Any]:
    operands = lift(*inputs)
    shapes = [x.example_shape for x in operands if isinstance(x, Tracer)]
    if len(set(shapes)) > 1:
        np.broadcast_shapes(*shapes)
    return operands


def _kind(operand: Any) -> Any:
    """The operand's dtype, or the type of a Python number, as `resolve_dtypes` takes them."""
    kind = type(model(operand))
    return kind if kind in (int, float) else BOOL if kind is bool else operand.dtype


def _comparable(a: Any, b: Any) -> list[Any]:
    """NumPy compares a Python integer by value, also one that the array's dtype cannot hold."""

    def widened(x: Any, other: Any) -> Any:
        if _kind(x) is not int:
            return x
        limits = np.iinfo(_kind(other))
        if limits.min <= model(x) <= limits.max:
            return x
        return as_tracer(graph_of([a, b]), math.inf if known(x) > 0 else -math.inf)

    return [widened(a, b), widened(b, a)]


def _map(formula: Formula, operands: Sequence[Any], dtypes: Sequence[Any], result: Any) -> Tracer:
    graph, order = graph_of(operands), order_of(result)
    values = [
        x.arranged(order, dtype) if isinstance(x, Tracer) else graph.constant(x, dtype)
        for x, dtype in zip(operands, dtypes)
    ]
    return Tracer(formula(*values), order, result)

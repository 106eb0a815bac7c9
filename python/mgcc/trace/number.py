"""The stand-in for a Python `int` or `float` argument, which stays a run-time value."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .errors import TraceError
from .graph import Graph, Parameter, Value
from .tracer import Tracer

_INT64 = np.iinfo(np.int64)

_SMALL = 2**31
"""Python's integers never wrap, so the program computes only with those below this."""


class Number(Tracer):
    """Like a Python number, it takes the dtype of the array that it meets.

    Its model is its value in the traced call. Whatever needs that value, as a branch or an `axis`
    does, gets it, and the trace then holds for that value alone.
    """

    def __init__(self, value: Value, example: float, sources: frozenset[Parameter]) -> None:
        super().__init__(value, (), example)
        self.sources = sources
        self.bounds: tuple[int, int] | None = None
        """The range of an integer that was computed from others."""

    @staticmethod
    def of_argument(graph: Graph, example: float) -> Number:
        parameter = Parameter(graph, "scalar", example)
        parameter.value = Value(graph, parameter.name, np.dtype(type(example)), ())
        return Number(parameter.value, example, frozenset([parameter]))

    def read(self) -> Any:
        for parameter in self.sources:
            parameter.pinned.add(0)
        return self.model

    def confine(self, low: int, high: int) -> tuple[int, int]:
        """Makes the trace hold only while this integer stays on its side of the limits."""
        if self.bounds is None and low <= self.model <= high:
            (parameter,) = self.sources
            parameter.range = (max(low, parameter.range[0]), min(high, parameter.range[1]))
            return parameter.range
        if self.bounds is not None and low <= self.bounds[0] and self.bounds[1] <= high:
            return self.bounds
        return self.read(), self.model

    def arranged(self, order: Sequence[int], dtype: np.dtype | None = None) -> Value:
        if dtype is not None and dtype.kind in "iu" and type(self.model) is int:
            self.confine(int(np.iinfo(dtype).min), int(np.iinfo(dtype).max))
        return super().arranged(order, dtype)

    def __getattr__(self, name: str) -> Any:
        getattr(self.model, name)
        return getattr(self.read(), name)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.array(self.read(), dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        try:
            return super().__array_ufunc__(ufunc, method, *inputs, **options)
        except TraceError:
            if _has_array([*inputs, *options.values()]):
                raise
        return _on_values(getattr(ufunc, method), inputs, options)

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        try:
            return super().__array_function__(function, types, args, options)
        except TraceError:
            if _has_array([*args, *options.values()]):
                raise
        return _on_values(function, args, options)

    def __rdivmod__(self, other: Any) -> Any:
        return divmod(other, self.read())

    def __neg__(self) -> Any:
        if type(self.model) is int:
            return 0 - self
        return Number(-self.value, -self.model, self.sources)

    def __pos__(self) -> Any:
        return self

    def __abs__(self) -> Any:
        if type(self.model) is int:
            return abs(self.read())
        return Number(abs(self.value), abs(self.model), self.sources)


def known(operand: Any) -> Any:
    return operand.read() if isinstance(operand, Number) else operand


def _has_array(operands: Sequence[Any]) -> bool:
    """Whether they hold a traced array, or a stand-in that `_on_values` would not reach."""
    nested = [item for x in operands if type(x) in (list, tuple) for item in x]
    return any(type(x) is Tracer for x in operands) or any(isinstance(x, Tracer) for x in nested)


def _on_values(function: Callable[..., Any], args: Sequence[Any], options: dict[str, Any]) -> Any:
    """A function that has no rule, such as `np.linspace`, can still run on numbers as they are now."""
    return function(*map(known, args), **{name: known(x) for name, x in options.items()})


_OPS = {"add": "add", "sub": "sub", "mul": "mul", "truediv": "div", "pow": "pow"}


def _combine(name: str, left: Any, right: Any) -> Any:
    """Python's arithmetic on two numbers, in the program where that gives Python's answer."""
    python = getattr(operator, f"__{name}__")
    numbers = [x for x in (left, right) if isinstance(x, Number)]
    example = python(*(x.model if isinstance(x, Number) else x for x in (left, right)))
    if name not in _OPS or type(example) is complex or (name, type(example)) == ("pow", int):
        return python(known(left), known(right))
    bounds = None
    if type(example) is int:
        ends = [x.confine(-_SMALL, _SMALL) if isinstance(x, Number) else [x] for x in (left, right)]
        corners = [python(a, b) for a in ends[0] for b in ends[1]]
        bounds = min(corners), max(corners)
        if max(map(abs, [*bounds, *ends[0], *ends[1]])) > _INT64.max:
            return python(known(left), known(right))
    dtype, graph = np.dtype(type(example)), numbers[0].value.graph
    a, b = (x.value.cast(dtype) if isinstance(x, Number) else graph.constant(x, dtype) for x in (left, right))
    sources = frozenset().union(*(x.sources for x in numbers))
    result = Number(a.map(_OPS[name], b), example, sources)
    result.bounds = bounds
    return result


def _binary(name: str, reflected: bool) -> Callable[[Number, Any], Any]:
    def method(self: Number, other: Any) -> Any:
        left, right = (other, self) if reflected else (self, other)
        if type(other) in (Number, bool, int, float):
            return _combine(name, left, right)
        if isinstance(other, Tracer | np.ndarray | np.generic):
            return getattr(Tracer, f"__{'r' * reflected}{name}__")(self, other)
        return getattr(operator, f"__{name}__")(known(left), known(right))

    return method


def _reading(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda self, *args: function(self.read(), *args)


for _name in (*_OPS, "floordiv", "mod", "lshift", "rshift", "and", "or", "xor"):
    setattr(Number, f"__{_name}__", _binary(_name, reflected=False))
    setattr(Number, f"__i{_name}__", _binary(_name, reflected=False))
    setattr(Number, f"__r{_name}__", _binary(_name, reflected=True))
for _name in ("lt", "le", "gt", "ge", "eq", "ne"):
    setattr(Number, f"__{_name}__", _binary(_name, reflected=False))
_READERS: list[Callable[..., Any]] = [bool, int, float, complex, hash, round, divmod, format, repr]
_READERS += [operator.index, operator.invert, math.floor, math.ceil, math.trunc]
for _function in _READERS:
    setattr(Number, f"__{_function.__name__}__", _reading(_function))

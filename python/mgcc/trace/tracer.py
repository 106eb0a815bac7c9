"""The stand-in for an array, which hands NumPy's calls to the rules in its tables."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn, TypeVar

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from .._arguments import is_plain_array
from .errors import untraceable
from .graph import ONE, Graph, Parameter, Size, Value, check_rank
from .layout import inverse, model_of, order_of
from .shape import Shape

Rule = TypeVar("Rule", bound=Callable[..., Any])

RULES: dict[Any, Callable[..., Any]] = {}
"""By NumPy function, by ufunc method (`"__call__"`, `"reduce"`), or by `np.ndarray` method."""

_SAME_AS_FUNCTION = frozenset(
    "all any clip dot max mean min prod ravel round squeeze std sum swapaxes var".split()
)


def traces(*functions: Any) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        RULES.update(dict.fromkeys(functions, rule))
        return rule

    return register


class Tracer(NDArrayOperatorsMixin):
    """An array whose elements are not known yet.

    Axis `i` of `value` is the array's axis `order[i]`. Ops are emitted in the order in which
    NumPy would lay their results out, so the compiler sees row-major work wherever there is any.
    """

    def __init__(self, value: Value, order: Sequence[int], model: Any) -> None:
        self.value = value
        self.order = tuple(order)
        self.model = model
        self.shared = False
        """Whether a write to this array would show in another."""

    @staticmethod
    def of_array(graph: Graph, array: np.ndarray) -> Tracer:
        """A new parameter of the graph."""
        check_rank(array.ndim)
        parameter = Parameter(graph, "array", array)
        parameter.order = order_of(array)
        sizes = tuple(
            Size(array.shape[axis], frozenset([(parameter, axis)] * (array.shape[axis] > 1)))
            for axis in parameter.order
        )
        value = Value(graph, parameter.name, array.dtype, sizes)
        parameter.value = value
        tracer = Tracer(value, parameter.order, model_of(array))
        tracer.shared = True
        return tracer

    @property
    def sizes(self) -> list[Size]:
        return [self.value.sizes[position] for position in inverse(self.order)]

    @property
    def example_shape(self) -> tuple[int, ...]:
        """The shape in the traced call, for checks that the program makes again as it runs."""
        return tuple(size.value for size in self.sizes)

    def arranged(self, order: Sequence[int], dtype: np.dtype | None = None) -> Value:
        """The value with its axes in `order`, which counts the axes that broadcasting adds."""
        value = self.value if dtype is None else self.value.cast(dtype)
        if not self.order:
            return value
        added = len(order) - self.ndim
        present = [*range(added), *(added + axis for axis in self.order)]
        if list(order[:added]) == present[:added]:
            return value.permute([present.index(axis) - added for axis in order[added:]])
        value = value.reshape((ONE,) * added + value.sizes)
        return value.permute([present.index(axis) for axis in order])

    def aliased(self, value: Value, order: Sequence[int], model: Any) -> Tracer:
        result = Tracer(value, order, model)
        self.shared = result.shared = True
        return result

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        name = ufunc.__name__ if method == "__call__" else f"{ufunc.__name__}.{method}"
        (out, *_) = options.pop("out", (None,))
        if ufunc in RULES and method == "__call__":
            result = _call(RULES[ufunc], name, inputs, options)
        else:
            result = _call(RULES.get(method), name, (ufunc, *inputs), options)
        return result if out is None else _update(out, result)

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        name = f"{function.__module__}.{function.__name__}"
        return _call(RULES.get(function), name, args, options)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"'numpy.ndarray' object has no attribute {name!r}")
        rule = RULES.get(getattr(np if name in _SAME_AS_FUNCTION else np.ndarray, name))
        if rule is None:
            raise untraceable(f"ndarray.{name}")
        return lambda *args, **options: _call(rule, f"ndarray.{name}", (self, *args), options)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        # `isinstance` falls back on this, so a function branches as it would on the real thing.
        return type(self.model)

    @property
    def dtype(self) -> np.dtype:
        return self.value.dtype

    @property
    def itemsize(self) -> int:
        return self.dtype.itemsize

    @property
    def ndim(self) -> int:
        return len(self.order)

    @property
    def shape(self) -> Shape:
        return Shape(self.sizes)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def T(self) -> Any:
        return self.transpose()

    @property
    def mT(self) -> Any:
        return self.swapaxes(-1, -2)

    def __len__(self) -> int:
        if not self.order:
            raise TypeError("len() of unsized object")
        return self.sizes[0].read()

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __getitem__(self, index: Any) -> Any:
        return RULES[np.ndarray.__getitem__](self, index)

    def __setitem__(self, index: Any, value: Any) -> NoReturn:
        raise untraceable("assignment into an array", "build a new one, as with np.where")

    def __bool__(self) -> bool:
        raise untraceable("a branch on an array", "use np.where, or pass a NumPy scalar as a Python number")

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        raise untraceable(
            "a traced array where its elements are needed",
            "it cannot be an index, be put in np.array([...]) or np.float32(...), or go to compiled code; "
            "astype changes a dtype",
        )

    def _as_number(self, *_: Any) -> NoReturn:
        is_long = math.prod(self.example_shape) != 1
        raise untraceable("the conversion of an array to a Python number", like_numpy=is_long)

    __float__ = __int__ = __complex__ = __round__ = _as_number

    def __index__(self) -> NoReturn:
        raise untraceable(
            "an array as an axis, a size or a bound",
            "pass a Python int or a tuple, since a list or a NumPy scalar counts as an array",
            like_numpy=self.ndim > 0,
        )

    def __format__(self, specification: str) -> str:
        return self._as_number() if specification else repr(self)

    def __copy__(self) -> Any:
        return self.copy("K")

    def __repr__(self) -> str:
        return f"<traced {self.dtype} array of rank {self.ndim}>"


def lift(*inputs: Any) -> list[Any]:
    """Each input as a tracer, but for Python's numbers, which have no dtype yet."""
    graph = graph_of(inputs)
    return [x if type(x) in (bool, int, float) else as_tracer(graph, x) for x in inputs]


def graph_of(inputs: Sequence[Any]) -> Graph:
    return next(x.value.graph for x in inputs if isinstance(x, Tracer))


def as_tracer(graph: Graph, data: Any) -> Tracer:
    if isinstance(data, Tracer):
        return data
    if isinstance(data, np.generic | int | float | complex):
        scalar = np.asarray(data)
        return Tracer(graph.constant(scalar, scalar.dtype), (), scalar[()])
    if isinstance(data, list | tuple | range):
        data = np.array(data)
    if not is_plain_array(data):
        raise untraceable(f"an operand of type {type(data).__name__}")
    if id(data) not in graph.captured:
        graph.captured[id(data)] = Tracer.of_array(graph, data)
    tracer: Tracer = graph.captured[id(data)]
    return tracer


def model(operand: Any) -> Any:
    return operand.model if isinstance(operand, Tracer) else operand


def _call(rule: Callable[..., Any] | None, name: str, args: Any, options: Any) -> Any:
    if rule is None:
        raise untraceable(name)
    options = {key: value for key, value in options.items() if key != "out" or value is not None}
    try:
        return rule(*args, **options)
    except TypeError:
        # Looking at signatures only now keeps it off the first call's path.
        try:
            inspect.signature(rule).bind(*args, **options)
        except TypeError as error:
            raise untraceable(f"this form of {name}", str(error)) from None
        raise


def _update(target: Any, result: Tracer) -> Tracer:
    """`target += ...`, which is sound on a temporary that nothing else looks into."""
    if isinstance(target, Tracer) and not isinstance(target.model, np.ndarray):
        return result
    if not isinstance(target, Tracer):
        raise untraceable(
            "assignment into an array that is not traced, such as one from np.zeros",
            "write x = x + y for x += y",
        )
    if target.shared:
        raise untraceable(
            "assignment into an argument, a view, or an array that has views",
            "write x = x + y for x += y",
        )
    if not np.can_cast(result.dtype, target.dtype, "same_kind"):
        raise TypeError(f"cannot cast a {result.dtype} result to {target.dtype} in place")
    if result.example_shape != target.example_shape:
        raise ValueError(f"a result of shape {result.example_shape} does not fit {target.example_shape}")
    target.value = result.arranged(target.order, target.dtype)
    return target

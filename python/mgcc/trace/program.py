"""Runs a function on stand-ins, and gives the program with everything that it assumes."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from .._arguments import is_plain_array
from .call import Call, Tree, flatten, unflatten
from .captures import Captures
from .errors import untraceable
from .graph import Graph, Parameter
from .inputs import inputs, standalone_inputs
from .number import Number
from .shape import Shape
from .tracer import Tracer, as_tracer

_BRIEF_WORK = 2**15
"""Fewer elements take microseconds at most, and releasing the GIL would show in the time."""

_BRIEF_GROWING = 2**8
"""The same for the arguments of a function that computes more elements than it is given."""

_CONSTANTS = (type(None), int, float, complex, str, bytes, type, np.dtype)


class Traced:
    """One trace of a function. The extension reads the attributes.

    A `standalone` one is for callers in C: its results have their axes in NumPy's order, and what
    it assumes is in its types and constants.
    """

    def __init__(self, function: Any, call: Call, name: str | None = None, standalone: bool = False) -> None:
        self.name: str = name or str(getattr(function, "__name__", "traced")).strip("<>")
        graph = Graph()
        stand_ins = [_stand_in(graph, *pair) for pair in zip(call.leaves, call.scalars)]
        self.arguments = list(graph.parameters)
        captures = Captures(graph, function)
        leaves: list[Any] = []
        try:
            returned = captures.call(function, stand_ins, call.arguments)
            tree = flatten(returned, leaves, whole_lists=False)
            leaves = [_result(graph, leaf) for leaf in leaves]
            results = [leaf for leaf in leaves if isinstance(leaf, Tracer)]
            values = [x.arranged(range(x.ndim)) if standalone else x.value for x in results]
        finally:
            graph.finished = True
        if not results:
            raise untraceable(f"{self.name}, which returns no array")

        self.captured = graph.parameters[len(self.arguments) :]
        guards = captures.guards()
        self.reusable = guards is not None
        self.guards = guards or []
        self.orders = [x.order if isinstance(x.model, np.ndarray) else None for x in results]
        self.rebuild = _rebuilder(tree, leaves)
        used = graph.used | {value.name for value in values}
        for parameter in graph.parameters:
            parameter.passed = parameter.name in used
        self.brief_elements = _brief_elements(graph)
        if standalone:
            named = None if any(call.trees) else function
            header = standalone_inputs(self.arguments, self.captured, named)
        else:
            header = inputs(graph.parameters)
        self.text = graph.text(self.name, *header, values)


def _stand_in(graph: Graph, leaf: Any, numpy_scalar: bool) -> Any:
    if is_plain_array(leaf):
        tracer = Tracer.of_array(graph, leaf)
        return Tracer(tracer.value, (), tracer.model[()]) if numpy_scalar else tracer
    if type(leaf) is float or (type(leaf) is int and -(2**63) <= leaf < 2**63):
        return Number.of_argument(graph, leaf)
    return Parameter(graph, "static", leaf).example


def _result(graph: Graph, leaf: Any) -> Any:
    """A tracer, or a constant that each call can return again."""
    if isinstance(leaf, Tracer | np.generic) or is_plain_array(leaf):
        return as_tracer(graph, leaf)
    if type(leaf) is Shape:
        return leaf[:]
    if not isinstance(leaf, _CONSTANTS):
        raise untraceable(f"a result of type {type(leaf).__name__}", "return a tuple or a dict")
    return leaf


def _rebuilder(tree: Tree, leaves: list[Any]) -> Callable[..., Any] | None:
    flat = tree is None or (len(leaves) > 1 and tree == (tuple, (), (None,) * len(leaves)))
    if flat and all(type(leaf) is Tracer for leaf in leaves):
        return None
    places = [type(leaf) if isinstance(leaf, Tracer) else [leaf] for leaf in leaves]
    return functools.partial(_rebuild, tree, places)


def _rebuild(tree: Tree, places: list[Any], *results: Any) -> Any:
    """Each place is `Tracer` or `Number` for the next result, or a constant in a list."""
    rest = iter(results)
    leaves = (
        next(rest) if place is Tracer else next(rest).item() if place is Number else place[0]
        for place in places
    )
    return unflatten(tree, leaves)


def _brief_elements(graph: Graph) -> int:
    if graph.work <= max((np.size(p.example) for p in graph.parameters if p.passed), default=0):
        return _BRIEF_WORK
    return _BRIEF_GROWING if graph.work <= _BRIEF_WORK else 0

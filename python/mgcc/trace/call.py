"""Takes a call's arguments, or its results, out of their tuples, lists and dictionaries."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .._arguments import readable_array
from .errors import untraceable
from .graph import element_type
from .tracer import Tracer

Tree = tuple[type, tuple[Any, ...], tuple[Any, ...]] | None
"""A container's type, its keys if it has any, and the tree of each item. `None` is a leaf."""

_MAX_DEPTH = 64
_NUMBERS = (bool, int, float)


class Call:
    """The arguments as leaves: plain arrays, Python's numbers, and objects that stay as they are."""

    def __init__(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        leaves: list[Any] = []
        self.keywords = tuple(kwargs)
        self.trees = tuple(flatten(value, leaves) for value in (*args, *kwargs.values()))
        self.structure = (self.keywords, self.trees) if any(self.trees) else self.keywords or None
        """What the extension compares. With no containers, it is what vectorcall gives."""
        self.is_traced = any(isinstance(leaf, Tracer) for leaf in leaves)
        self.scalars = [isinstance(leaf, np.generic) for leaf in leaves]
        self.leaves = () if self.is_traced else tuple(map(_plain, leaves))

    def arguments(self, leaves: Iterator[Any]) -> tuple[list[Any], dict[str, Any]]:
        """The call's `args` and `kwargs`, with other leaves."""
        values = [unflatten(tree, leaves) for tree in self.trees]
        positional = len(values) - len(self.keywords)
        return values[:positional], dict(zip(self.keywords, values[positional:]))


def flatten(value: Any, leaves: list[Any], whole_lists: bool = True, depth: int = 0) -> Tree:
    """Appends the leaves of `value`. With `whole_lists`, a list of numbers is one."""
    kind = type(value)
    is_container = kind in (tuple, list, dict) or (isinstance(value, tuple) and _named(kind))
    if not is_container or (whole_lists and kind is list and _holds_numbers(value)):
        leaves.append(value)
        return None
    if depth == _MAX_DEPTH:
        raise untraceable(f"containers nested more than {_MAX_DEPTH} deep")
    keys, items = (tuple(value), value.values()) if kind is dict else ((), value)
    return kind, keys, tuple(flatten(item, leaves, whole_lists, depth + 1) for item in items)


def unflatten(tree: Tree, leaves: Iterator[Any]) -> Any:
    if tree is None:
        return next(leaves)
    kind, keys, trees = tree
    items = [unflatten(item, leaves) for item in trees]
    return dict(zip(keys, items)) if kind is dict else kind(*items) if _named(kind) else kind(items)


def _named(kind: type) -> bool:
    return hasattr(kind, "_fields")


def _holds_numbers(value: Any) -> bool:
    for _ in range(_MAX_DEPTH):
        if type(value) not in (list, tuple) or not value:
            break
        value = value[0]
    return issubclass(type(value), (*_NUMBERS, np.generic, list))


def _plain(leaf: Any) -> Any:
    if type(leaf) in _NUMBERS or isinstance(leaf, str | np.dtype):
        return leaf
    if isinstance(leaf, np.matrix):
        raise untraceable("an np.matrix, whose * is a product", "pass np.asarray of it")
    array = np.array(leaf) if isinstance(leaf, list | range | complex) else readable_array(leaf)
    if array is None:
        return leaf
    element_type(array.dtype)
    return array

"""A traced array's shape, which notes the sizes that Python takes from it."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from .graph import Size


class Shape(Sequence[int]):
    """Acts as a tuple, so that `a.shape[-1]` leaves the other sizes free to change.

    A subclass of `tuple` would not do: C code reads one of those without calling any method.
    """

    def __init__(self, sizes: Sequence[Size]) -> None:
        self._sizes = sizes

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return tuple

    def __len__(self) -> int:
        return len(self._sizes)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(size.read() for size in self._sizes[index])
        return self._sizes[index].read()

    def __radd__(self, other: Any) -> Any:
        return other + self[:]


def _as_tuple(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *operands: function(*(x[:] if type(x) is Shape else x for x in operands))


for _name in ("add", "mul", "eq", "ne", "lt", "le", "gt", "ge"):
    setattr(Shape, f"__{_name}__", _as_tuple(getattr(operator, _name)))
for _function in (hash, repr):
    setattr(Shape, f"__{_function.__name__}__", _as_tuple(_function))

"""Builds one function of the mg dialect as text, and records what the text assumes."""

from __future__ import annotations

import itertools
import math
import os
import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._native import MAX_RANK
from .errors import untraceable, user_location

BOOL = np.dtype(bool)
ELEMENT_TYPES: dict[np.dtype, str] = {
    BOOL: "i1",
    **{np.dtype(f"f{size}"): f"f{8 * size}" for size in (4, 8)},
    **{np.dtype(f"i{size}"): f"i{8 * size}" for size in (1, 2, 4, 8)},
    **{np.dtype(f"u{size}"): f"ui{8 * size}" for size in (1, 2, 4, 8)},
}


class Graph:
    """The ops of a function, in the order that they were traced."""

    def __init__(self) -> None:
        self.finished = False
        self.captured: dict[int, Any] = {}
        """The stand-in of each array that is not an argument, by its `id`."""
        self.parameters: list[Parameter] = []
        self.used: set[str] = set()
        self.work = 0
        """The most elements that one op computes."""
        self._lines: list[str] = []
        self._values: dict[str, Value] = {}

    def emit(
        self,
        op: str,
        operands: Sequence[Value],
        dtype: np.dtype,
        sizes: Sequence[Size],
        attributes: str = "",
    ) -> Value:
        if self.finished or any(operand.graph is not self for operand in operands):
            raise untraceable("an array that was kept from another trace")
        result = Value(self, f"%{len(self._lines)}", dtype, tuple(sizes))
        names = ", ".join(operand.name for operand in operands)
        types = ", ".join(operand.type for operand in operands)
        text = f'"{op}"({names}) {{{attributes}}} : ({types}) -> {result.type}'
        if self._values.setdefault(text, result) is result:
            file, line, column = user_location()
            self._lines.append(f"{result.name} = {text} loc({quoted(file)}:{line}:{column})")
            self.work = max(self.work, math.prod(size.value for size in sizes))
            self.used.update(operand.name for operand in operands)
        return self._values[text]

    def constant(self, data: Any, dtype: np.dtype) -> Value:
        with np.errstate(all="ignore"):
            array = np.asarray(data).astype(dtype)
        sizes = tuple(map(Size, array.shape))
        attribute = f"value = {dense(array)} : {tensor_type(dtype, sizes)}"
        value = self.emit("mg.constant", [], dtype, sizes, attribute)
        value.literal = array.item() if array.ndim == 0 else None
        return value

    def length(self, value: Value, axis: int) -> Value:
        """The size of an axis at each call, as an `int64` of rank 0."""
        name = f"%size.{len(self._lines)}"
        self._lines += [
            f"{name}.axis = arith.constant {axis} : index",
            f"{name}.index = tensor.dim {value.name}, {name}.axis : {value.type}",
            f"{name}.number = arith.index_cast {name}.index : index to i64",
            f"{name} = tensor.from_elements {name}.number : tensor<i64>",
        ]
        self.used.add(value.name)
        return Value(self, name, np.dtype(np.int64), ())

    def text(
        self,
        name: str,
        arguments: Iterable[str],
        first_ops: Iterable[str],
        results: Sequence[Value],
    ) -> str:
        body = "".join(f"  {line}\n" for line in (*first_ops, *self._lines))
        names = ", ".join(result.name for result in results)
        types = ", ".join(result.type for result in results)
        return (
            f"func.func @{quoted(name)}({', '.join(arguments)}) -> ({types}) {{\n"
            f"{body}  return {names} : {types}\n}}\n"
        )


class Parameter:
    """An input of the function, and what a later call's must be like to share the trace.

    The extension reads these attributes.
    """

    value: Value
    """What the program sees of an array or a scalar."""

    def __init__(self, graph: Graph, kind: str, example: Any) -> None:
        self.name = f"%in.{len(graph.parameters)}"
        self.kind = kind
        """`array`, `scalar`, or `static` for an object that must stay the same."""
        self.example = example
        self.passed = False
        """Whether the program uses it."""
        self.order: tuple[int, ...] = ()
        """An array's axes, from the outermost in memory. The program sees them in this order."""
        self.pinned: set[int] = set()
        """The axes whose size Python has seen; for a scalar, 0 if it has seen the value."""
        self.range = (-(2**63), 2**63 - 1)
        """The values that a Python `int` may have."""
        graph.parameters.append(self)


class Size(NamedTuple):
    """The length of an axis in the traced call. It is `?` in the type if it has sources."""

    value: int
    sources: frozenset[tuple[Parameter, int]] = frozenset()
    may_be_empty: bool = False

    def read(self) -> int:
        """Gives the length to Python, so the trace holds only while the length does."""
        for parameter, axis in self.sources:
            parameter.pinned.add(axis)
        return self.value

    @staticmethod
    def derived(value: int, origins: Iterable[Size]) -> Size:
        # Only a static 1 repeats. The op checks a static size as it runs, and a call that fails
        # that check is traced again.
        if value <= 1:
            return Size(value)
        return Size(value, frozenset().union(*(size.sources for size in origins)), True)


ONE = Size(1)


class Value:
    """A tensor in the program. Its operators emit ops, and numbers take its element type."""

    def __init__(self, graph: Graph, name: str, dtype: np.dtype, sizes: tuple[Size, ...]) -> None:
        self.graph = graph
        self.name = name
        self.dtype = dtype
        self.sizes = sizes
        self.literal: Any = None
        """The number that a constant of rank 0 holds."""

    @property
    def type(self) -> str:
        return tensor_type(self.dtype, self.sizes)

    def map(self, op: str, *others: Value | float, dtype: np.dtype | None = None) -> Value:
        operands = [self, *map(self.like, others)]
        dtype = self.dtype if dtype is None else dtype
        return self.graph.emit(f"mg.{op}", operands, dtype, _broadcast(operands))

    def compare(self, op: str, other: Value | float) -> Value:
        return self.map(op, other, dtype=BOOL)

    def select(self, chosen: Value | float, otherwise: Value | float) -> Value:
        typed = chosen if isinstance(chosen, Value) else otherwise
        assert isinstance(typed, Value)
        return self.map("select", typed.like(chosen), typed.like(otherwise), dtype=typed.dtype)

    def like(self, other: Value | float) -> Value:
        return other if isinstance(other, Value) else self.graph.constant(other, self.dtype)

    def filled(self, fill: Value | float) -> Value:
        """`fill` in this shape. A select does it, since `mg.broadcast` cannot repeat to a `?`."""
        return self.graph.constant(True, BOOL).select(fill, self)

    def cast(self, dtype: Any) -> Value:
        dtype = np.dtype(dtype)
        if dtype == self.dtype:
            return self
        if self.literal is not None and (self.dtype.kind != "f" or dtype.kind == "f"):
            return self.graph.constant(self.dtype.type(self.literal), dtype)
        return self.compare("ne", 0) if dtype == BOOL else self.map("cast", dtype=dtype)

    def permute(self, permutation: Sequence[int]) -> Value:
        if list(permutation) == sorted(permutation):
            return self
        sizes = [self.sizes[axis] for axis in permutation]
        attribute = integers("permutation", permutation)
        return self.graph.emit("mg.permute", [self], self.dtype, sizes, attribute)

    def reshape(self, sizes: Sequence[Size]) -> Value:
        if tuple(sizes) == self.sizes:
            return self
        return self.graph.emit("mg.reshape", [self], self.dtype, sizes)

    def __add__(self, other: Value | float) -> Value:
        return self.map("add", other)

    def __sub__(self, other: Value | float) -> Value:
        return self.map("sub", other)

    def __mul__(self, other: Value | float) -> Value:
        return self.map("mul", other)

    def __truediv__(self, other: Value | float) -> Value:
        return self.map("div", other)

    def __rsub__(self, other: float) -> Value:
        return self.like(other) - self

    def __rtruediv__(self, other: float) -> Value:
        return self.like(other) / self

    def __neg__(self) -> Value:
        return self.map("neg")

    def __abs__(self) -> Value:
        return self.map("abs") if self.dtype.kind in "if" else self

    def __lt__(self, other: Value | float) -> Value:
        return self.compare("lt", other)

    def __gt__(self, other: Value | float) -> Value:
        return self.compare("gt", other)

    def __and__(self, other: Value) -> Value:
        return self.map("and", other)

    def __or__(self, other: Value) -> Value:
        return self.map("or", other)

    def __invert__(self) -> Value:
        return self.map("not")


def _broadcast(operands: Sequence[Value]) -> list[Size]:
    columns = itertools.zip_longest(*(reversed(x.sizes) for x in operands), fillvalue=ONE)
    return [common_size(column) for column in columns][::-1]


def common_size(sizes: Iterable[Size]) -> Size:
    """Of sizes that broadcast together, the one that says most about the result."""
    return min(sizes, key=lambda size: (size == ONE, bool(size.sources), size.may_be_empty))


def element_type(dtype: np.dtype) -> str:
    if dtype not in ELEMENT_TYPES:
        hint = ". NumPy's functions make it of 8-bit integers: cast those with astype" * (dtype == np.float16)
        raise untraceable(f"the dtype {dtype}", f"it takes bool, integers, float32 and float64{hint}")
    return ELEMENT_TYPES[dtype]


def tensor_type(dtype: np.dtype, sizes: Sequence[Size]) -> str:
    check_rank(len(sizes))
    shape = "".join("?x" if size.sources else f"{size.value}x" for size in sizes)
    return f"tensor<{shape}{element_type(dtype)}>"


def check_rank(rank: int) -> None:
    if rank > MAX_RANK:
        raise untraceable(f"an array of rank {rank}", f"the limit is {MAX_RANK}")


def dense(array: np.ndarray) -> str:
    if array.size == 0:
        return "dense<>"
    if array.dtype == BOOL:
        return f"dense<{str(array.tolist()).lower()}>"
    return f'dense<"0x{array.tobytes().hex()}">'


def integers(name: str, values: Iterable[int]) -> str:
    return f"{name} = array<i64: {', '.join(map(str, values))}>"


def quoted(text: str) -> str:
    """An MLIR string literal."""
    escaped = re.sub(rb"[^ !#-\[\]-~]", lambda byte: b"\\%02X" % byte[0][0], os.fsencode(text))
    return f'"{escaped.decode()}"'

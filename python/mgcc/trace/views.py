"""NumPy's functions that look at the same elements in another way."""

import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index, normalize_axis_tuple

from .elementwise import arrays, copy
from .errors import untraceable
from .graph import ONE, Size, Value, integers
from .layout import inverse, new_model, order_of
from .number import Number, known
from .tracer import Tracer, traces

_END = 2**62
"""Past the end of any axis, yet far from overflowing."""


@traces(np.ndarray.__getitem__)
def getitem(a: Tracer, index: Any) -> Tracer:
    items = [_basic(item) for item in (index if isinstance(index, tuple) else (index,))]
    # NumPy checks the index, on an array of this shape that takes no memory.
    indexed = np.broadcast_to(False, a.example_shape)[tuple(items)]
    missing = [slice(None)] * (a.ndim - sum(item not in (None, ...) for item in items))
    at = items.index(...) if ... in items else len(items)
    items[at : at + 1] = missing

    picks = [item for item in items if item is not None]
    slices = [x if isinstance(x, slice) else slice(x, x + 1 or None) for x in picks]
    value = sliced(a.value, [slices[axis] for axis in a.order])
    model: Any = np.asarray(a.model)
    sizes = Tracer(value, a.order, model).sizes
    part = a.aliased(value, a.order, model[(*(slice(size.value) for size in sizes), ...)])
    part = _drop(part, [axis for axis, x in enumerate(picks) if isinstance(x, int)])
    kept = [item for item in items if not isinstance(item, int)]
    part = expand_dims(part, [axis for axis, item in enumerate(kept) if item is None])
    return part if isinstance(indexed, np.ndarray) else Tracer(part.value, (), part.model[()])


def _basic(item: Any) -> Any:
    if item is None or item is ...:
        return item
    if isinstance(item, slice):
        parts = (item.start, item.stop, item.step)
        return slice(*(None if part is None else operator.index(part) for part in parts))
    if isinstance(item, Number) or (type(item) is int or issubclass(type(item), np.integer)):
        return operator.index(item)
    raise untraceable("fancy indexing", "an index is made of integers, slices, ... and None")


def sliced(value: Value, slices: Sequence[slice]) -> Value:
    if all(part == slice(None) for part in slices):
        return value
    bounds = [_bounds(part) for part in slices]
    sizes = [_sliced_size(size, slice(*part)) for size, part in zip(value.sizes, bounds)]
    attributes = ", ".join(map(integers, ("start", "stop", "step"), zip(*bounds)))
    return value.graph.emit("mg.slice", [value], value.dtype, sizes, attributes)


def _bounds(part: slice) -> tuple[int, ...]:
    step = 1 if part.step is None else part.step
    first, last = (0, _END) if step > 0 else (-1, -_END)
    start = first if part.start is None else part.start
    stop = last if part.stop is None else part.stop
    return tuple(max(-_END, min(bound, _END)) for bound in (start, stop, step))


def _sliced_size(size: Size, part: slice) -> Size:
    length, longest = len(range(size.value)[part]), len(range(_END)[part])
    if longest == _END:
        return size
    # A slice such as `:3` has one length for every axis that is long enough.
    return Size(length) if length == longest else Size.derived(length, [size])


@traces(np.transpose)
def transpose(a: Tracer, axes: Any = None) -> Tracer:
    axes = range(a.ndim)[::-1] if axes is None else normalize_axis_tuple(axes, a.ndim)
    model = a.model.transpose(axes)
    return a.aliased(a.value, [inverse(axes)[axis] for axis in a.order], model)


@traces(np.ndarray.transpose)
def transpose_method(a: Tracer, *axes: Any) -> Tracer:
    return transpose(a, axes[0] if len(axes) == 1 else axes or None)


@traces(np.swapaxes)
def swapaxes(a: Tracer, axis1: int, axis2: int) -> Tracer:
    first, second = (normalize_axis_index(known(axis), a.ndim) for axis in (axis1, axis2))
    return transpose(a, [{first: second, second: first}.get(axis, axis) for axis in range(a.ndim)])


@traces(np.matrix_transpose)
def matrix_transpose(x: Tracer) -> Tracer:
    return swapaxes(x, -1, -2)


@traces(np.moveaxis)
def moveaxis(a: Tracer, source: Any, destination: Any) -> Tracer:
    labelled = np.broadcast_to(False, range(a.ndim))
    return transpose(a, np.moveaxis(labelled, source, destination).shape)


@traces(np.flip)
def flip(m: Tracer, axis: Any = None) -> Tracer:
    axes = chosen_axes(m, axis)
    return getitem(m, tuple(slice(None, None, -1 if i in axes else 1) for i in range(m.ndim)))


@traces(np.diff)
def diff(a: Any, n: int = 1, axis: int = -1) -> Any:
    before = (slice(None),) * normalize_axis_index(known(axis), a.ndim)
    difference = np.not_equal if a.dtype == bool else np.subtract
    if n < 0:
        raise ValueError(f"order must be non-negative but got {n}")
    for _ in range(n):
        a = difference(a[(*before, slice(1, None))], a[(*before, slice(-1))])
    return a


@traces(np.expand_dims)
def expand_dims(a: Tracer, axis: Any) -> Tracer:
    (a,) = arrays(a)
    model = np.expand_dims(a.model, axis)
    added = normalize_axis_tuple(axis, model.ndim)
    old = [axis for axis in range(model.ndim) if axis not in added]
    axes, sizes = (old[axis] for axis in a.order), iter(a.value.sizes)
    order = [axis if axis in added else next(axes) for axis in range(model.ndim)]
    value = a.value.reshape([ONE if axis in added else next(sizes) for axis in order])
    return a.aliased(value, order, model)


@traces(np.squeeze)
def squeeze(a: Tracer, axis: Any = None) -> Tracer:
    if axis is not None:
        return _drop(a, chosen_axes(a, axis))
    # A sliced axis may be 1 long in another call, which would change the rank.
    lengths = [size.read() if size.may_be_empty else size.value for size in a.sizes]
    return _drop(a, [axis for axis, length in enumerate(lengths) if length == 1])


def _drop(a: Tracer, axes: Sequence[int]) -> Tracer:
    model = np.squeeze(a.model, tuple(axes))
    kept = [axis for axis in range(a.ndim) if axis not in axes]
    value = a.value.reshape([size for size, axis in zip(a.value.sizes, a.order) if axis in kept])
    return a.aliased(value, [kept.index(axis) for axis in a.order if axis in kept], model)


@traces(np.reshape)
def reshape(a: Tracer, shape: Any, order: str = "C") -> Tracer:
    (a,) = arrays(a)
    wanted = [operator.index(x) for x in (shape if np.iterable(shape) else [shape])]
    if order == "F":
        return transpose(reshape(transpose(a), wanted[::-1]))
    if order != "C":
        raise untraceable(f"reshape with order={order!r}")
    lengths = np.broadcast_to(False, a.example_shape).reshape(wanted).shape
    sizes = [Size.derived(n, a.sizes) if x < 0 else Size(n) for x, n in zip(wanted, lengths)]
    if [n for n in lengths if n != 1] == [n for n in a.example_shape if n != 1]:
        model = np.reshape(a.model, [min(n, 2) for n in lengths])
    else:
        model = new_model(lengths, a.dtype, range(len(sizes)))
    order_in_memory = order_of(model)
    value = a.arranged(range(a.ndim)).reshape(sizes).permute(order_in_memory)
    return a.aliased(value, order_in_memory, model)


@traces(np.ndarray.reshape)
def reshape_method(a: Tracer, *shape: Any, order: str = "C") -> Tracer:
    return reshape(a, shape[0] if len(shape) == 1 else shape, order)


@traces(np.ravel)
def ravel(a: Tracer, order: str = "C") -> Tracer:
    return reshape(a, -1, order)


@traces(np.ndarray.flatten)
def flatten(a: Tracer, order: str = "C") -> Tracer:
    return copy(ravel(a, order))


@traces(np.broadcast_to)
def broadcast_to(array: Any, shape: Any) -> Tracer:
    (a,) = arrays(array)
    lengths = np.broadcast_to(np.broadcast_to(False, a.example_shape), shape).shape
    a = expand_dims(a, tuple(range(len(lengths) - a.ndim)))
    sizes = [Size(lengths[axis]) for axis in a.order]
    value = a.value.graph.emit("mg.broadcast", [a.value], a.dtype, sizes)
    return a.aliased(value, a.order, np.broadcast_to(a.model, [min(n, 2) for n in lengths]))


@traces(np.shape)
def shape_of(a: Tracer) -> Sequence[int]:
    return a.shape


@traces(np.ndim)
def ndim_of(a: Tracer) -> int:
    return a.ndim


@traces(np.size)
def size_of(a: Tracer, axis: Any = None) -> int:
    return math.prod(a.sizes[axis].read() for axis in chosen_axes(a, axis))


def chosen_axes(a: Tracer, axis: Any) -> tuple[int, ...]:
    if axis is None:
        return tuple(range(a.ndim))
    return normalize_axis_tuple(operator.index(axis) if isinstance(axis, Tracer) else axis, a.ndim)

"""NumPy's matrix and vector products."""

import math
from typing import Any

import numpy as np

from .elementwise import arrays
from .errors import untraceable
from .graph import ONE, common_size
from .layout import on_models
from .reductions import total
from .tracer import Tracer, traces
from .views import ravel


@traces(np.matmul, np.linalg.matmul)
def matmul(x1: Any, x2: Any) -> Tracer:
    a, b = arrays(x1, x2)
    inner = max(b.ndim - 2, 0)
    if a.ndim and b.ndim and a.example_shape[-1] != b.example_shape[inner]:
        raise ValueError(f"matmul: shapes {a.example_shape} and {b.example_shape} do not align")
    np.broadcast_shapes(a.example_shape[:-2], b.example_shape[:-2])
    model = on_models(np.matmul, a.model, b.model)
    dtype = np.dtype(np.int64) if model.dtype == bool else model.dtype
    left, right = a.arranged(range(a.ndim), dtype), b.arranged(range(b.ndim), dtype)

    rank = max(a.ndim, b.ndim, 2)
    columns = (*right.sizes, ONE) if b.ndim == 1 else right.sizes
    left = left.reshape((ONE,) * (rank - a.ndim) + left.sizes)
    right = right.reshape((ONE,) * (rank - len(columns)) + columns)
    batch = [common_size(pair) for pair in zip(left.sizes[:-2], right.sizes[:-2])]
    rows, last = left.sizes[-2], right.sizes[-1]
    product = left.graph.emit("mg.matmul", [left, right], dtype, [*batch, rows, last])
    left.graph.work = max(left.graph.work, math.prod(a.example_shape) * last.value)
    product = product.reshape(batch + [rows] * (a.ndim > 1) + [last] * (b.ndim > 1))
    return Tracer(product.cast(model.dtype), range(model.ndim), model)


@traces(np.dot)
def dot(a: Any, b: Any) -> Any:
    a, b = arrays(a, b)
    if a.ndim == 0 or b.ndim == 0:
        return a * b
    if a.ndim > 1 and b.ndim > 2:
        raise untraceable(f"dot of ranks {a.ndim} and {b.ndim}", "use @ for a batch of products")
    return matmul(a, b).copy()


@traces(np.vdot)
def vdot(a: Any, b: Any) -> Tracer:
    return matmul(*map(ravel, arrays(a, b)))


@traces(np.vecdot)
def vecdot(x1: Any, x2: Any) -> Tracer:
    a, b = arrays(x1, x2)
    product = matmul(a[..., None, :], b[..., :, None])
    return total(product, (-2, -1), product.dtype)


@traces(np.outer)
def outer(a: Any, b: Any) -> Any:
    column, row = map(ravel, arrays(a, b))
    return column[:, None] * row

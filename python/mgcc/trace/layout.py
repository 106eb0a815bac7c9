"""Models: tiny arrays on which NumPy itself works out each result's dtype and layout.

A model has the dtype, the rank and the order of strides of the array that it stands for, and no
axis longer than 2.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np


def model_of(array: np.ndarray) -> np.ndarray:
    shape = [min(size, 2) for size in array.shape]
    stored = [size if stride else min(size, 1) for size, stride in zip(shape, array.strides)]
    model = new_model(stored, array.dtype, order_of(array))
    return model if stored == shape else np.broadcast_to(model, shape)


def new_model(shape: Sequence[int], dtype: np.dtype, order: Sequence[int]) -> np.ndarray:
    return np.zeros([min(shape[axis], 2) for axis in order], dtype).transpose(inverse(order))


def on_models(function: Callable[..., Any], *models: Any, **options: Any) -> Any:
    with np.errstate(all="ignore"):
        return function(*models, **options)


def order_of(array: Any) -> tuple[int, ...]:
    """The axes from the outermost in memory. Those that never move keep their places."""
    if not isinstance(array, np.ndarray):
        return ()
    moving = [axis for axis in range(array.ndim) if array.shape[axis] > 1 and array.strides[axis]]
    ranked = iter(sorted(moving, key=lambda axis: -abs(array.strides[axis])))
    return tuple(next(ranked) if axis in moving else axis for axis in range(array.ndim))


def inverse(permutation: Sequence[int]) -> list[int]:
    return sorted(range(len(permutation)), key=permutation.__getitem__)

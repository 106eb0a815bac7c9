"""Turns whatever holds numbers into a plain `ndarray`, without a copy where there can be none."""

from typing import Any

import numpy as np

_INTERFACES = ("__array__", "__array_interface__", "__array_struct__")


def is_plain_array(value: object) -> bool:
    """Whether it is an `ndarray` whose class gives no operator another meaning."""
    return type(value) in (np.ndarray, np.memmap)


def shared_array(value: Any) -> np.ndarray | None:
    """An array over the memory of an `ndarray`, a DLPack tensor or a buffer. `None` for others."""
    if isinstance(value, np.ndarray):
        if hasattr(value, "mask"):
            raise TypeError("a masked array would lose its mask: pass its .filled() or .data")
        return np.asarray(value)
    if isinstance(value, type | str):
        return None
    if hasattr(value, "__dlpack__"):
        try:
            return np.from_dlpack(value)
        except (BufferError, RuntimeError) as error:
            raise TypeError(f"cannot read this {type(value).__name__}: {error}") from error
    try:
        return np.asarray(memoryview(value))
    except TypeError:
        return None


def readable_array(value: Any) -> np.ndarray | None:
    """As `shared_array`, but it may be a copy, and its bytes are in this machine's order."""
    array = np.asarray(value) if isinstance(value, np.generic) else shared_array(value)
    if array is None and any(hasattr(type(value), name) for name in _INTERFACES):
        array = np.asarray(value)
    if array is None or array.dtype.isnative:
        return array
    return array.astype(array.dtype.newbyteorder("="))

"""The array library that the programs are written in, which each peer's process picks for itself.

So a program is one plain function for NumPy, mgcc, JAX and PyTorch. The helpers are what they spell
differently.
"""

import importlib
import os

_name = os.environ.get("PEER_LIBRARY", "numpy")

xp = importlib.import_module("numpy" if _name == "numba" else _name)
prange = importlib.import_module("numba").prange if _name == "numba" else range


def relu(x):
    return xp.relu(x) if _name == "torch" else xp.maximum(x, 0)


def cast(x, dtype):
    return x.to(dtype) if _name == "torch" else x.astype(dtype)


def rearranged(x, *axes):
    """A row-major copy with its axes in this order."""
    return x.permute(axes).contiguous() if _name == "torch" else x.transpose(axes).copy()

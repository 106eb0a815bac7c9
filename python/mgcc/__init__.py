"""Compiles NumPy functions and MLIR to fused, vectorised, threaded machine code."""

from ._engine import Function, MlirJitEngine
from ._jit import Jitted, RetraceWarning, jit
from ._native import VERSION, CompileError, get_threads, set_threads
from .trace.errors import TraceError

__version__ = VERSION

__all__ = [
    "CompileError",
    "Function",
    "Jitted",
    "MlirJitEngine",
    "RetraceWarning",
    "TraceError",
    "get_threads",
    "jit",
    "set_threads",
]

"""`mgcc.jit`: keeps the traces of a function, and makes one when none holds."""

import functools
import os
import sys
import warnings
from collections.abc import Callable
from types import MethodType
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar, final

from ._arguments import is_plain_array
from ._engine import Text, compile_once
from ._native import Compiled, Dispatcher, Program, Trace
from .trace.call import Call
from .trace.program import Traced

P = ParamSpec("P")
R = TypeVar("R")

MAX_TRACES = 64

_MAX_UNKEPT = 2
"""So many traces in a row may be of no further use without a warning, as those that fill a cache are."""


class RetraceWarning(RuntimeWarning):
    """A function keeps being traced again, so its calls are slow."""

    __module__ = "mgcc"


def jit(function: Callable[P, R]) -> "Jitted[P, R]":
    """Compiles a NumPy function at its first call, and again for other dtypes and ranks."""
    if not callable(function):
        raise TypeError(f"mgcc.jit takes a function, not {type(function).__name__}")
    return Jitted(function)


@final
class Jitted(Dispatcher, Generic[P, R]):
    """A function under `mgcc.jit`. The original is `__wrapped__`."""

    __module__ = "mgcc"
    __wrapped__: Callable[P, R]

    if TYPE_CHECKING:

        def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R: ...

    def __init__(self, function: Callable[P, R]) -> None:
        functools.update_wrapper(self, function, updated=())
        self._warned = False
        self._unkept = 0

    def ir(self, *args: Any, stage: str = "mg", **kwargs: Any) -> str:
        """The program for arguments like these after a stage, as `mgcc --emit` prints it."""
        traced = Traced(self.__wrapped__, Call(args, kwargs))
        return Compiled(_compile(traced), traced.name).ir(stage)

    def export(
        self,
        path: str | os.PathLike[str],
        *args: Any,
        name: str | None = None,
        target: str | None = None,
        cpu: str | None = None,
    ) -> None:
        """Writes what `mgcc -o path` would, for arguments with the dtypes and ranks of `args`.

        `name` is the function's in C. `target` and `cpu` are those of the command.
        """
        call = Call(args, {})
        call.leaves = tuple(x.copy("C") if is_plain_array(x) else x for x in call.leaves)
        traced = Traced(self.__wrapped__, call, name, standalone=True)
        Program(traced.name, traced.text.encode(), "", ()).export(path, target, cpu)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __repr__(self) -> str:
        return f"mgcc.jit({self.__wrapped__!r})"

    def __reduce__(self) -> str | tuple[Any, ...]:
        name = getattr(self, "__qualname__", "")
        module = None if self.__module__ == "__main__" else sys.modules.get(self.__module__)
        found: object = functools.reduce(lambda at, part: getattr(at, part, None), name.split("."), module)
        return name if found is self else (jit, (self.__wrapped__,))

    def _fall_back(self, /, *args: Any, **kwargs: Any) -> Any:
        call = Call(args, kwargs)
        if call.is_traced:
            return self.__wrapped__(*args, **kwargs)
        if replayed := self._replay(call.leaves, call.structure):
            return replayed[0]
        traced = Traced(self.__wrapped__, call)
        trace = Trace(_compile(traced), traced, call.structure)
        result = trace.run_first(call.leaves)
        self._unkept = 0 if traced.reusable else self._unkept + 1
        if traced.reusable:
            self._traces.insert(0, trace)
        elif self._unkept > _MAX_UNKEPT:
            self._warn(f"{traced.name} is traced at every call: it changes a variable that it reads")
        if len(self._traces) > MAX_TRACES:
            del self._traces[MAX_TRACES:]
            self._warn(
                f"{traced.name} has been traced more than {MAX_TRACES} times: it reads a size, a number "
                "or a variable that keeps changing"
            )
        return result

    def _warn(self, message: str) -> None:
        if not self._warned:
            self._warned = True
            warnings.warn(message, RetraceWarning, stacklevel=3)


def _compile(traced: Traced) -> Program:
    return compile_once(Text("<traced>", traced.text.encode()))

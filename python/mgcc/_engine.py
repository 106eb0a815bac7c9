"""Compiles MLIR or `.mg` text into functions on arrays."""

import functools
import inspect
import keyword
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, final

import numpy as np

from ._arguments import readable_array, shared_array
from ._native import Compiled, Program
from .trace.graph import ELEMENT_TYPES

_Path = str | os.PathLike[str]

_DTYPES: dict[str, np.dtype] = {name: dtype for dtype, name in ELEMENT_TYPES.items()} | {
    "f16": np.dtype(np.float16),
    "complex<f32>": np.dtype(np.complex64),
    "complex<f64>": np.dtype(np.complex128),
}


class Text(NamedTuple):
    """All that a program is compiled from, which is all that a pickle holds."""

    name: str
    code: bytes
    passes: str = ""
    libraries: tuple[str, ...] = ()


@functools.lru_cache(maxsize=128)
def compile_once(text: Text) -> Program:
    """For traces and pickles, in which the same text comes again and again."""
    return Program(*text)


class MlirJitEngine(Mapping[str, "Function"]):
    """The public functions of the programs that were added, by name."""

    __module__ = "mgcc"

    def __init__(self, llvmlite_engine: None = None) -> None:
        if llvmlite_engine is not None:
            raise TypeError("llvmlite_engine must be None: mgcc generates and loads code with its own LLVM")
        self._functions: dict[str, Function] = {}

    def add(
        self,
        mlir_code: str | bytes,
        passes: str | Iterable[str] | None = None,
        *,
        name: str = "<string>",
        shared_libs: _Path | Iterable[_Path] = (),
    ) -> list[str]:
        """Compiles MLIR or `.mg` text, and returns the names of its public functions.

        `passes` run before the rest of the lowering. Diagnostics call the text `name`.
        `shared_libs` supply its external functions. A function replaces one of the same name.
        """
        if not isinstance(mlir_code, str | bytes | bytearray):
            raise TypeError(f"the code must be str or bytes, not {type(mlir_code).__name__}")
        code = mlir_code.encode(errors="replace") if isinstance(mlir_code, str) else mlir_code
        pipeline = passes if isinstance(passes, str) else ",".join(passes or ())
        libraries = [shared_libs] if isinstance(shared_libs, str | os.PathLike) else shared_libs
        text = Text(name, bytes(code), pipeline, tuple(os.fspath(x) for x in libraries))
        program = Program(*text)
        self._functions.update({name: _function(program, text, name) for name in program.names})
        return program.names

    def __getitem__(self, name: str) -> "Function":
        try:
            return self._functions[name]
        except KeyError:
            raise KeyError(f"no function {name!r}; the engine has {list(self)}") from None

    def __iter__(self) -> Iterator[str]:
        return iter(self._functions)

    def __len__(self) -> int:
        return len(self._functions)

    def __repr__(self) -> str:
        return f"<mgcc.MlirJitEngine with {list(self)}>"

    # An engine changes, so it is only itself.
    __eq__ = object.__eq__
    __hash__ = object.__hash__


@final
class Function(Compiled):
    """A compiled function. `out=` takes an array for its result, or a tuple for several."""

    __module__ = "mgcc"
    __name__: str
    _text: Text

    @functools.cached_property
    def __signature__(self) -> inspect.Signature:
        names = [name for name, *_ in self._parameters]
        if any(not n.isidentifier() or keyword.iskeyword(n) or n == "out" for n in names):
            names = [f"arg{position}" for position in range(len(names))]
        parameters = [
            inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=type_)
            for name, (_, type_, *_) in zip(names, self._parameters)
        ]
        out = inspect.Parameter("out", inspect.Parameter.KEYWORD_ONLY, default=None)
        return inspect.Signature([*parameters, out])

    def __repr__(self) -> str:
        return f"<mgcc.Function {self.signature}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._text, self.__name__)

    def _fall_back(self, /, *args: Any, out: Any = None, **kwargs: Any) -> Any:
        parameters = self._parameters
        if kwargs or len(args) != len(parameters):
            try:
                args = self.__signature__.bind(*args, **kwargs).args
            except TypeError as error:
                raise TypeError(f"`{self.signature}`: {error}") from None
        given = () if out is None else out if isinstance(out, tuple) else (out,)
        arguments: list[Any] = []
        outputs: list[np.ndarray | None] = []
        try:
            for value, (name, _, element, scalar, written) in zip(args, parameters):
                subject = f"argument {len(arguments) + 1} (`{name}`)"
                arguments.append(_writable(value) if written else _input(value, element, scalar))
            for value in given:
                subject = f"output {len(outputs) + 1}"
                outputs.append(None if value is None else _writable(value))
        except (TypeError, ValueError, OverflowError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"{subject} of `{self.__name__}`: {error}") from None
        result = self._call_plain(tuple(arguments), tuple(outputs))
        originals = {id(array): value for array, value in zip(outputs, given)}
        if isinstance(result, tuple):
            return tuple(originals.get(id(item), item) for item in result)
        return originals.get(id(result), result)


def _function(program: Program, text: Text, name: str) -> Function:
    function = Function(program, name)
    function._text, function.__name__ = text, name
    return function


def _unpickle(text: Text, name: str) -> Function:
    return _function(compile_once(text), text, name)


def _input(value: Any, element: str, scalar: bool) -> Any:
    if isinstance(value, np.generic) and scalar and value.dtype.kind in "biufc":
        value = value.item()
    if isinstance(value, int | float | complex | list | tuple | range):
        literal = _literal(value, _DTYPES.get(element, np.dtype(np.float64)))
        return literal.item() if literal.ndim == 0 else literal
    array = readable_array(value)
    if array is None:
        raise TypeError(f"expected an array or a number, got {type(value).__name__}")
    return _supported(array)


def _literal(value: Any, dtype: np.dtype) -> np.ndarray:
    """Numbers as Python writes them take the parameter's type, if they are of a kind that fits."""
    written = np.array(value, dtype=object)
    for number in written.ravel():
        kind = "i" if isinstance(number, int) else np.asarray(number).dtype.kind
        if np.ndim(number):
            raise ValueError("the rows of this list differ in length")
        if dtype.kind not in {"f": "fc", "c": "c"}.get(kind, "biufc" if kind in "biu" else ""):
            raise TypeError(f"expected {dtype}, got {number!r}")
        if dtype.kind == "b" and number not in (0, 1):
            raise ValueError(f"{number} is out of range for bool")
    return np.array(written.tolist(), dtype).reshape(written.shape)


def _writable(value: Any) -> np.ndarray:
    array = shared_array(value)
    if array is None:
        raise TypeError(f"the call writes here, so it needs an array, not {type(value).__name__}")
    return _supported(array)


def _supported(array: np.ndarray) -> np.ndarray:
    if array.dtype not in _DTYPES.values():
        raise TypeError(f"compiled code cannot use an array of dtype {array.dtype}")
    return array

"""What a benchmark program is. Each file in `sets/` is a set of them, named after the file."""

import importlib
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

SETS = sorted(path.stem for path in (Path(__file__).parent / "sets").glob("*.py"))


@dataclass(frozen=True)
class Input:
    """An array of normal numbers, or of uniform ones in `between`. A size "n" is the cell's."""

    dtype: str
    shape: tuple[int | str, ...]
    between: tuple[float, float] | None = None
    view: Callable = lambda array: array
    """The program gets this view of the array."""

    def draw(self, random, n):
        shape = [n if size == "n" else size for size in self.shape]
        if np.dtype(self.dtype).kind != "f":
            return random.integers(*self.between, shape, self.dtype)
        if self.between is None:
            return random.standard_normal(shape, self.dtype)
        return random.uniform(*self.between, shape).astype(self.dtype)


@dataclass
class Program:
    formula: Callable
    inputs: tuple[Input, ...]
    sizes: tuple[int | None, ...] = (None,)
    results: int = 1
    numexpr: str | None = None
    """The formula in numexpr's language, if it is one expression there."""
    torch: Callable | None = None
    """For eager PyTorch, if it has a fused op for the job."""
    loops: Callable | None = None
    """For Numba."""

    def numba(self, loops):
        self.loops = loops


def program(*inputs, **options):
    return lambda formula: Program(formula, inputs, **options)


class Cell(NamedTuple):
    set: str
    name: str
    n: int | None

    @property
    def program(self):
        return programs(self.set)[self.name]

    @property
    def label(self):
        return self.name if self.n is None else f"{self.name} {self.n}"

    def draw(self):
        random = np.random.default_rng(zlib.crc32(self.label.encode()))
        return [spec.draw(random, self.n) for spec in self.program.inputs]


def programs(set_name):
    module = importlib.import_module(f"sets.{set_name}")
    return {name: value for name, value in vars(module).items() if isinstance(value, Program)}


def cells(set_name):
    return [Cell(set_name, name, n) for name, each in programs(set_name).items() for n in each.sizes]

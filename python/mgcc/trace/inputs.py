"""The parameters of a traced function, and the ops that make the graph's inputs of them."""

import inspect
from collections.abc import Sequence
from typing import Any

import numpy as np

from .graph import Parameter, Size, dense, element_type, tensor_type

Header = tuple[list[str], list[str]]


def inputs(parameters: Sequence[Parameter]) -> Header:
    """For the extension, which passes what is used and checks what is assumed."""
    declared, ops = [], []
    for position, p in enumerate(parameters):
        if p.passed and p.kind == "array":
            declared.append(f"{p.name}: {p.value.type}")
        elif p.passed:
            declared.append(f"%arg{position}: {element_type(p.value.dtype)}")
            ops.append(f"{p.name} = tensor.from_elements %arg{position} : {p.value.type}")
    return declared, ops


def standalone_inputs(arguments: Sequence[Parameter], captured: Sequence[Parameter], function: Any) -> Header:
    """For C. Sizes that were read are static, and captures and numbers that were read constant."""
    declared, ops = [], []
    for name, p in zip(_names(function, len(arguments)), arguments):
        if p.kind == "array":
            sizes = [Size(s.value) if i in p.pinned else s for i, s in enumerate(p.value.sizes)]
            given = tensor_type(p.value.dtype, sizes)
            declared.append(f"%{name}: {given}")
            ops.append(f"{p.name} = tensor.cast %{name} : {given} to {p.value.type}")
        elif p.kind == "scalar" and not p.pinned:
            declared.append(f"%{name}: {element_type(p.value.dtype)}")
            ops.append(f"{p.name} = tensor.from_elements %{name} : {p.value.type}")
        elif p.passed:
            ops += _constant(p)
    return declared, ops + [op for p in captured if p.passed for op in _constant(p)]


def _constant(p: Parameter) -> list[str]:
    data = np.transpose(p.example, p.order)
    given = tensor_type(data.dtype, [Size(size) for size in data.shape])
    return [
        f"{p.name}.data = mg.constant {dense(data)} : {given}",
        f"{p.name} = tensor.cast {p.name}.data : {given} to {p.value.type}",
    ]


def _names(function: Any, count: int) -> list[str]:
    """The function's own names for its arguments, if MLIR and C can spell them."""
    names = inspect.getfullargspec(function).args if inspect.isfunction(function) else []
    if len(names) >= count and all(map(str.isascii, names)):
        return names[:count]
    return [f"arg{position}" for position in range(count)]

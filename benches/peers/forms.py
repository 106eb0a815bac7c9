"""Each peer's best form of a program, on inputs that it already holds in its own way."""

import inspect
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Form(NamedTuple):
    function: Callable
    arguments: list
    call: str = "f({})"
    """The statement that is timed."""


def views(program, arrays):
    return [spec.view(array) for spec, array in zip(program.inputs, arrays)]


def numpy_form(program, arrays):
    return Form(program.formula, views(program, arrays))


def mgcc_form(program, arrays):
    import mgcc
    from mgcc._engine import compile_once

    # Another size of the same program would otherwise find its code compiled.
    compile_once.cache_clear()
    return Form(mgcc.jit(program.formula), views(program, arrays))


def numexpr_form(program, arrays):
    import numexpr

    if program.numexpr is None:
        return None
    operands = dict(zip(inspect.signature(program.formula).parameters, views(program, arrays)))
    text, single = program.numexpr, arrays[0].dtype == np.float32
    if single:  # A literal would widen the whole expression to double precision.

        def operand(literal):
            operands[name := f"constant{len(operands)}"] = np.array(literal[0], np.float32)
            return name

        text = re.sub(r"\d+\.\d+", operand, text)
    compiled = numexpr.NumExpr(text, [(name, float if single else np.double) for name in operands])
    return Form(compiled, list(operands.values()), "f({}, ex_uses_vml=False)")


_numba_functions = {}


def numba_form(program, arrays, parallel=False):
    import numba

    if program.loops is None:
        return None
    # Sums may be reordered, as in every other peer. Without Python's ZeroDivisionError, loops vectorise.
    jit = numba.njit(parallel=parallel, fastmath={"reassoc", "nsz"}, error_model="numpy")
    return Form(_numba_functions.setdefault(program.loops, jit(program.loops)), views(program, arrays))


def jax_form(program, arrays):
    import jax

    jax.config.update("jax_enable_x64", True)
    # JAX has no views, so it takes them inside the program, where they fuse.
    function = jax.jit(lambda *whole: program.formula(*views(program, whole)))
    arguments = jax.block_until_ready([jax.device_put(array) for array in arrays])
    each = "[result.block_until_ready() for result in f({})]"
    return Form(function, arguments, each if program.results > 1 else "f({}).block_until_ready()")


def torch_form(program, arrays, compiled=False):
    import torch

    torch.set_grad_enabled(False)
    arguments = views(program, [torch.from_numpy(array) for array in arrays])
    if not compiled:
        return Form(program.torch or program.formula, arguments)
    torch.compiler.reset()
    return Form(torch.compile(program.formula, dynamic=False, fullgraph=True), arguments)


class Peer(NamedTuple):
    title: str
    package: str
    library: str
    """What `library.xp` is in its process."""
    form: Callable


PEERS = {
    "mgcc": Peer("mgcc", "mgcc", "numpy", mgcc_form),
    "numpy": Peer("NumPy", "numpy", "numpy", numpy_form),
    "numexpr": Peer("numexpr", "numexpr", "numpy", numexpr_form),
    "numba": Peer("Numba", "numba", "numba", numba_form),
    "numba-par": Peer("Numba parallel", "numba", "numba", lambda *x: numba_form(*x, parallel=True)),
    "jax": Peer("JAX", "jax", "jax.numpy", jax_form),
    "torch": Peer("PyTorch", "torch", "torch", torch_form),
    "inductor": Peer("Inductor", "torch", "torch", lambda *x: torch_form(*x, compiled=True)),
}

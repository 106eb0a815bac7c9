"""Each ufunc as ops of the dialect, on operands that already have the dtypes of NumPy's loop."""

import functools
import math
import operator
from collections.abc import Callable

import numpy as np

from .errors import untraceable
from .graph import BOOL, Value

Formula = Callable[..., Value]


def formula_for(name: str, dtype: np.dtype) -> Formula:
    """The formula of the ufunc called `name`, for a first operand of this dtype."""
    tables = {"b": (_BOOL, _ANY), "i": (_INTEGER, _ANY), "u": (_INTEGER, _ANY)}
    for table in tables.get(dtype.kind, (_FLOAT, _ANY)):
        if name in table:
            return table[name]
    raise untraceable(f"the ufunc {name} on {dtype}")


def _op(name: str) -> Formula:
    return lambda x, *others: x.map(name, *others)


def _same(x: Value) -> Value:
    return x


def _is_nan(x: Value) -> Value:
    return x.compare("ne", x)


def _comparison(op: str) -> Formula:
    def compare(a: Value, b: Value) -> Value:
        if a.dtype == BOOL:
            return a.cast(np.uint8).compare(op, b.cast(np.uint8))
        if a.dtype == b.dtype:
            return a.compare(op, b)
        # NumPy compares int64 with uint64 exactly.
        signed, examples = (a, (-1, 0)) if a.dtype.kind == "i" else (b, (0, -1))
        unsigned = a.cast(np.uint64).compare(op, b.cast(np.uint64))
        return (signed < 0).select(getattr(operator, op)(*examples), unsigned)

    return compare


def _xor(a: Value, b: Value) -> Value:
    return (a | b) & ~(a & b)


def _float_power(x: Value, y: Value) -> Value:
    shortcuts: dict[float, Callable[[], Value]] = {
        -1: lambda: 1 / x,
        0.5: lambda: x.map("sqrt"),
        1: lambda: x,
        2: lambda: x * x,
        3: lambda: x * x * x,
    }
    return shortcuts.get(y.literal, lambda: x.map("pow", y))()


def _integer_power(x: Value, y: Value) -> Value:
    if y.literal is None:
        raise untraceable("an integer to the power of an array", "cast it to a float")
    if y.literal == 0:
        return x.filled(1)
    result = x
    for bit in f"{y.literal:b}"[1:]:
        result = result * result * x if bit == "1" else result * result
    return result


def _odd(positive_half: Formula) -> Formula:
    """Extends a function of `abs(x)` to one with f(-x) = -f(x), zeros included."""

    def odd(x: Value) -> Value:
        y = positive_half(abs(x))
        return (x < 0).select(-y, (x > 0).select(y, x))

    return odd


@_odd
def _rint(x: Value) -> Value:
    integral = 2.0 ** np.finfo(x.dtype).nmant
    return (x < integral).select(x + integral - integral, x)


def _logarithm(base: int, x: Value) -> Value:
    y = x.map("log") / math.log(base)
    whole = _rint(y)
    return x.like(base).map("pow", whole).compare("eq", x).select(whole, y)


def _half_exp(x: Value) -> Value:
    """`exp(x) / 2`, which is finite a little further than `exp(x)`."""
    root = (x * 0.5).map("exp")
    return root * 0.5 * root


@_odd
def _sinh(x: Value) -> Value:
    t = x.map("expm1")
    return (x < 20).select((t + t / (t + 1)) * 0.5, _half_exp(x))


def _cosh(x: Value) -> Value:
    t = abs(x).map("exp")
    return (abs(x) < 20).select((t + 1 / t) * 0.5, _half_exp(abs(x)))


_HUGE = 2.0**28
"""From here on, `x * x + 1` rounds to `x * x`."""


@_odd
def _arcsinh(x: Value) -> Value:
    near = (x + x * x / ((x * x + 1).map("sqrt") + 1)).map("log1p")
    return (x < _HUGE).select(near, x.map("log") + math.log(2))


def _arccosh(x: Value) -> Value:
    t = x - 1
    near = (t + t.map("sqrt") * (t + 2).map("sqrt")).map("log1p")
    return (x < _HUGE).select(near, x.map("log") + math.log(2))


def _other_leg(x: Value) -> Value:
    return ((1 - x) * (x + 1)).map("sqrt")


def _hypot(a: Value, b: Value) -> Value:
    a, b = abs(a), abs(b)
    # Scaling by a power of two is exact, and keeps the squares in range.
    exponent = np.finfo(a.dtype).maxexp
    limit, factor = 2.0 ** (exponent * 3 // 8), 2.0 ** (exponent * 11 // 16)
    larger = a.map("max", b)
    scale = (larger > limit).select(1 / factor, (larger < 1 / limit).select(factor, a.like(1)))
    x, y = a * scale, b * scale
    infinite = a.compare("eq", math.inf) | b.compare("eq", math.inf)
    return infinite.select(math.inf, (x * x + y * y).map("sqrt") / scale)


def _logaddexp(a: Value, b: Value) -> Value:
    apart = a.map("max", b) + (-abs(a - b)).map("exp").map("log1p")
    return a.compare("eq", b).select(a + math.log(2), apart)


def _ignoring_nan(op: str) -> Formula:
    return lambda a, b: _is_nan(a).select(b, _is_nan(b).select(a, a.map(op, b)))


def _scaled(numerator: float, denominator: float) -> Formula:
    return lambda x: x * (x.dtype.type(numerator) / x.dtype.type(denominator))


COMPARISONS = {
    "equal": "eq",
    "not_equal": "ne",
    "less": "lt",
    "less_equal": "le",
    "greater": "gt",
    "greater_equal": "ge",
}

_ANY: dict[str, Formula] = {
    **{name: _comparison(op) for name, op in COMPARISONS.items()},
    **dict.fromkeys(["positive", "conjugate", "floor", "ceil", "trunc"], _same),
    **dict.fromkeys(["maximum", "fmax"], _op("max")),
    **dict.fromkeys(["minimum", "fmin"], _op("min")),
    **dict.fromkeys(["isnan", "isinf"], lambda x: x.cast(BOOL).filled(False)),
    "isfinite": lambda x: x.cast(BOOL).filled(True),
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "negative": operator.neg,
    "absolute": abs,
    "square": lambda x: x * x,
    "logical_and": lambda a, b: a.cast(BOOL) & b.cast(BOOL),
    "logical_or": lambda a, b: a.cast(BOOL) | b.cast(BOOL),
    "logical_xor": lambda a, b: _xor(a.cast(BOOL), b.cast(BOOL)),
    "logical_not": lambda x: ~x.cast(BOOL),
}

_BOOL: dict[str, Formula] = {
    **dict.fromkeys(["add", "maximum", "fmax", "bitwise_or"], operator.or_),
    **dict.fromkeys(["multiply", "minimum", "fmin", "bitwise_and"], operator.and_),
    "bitwise_xor": _xor,
    "invert": operator.invert,
}

_INTEGER: dict[str, Formula] = {
    "power": _integer_power,
    "invert": lambda x: -x - 1,
    "sign": lambda x: (x > 0).cast(x.dtype) - (x < 0).cast(x.dtype),
}

_FLOAT: dict[str, Formula] = {
    **{name: _op(name) for name in "sqrt exp expm1 log log1p tanh sin cos erf floor ceil".split()},
    **dict.fromkeys(["power", "float_power"], _float_power),
    **dict.fromkeys(["deg2rad", "radians"], _scaled(math.pi, 180)),
    **dict.fromkeys(["rad2deg", "degrees"], _scaled(180, math.pi)),
    "divide": operator.truediv,
    "reciprocal": lambda x: 1 / x,
    "fabs": abs,
    "fmax": _ignoring_nan("max"),
    "fmin": _ignoring_nan("min"),
    "sign": lambda x: (x > 0).select(1, (x < 0).select(-1, abs(x))),
    "heaviside": lambda x, half: (x > 0).select(1, (x < 0).select(0, _is_nan(x).select(x, half))),
    "trunc": lambda x: (x < 0).select(x.map("ceil"), x.map("floor")),
    "rint": _rint,
    "isnan": _is_nan,
    "isinf": lambda x: abs(x).compare("eq", math.inf),
    "isfinite": lambda x: abs(x) < math.inf,
    "exp2": lambda x: x.like(2).map("pow", x),
    "log2": functools.partial(_logarithm, 2),
    "log10": functools.partial(_logarithm, 10),
    "logaddexp": _logaddexp,
    "expit": lambda x: 1 / ((-x).map("exp") + 1),
    "hypot": _hypot,
    "tan": lambda x: x.map("sin") / x.map("cos"),
    "arctan2": _op("atan2"),
    "arctan": lambda x: x.map("atan2", 1),
    "arcsin": lambda x: x.map("atan2", _other_leg(x)),
    "arccos": lambda x: _other_leg(x).map("atan2", x),
    "sinh": _sinh,
    "cosh": _cosh,
    "arcsinh": _arcsinh,
    "arccosh": _arccosh,
    "arctanh": _odd(lambda x: ((x + x) / (1 - x)).map("log1p") * 0.5),
}

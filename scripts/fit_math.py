#!/usr/bin/env python3
"""Fits the polynomials of the math functions, and writes compiler/src/math/coefficients.rs.

Needs mpmath. Prints each polynomial's largest error, in units of the type's rounding error.
"""

import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from mpmath import mp, mpf

OUTPUT = Path(__file__).resolve().parent.parent / "compiler/src/math/coefficients.rs"
PRECISION = {"single": 24, "double": 53}
NODES = 300
ROUNDS = 30
mp.prec = 400

Curve = Callable[[mpf], mpf]


@dataclass(frozen=True)
class Fit:
    """A polynomial P that makes the largest `weight(v) * |P(v) - target(v)|` small."""

    name: str
    meaning: str
    terms: int
    low: float
    high: float
    target: Curve
    weight: Curve


def main() -> None:
    tables = {kind: table(bits) for kind, bits in PRECISION.items()}
    lines = [
        "//! The constants of the math functions. `scripts/fit_math.py` writes this file: edit that.",
        "#![allow(clippy::approx_constant)]",
        "",
        "/// The constants for one float type, each exact in it. A polynomial's lowest power comes first.",
        "pub struct Coefficients {",
    ]
    for name, (meaning, _) in tables["single"].items():
        lines += [f"/// {meaning}", f"pub {name}: &'static [f64],"]
    lines += ["}", ""]
    for kind, rows in tables.items():
        lines.append(f"pub const {kind.upper()}: Coefficients = Coefficients {{")
        lines += [f"{name}: &{[float(value) for value in values]}," for name, (_, values) in rows.items()]
        lines += ["};", ""]
    lines += [
        "/// The first 1216 bits of 2/pi after the point, most significant word first.",
        f"pub const TWO_OVER_PI: [u64; 19] = [{', '.join(f'{word:#018x}' for word in two_over_pi(19))}];",
    ]
    OUTPUT.write_text("\n".join(lines) + "\n")
    subprocess.run(["rustfmt", "--edition", "2024", OUTPUT], check=True)


def table(bits: int) -> dict[str, tuple[str, list[mpf]]]:
    """Each constant's meaning and values, for a float type with this many bits of precision."""
    short = bits - (8 if bits == 24 else 11)
    ln2_high = mp.floor(mp.ln2 * 2**short) / 2**short
    rows = {
        "ln2": (
            "ln 2 as two positive parts. The first, times any exponent, is exact.",
            [ln2_high, rounded(mp.ln2 - ln2_high, bits)],
        ),
        "half_pi": ("pi/2 as three parts.", parts(mp.pi / 2, 3, bits)),
        "two_thirds": ("2/3 as two parts.", parts(mpf(2) / 3, 2, bits)),
    }
    return rows | {fit.name: (fit.meaning, solve(fit, bits)) for fit in fits(bits == 24)}


def fits(single: bool) -> list[Fit]:
    """The weights turn a polynomial's error into the relative error of the function that uses it."""

    def of_root(curve: Curve) -> Curve:
        return lambda z: curve(mp.sqrt(z))

    def odd_tail(function: Curve) -> tuple[Curve, Curve]:
        return of_root(lambda x: (function(x) - x) / x**3), of_root(lambda x: x**3 / function(x))

    def log_tail(s: mpf) -> mpf:
        return 2 * (mp.atanh(s) - s) / s**3

    return [
        Fit(
            "exp",
            "e^r = 1 + r + r^2 P(r), for |r| <= ln(2)/2.",
            5 if single else 10,
            -0.3466,
            0.3466,
            lambda r: (mp.expm1(r) - r) / r**2,
            lambda r: r**2 / abs(mp.expm1(r)),
        ),
        Fit(
            "coth",
            "r coth r = 1 + r^2 P(r^2), for |r| <= 9/16.",
            3 if single else 7,
            0,
            (9 / 16) ** 2,
            of_root(lambda r: (r * mp.coth(r) - 1) / r**2),
            of_root(lambda r: r * mp.tanh(r)),
        ),
        Fit(
            "log",
            "2 atanh s = 2s + s^3 P(s^2), for |s| <= 1/5.",
            3 if single else 7,
            0,
            1 / 25,
            of_root(log_tail),
            lambda z: z / 2,
        ),
        Fit(
            "long_log",
            "2 atanh s = 2s + 2/3 s^3 + s^5 P(s^2), for |s| <= 3 - sqrt(8), past the type's precision.",
            3 if single else 7,
            0,
            0.02944,
            of_root(lambda s: (log_tail(s) - mpf(2) / 3) / s**2),
            lambda z: z**2 / 2,
        ),
        Fit(
            "sin",
            "sin r = r + r^3 P(r^2), for |r| a little past pi/4.",
            3 if single else 6,
            0,
            0.63 if single else 0.618,
            *odd_tail(mp.sin),
        ),
        Fit(
            "cos",
            "cos r = 1 + r^2 P(r^2), for |r| a little past pi/4.",
            4 if single else 7,
            0,
            0.63 if single else 0.618,
            of_root(lambda r: (mp.cos(r) - 1) / r**2),
            of_root(lambda r: r**2 / mp.cos(r)),
        ),
        Fit("atan", "atan t = t + t^3 P(t^2), for |t| <= 1.", 8 if single else 19, 0, 1, *odd_tail(mp.atan)),
        Fit(
            "erf_near",
            "erf x = x + x P(x^2), for |x| <= 1.",
            6 if single else 12,
            0,
            1,
            of_root(lambda x: mp.erf(x) / x - 1),
            of_root(lambda x: x / mp.erf(x)),
        ),
        Fit(
            "erf_far",
            "erf x = 1 - P(x - 1)^4, from 1 to where it rounds to 1: 4 in f32, 6 in f64.",
            9 if single else 21,
            0,
            3 if single else 5,
            lambda t: mp.erfc(t + 1) ** 0.25,
            # The far end counts for more, so that the result there is exactly 1.
            lambda t: 4 * mp.erfc(t + 1) ** 0.75 * (1 + (t / 4.5) ** 16),
        ),
    ]


def solve(fit: Fit, bits: int) -> list[mpf]:
    """Lawson's algorithm: least squares, with more emphasis each round where the error is largest."""
    middle, radius = mpf(fit.high + fit.low) / 2, mpf(fit.high - fit.low) / 2
    nodes = [middle + radius * mp.cospi(mpf(2 * i + 1) / (2 * NODES)) for i in range(NODES)]
    columns = [[fit.weight(v) * v**power for v in nodes] for power in range(fit.terms)]
    targets = [fit.weight(v) * fit.target(v) for v in nodes]

    def errors(coefficients: list[mpf]) -> list[mpf]:
        return [abs(mp.fdot(coefficients, row) - y) for *row, y in zip(*columns, targets, strict=True)]

    emphasis = [mpf(1)] * NODES
    for _ in range(ROUNDS):
        stressed = [[e * x for e, x in zip(emphasis, column, strict=True)] for column in columns]
        gram = mp.matrix([[mp.fdot(a, b) for b in columns] for a in stressed])
        moments = mp.matrix([mp.fdot(a, targets) for a in stressed])
        emphasis = [e * x for e, x in zip(emphasis, errors(list(mp.lu_solve(gram, moments))), strict=True)]
        total = mp.fsum(emphasis)
        emphasis = [e / total for e in emphasis]

    # Rounding one coefficient at a time lets the later ones make up for it.
    coefficients: list[mpf] = []
    for k in range(fit.terms):
        coefficients.append(rounded(mp.lu_solve(gram[k:, k:], moments[k:, 0])[0], bits))
        moments -= gram[:, k] * coefficients[k]
    print(f"{bits} bits, {fit.name}, {fit.terms} terms: {float(max(errors(coefficients)) * 2**bits):.3g}")
    return coefficients


def rounded(value: mpf, bits: int) -> mpf:
    with mp.workprec(bits):
        return +value


def parts(value: mpf, count: int, bits: int) -> list[mpf]:
    """Floats whose sum is as near to `value` as `count` of them can be."""
    found: list[mpf] = []
    for _ in range(count):
        found.append(rounded(value - mp.fsum(found), bits))
    return found


def two_over_pi(words: int) -> list[int]:
    with mp.workprec(64 * (words + 1)):
        whole = int(mp.ldexp(2 / mp.pi, 64 * words))
    return [whole >> (64 * k) & (2**64 - 1) for k in reversed(range(words))]


if __name__ == "__main__":
    main()

"""Black-Scholes prices for a million options: a NumPy function, and the same under mgcc.jit."""

import functools
import timeit

import numpy as np

import mgcc


def normal_cdf(d):
    k = 1 / (1 + 0.2316419 * np.abs(d))
    series = k * (0.319381530 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))))
    tail = np.exp(-0.5 * d * d) / np.sqrt(2 * np.pi) * series
    return np.where(d > 0, 1 - tail, tail)


def call_price(price, strike, years, rate, volatility):
    spread = volatility * np.sqrt(years)
    d = (np.log(price / strike) + (rate + volatility**2 / 2) * years) / spread
    return price * normal_cdf(d) - strike * np.exp(-rate * years) * normal_cdf(d - spread)


compiled = mgcc.jit(call_price)
market = (*np.random.default_rng(0).uniform([5, 1, 0.25], [30, 100, 10], (1_000_000, 3)).T, 0.02, 0.3)
np.testing.assert_allclose(compiled(*market), call_price(*market), atol=1e-10)

for name, function in [("NumPy", call_price), ("mgcc", compiled)]:
    seconds = min(timeit.repeat(functools.partial(function, *market), number=1, repeat=3))
    print(f"{name}: {seconds * 1e3:.1f} ms")

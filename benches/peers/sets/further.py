"""Programs from weather, trading, graphics, audio, physics, search and machine learning."""

import math

import numpy as np
from numpy import float32 as f32

from catalog import Input, program
from library import cast, prange, xp

GRID = (24, 181, 360)


@program(
    Input("f4", GRID, (250, 310)),
    Input("f4", GRID, (0.05, 1)),
    Input("f4", GRID[1:], (700, 1030)),
    numexpr="t * (1000.0 / p) ** 0.2854"
    " * exp(2490.0 * 0.622 / (p / (humidity * 6.112 * exp(17.67 * (t - 273.15) / (t - 29.65))) - 1) / t)",
)
def equivalent_potential_temperature(t, humidity, p):
    vapour = humidity * 6.112 * xp.exp(17.67 * (t - 273.15) / (t - 29.65))
    mixing = 0.622 * vapour / (p - vapour)
    return t * (1000 / p) ** 0.2854 * xp.exp(2490 * mixing / t)


@equivalent_potential_temperature.numba
def _(t, humidity, p):
    out = np.empty_like(t)
    for i in prange(t.shape[1]):
        dry = (f32(1000) / p[i]) ** f32(0.2854)
        for hour in range(t.shape[0]):
            for j in range(t.shape[2]):
                k = t[hour, i, j]
                saturated = f32(6.112) * math.exp(f32(17.67) * (k - f32(273.15)) / (k - f32(29.65)))
                vapour = humidity[hour, i, j] * saturated
                mixing = f32(0.622) * vapour / (p[i, j] - vapour)
                out[hour, i, j] = k * dry[j] * math.exp(f32(2490) * mixing / k)
    return out


@program(Input("f8", (2520, 503), (90, 110)))
def sortino_ratio(prices):
    returns = prices[1:] / prices[:-1] - 1
    losses = xp.clip(returns, None, 0)
    return math.sqrt(252) * xp.mean(returns, axis=0) / xp.sqrt(xp.mean(losses * losses, axis=0))


@sortino_ratio.numba
def _(prices):
    days, assets = prices.shape[0] - 1, prices.shape[1]
    gains, squares = np.zeros((8, assets)), np.zeros((8, assets))
    for part in prange(8):
        for day in range(days * part // 8, days * (part + 1) // 8):
            for j in range(assets):
                change = prices[day + 1, j] / prices[day, j] - 1
                gains[part, j] += change
                squares[part, j] += min(change, 0.0) ** 2
    return math.sqrt(252) * (gains.sum(axis=0) / days) / np.sqrt(squares.sum(axis=0) / days)


@program(Input("u1", (720, 1280, 4), (0, 256)), Input("u1", (720, 1280, 3), (0, 256)))
def alpha_blend(overlay, frame):
    # Dividing by 256 is exact, so every peer rounds to the same byte.
    alpha = cast(overlay[..., 3:], xp.float32) / 256
    return cast(alpha * overlay[..., :3] + (1 - alpha) * frame + 0.5, xp.uint8)


@alpha_blend.numba
def _(overlay, frame):
    out = np.empty_like(frame)
    for i in prange(frame.shape[0]):
        for j in range(frame.shape[1]):
            alpha = f32(overlay[i, j, 3]) / f32(256)
            for c in range(3):
                mixed = alpha * f32(overlay[i, j, c]) + (f32(1) - alpha) * f32(frame[i, j, c])
                out[i, j, c] = np.uint8(mixed + f32(0.5))
    return out


@program(Input("i2", (441 * 4096, 2), (-20_000, 20_000)))
def loudness(samples):
    """The level in decibels of each 10 ms of stereo sound."""
    mono = xp.mean(cast(samples, xp.float32), axis=1) / 32768
    return 10 * xp.log10(xp.mean(mono.reshape(-1, 441) ** 2, axis=1) + 1e-10)


@loudness.numba
def _(samples):
    out, flat = np.empty(len(samples) // 441, f32), samples.reshape(-1, 882)
    for frame in prange(len(out)):
        power = f32(0)
        for i in range(441):
            mono = (f32(flat[frame, 2 * i]) + f32(flat[frame, 2 * i + 1])) / f32(65536)
            power += mono * mono
        out[frame] = f32(10) * math.log10(power / f32(441) + f32(1e-10))
    return out


@program(*[Input("f8", (258, 258), (0, 1))] * 2, results=2)
def gray_scott(u, v):
    def laplacian(z):
        return z[:-2, 1:-1] + z[2:, 1:-1] + z[1:-1, :-2] + z[1:-1, 2:] - 4 * z[1:-1, 1:-1]

    a, b = u[1:-1, 1:-1], v[1:-1, 1:-1]
    reaction = a * b * b
    return a + 0.16 * laplacian(u) - reaction + 0.035 * (1 - a), b + 0.08 * laplacian(v) + reaction - 0.1 * b


@gray_scott.numba
def _(u, v):
    shape = (u.shape[0] - 2, u.shape[1] - 2)
    new_u, new_v = np.empty(shape), np.empty(shape)
    for i in prange(shape[0]):
        for j in range(shape[1]):
            a, b = u[i + 1, j + 1], v[i + 1, j + 1]
            spread_u = u[i, j + 1] + u[i + 2, j + 1] + u[i + 1, j] + u[i + 1, j + 2] - 4 * a
            spread_v = v[i, j + 1] + v[i + 2, j + 1] + v[i + 1, j] + v[i + 1, j + 2] - 4 * b
            new_u[i, j] = a + 0.16 * spread_u - a * b * b + 0.035 * (1 - a)
            new_v[i, j] = b + 0.08 * spread_v + a * b * b - 0.1 * b
    return new_u, new_v


@program(Input("f4", (2000, 4), (0, 100)), Input("f4", (300, 4), (0, 100)))
def best_overlap(anchors, boxes):
    """Each anchor's largest intersection over union. A box is x, y, width and height."""
    a = anchors[:, None]
    far = xp.minimum(a[..., :2] + a[..., 2:], boxes[:, :2] + boxes[:, 2:])
    sides = xp.clip(far - xp.maximum(a[..., :2], boxes[:, :2]), 0, None)
    shared = sides[..., 0] * sides[..., 1]
    return xp.amax(shared / (a[..., 2] * a[..., 3] + boxes[:, 2] * boxes[:, 3] - shared), axis=1)


@best_overlap.numba
def _(anchors, boxes):
    out, columns = np.empty(len(anchors), f32), boxes.T.copy()
    for i in prange(len(anchors)):
        x, y, w, h = anchors[i, 0], anchors[i, 1], anchors[i, 2], anchors[i, 3]
        ratios = np.empty(len(boxes), f32)
        for j in range(len(boxes)):
            left, top, width, height = columns[0, j], columns[1, j], columns[2, j], columns[3, j]
            across = max(min(x + w, left + width) - max(x, left), f32(0))
            shared = across * max(min(y + h, top + height) - max(y, top), f32(0))
            ratios[j] = shared / (w * h + width * height - shared)
        best = f32(0)
        for ratio in ratios:
            best = max(best, ratio)
        out[i] = best
    return out


@program(
    Input("f4", (20_000, 384)),
    Input("f4", (384,)),
    torch=lambda documents, query: documents @ query / (documents.norm(dim=1) * query.norm()),
)
def cosine_scores(documents, query):
    return documents @ query / (xp.linalg.norm(documents, axis=1) * xp.linalg.norm(query))


@cosine_scores.numba
def _(documents, query):
    out, length = np.empty(len(documents), f32), f32(math.sqrt((query * query).sum()))
    for i in prange(len(documents)):
        product, squares = f32(0), f32(0)
        for j in range(len(query)):
            product += documents[i, j] * query[j]
            squares += documents[i, j] * documents[i, j]
        out[i] = product / (math.sqrt(squares) * length)
    return out


@program(Input("f8", (5000,)), Input("f8", (400,), (-4, 4)))
def kernel_density(samples, points):
    z = (points[:, None] - samples) / 0.2
    return xp.mean(xp.exp(-0.5 * z**2), axis=1) / (0.2 * math.sqrt(2 * math.pi))


@kernel_density.numba
def _(samples, points):
    out = np.empty_like(points)
    for i in prange(len(points)):
        total = 0.0
        for sample in samples:
            total += math.exp(-0.5 * ((points[i] - sample) / 0.2) ** 2)
        out[i] = total / len(samples) / (0.2 * math.sqrt(2 * math.pi))
    return out


@program(
    *[Input("f4", (32, 256))] * 3,
    *[Input("f4", (1024, 256), (-0.06, 0.06))] * 2,
    Input("f4", (1024,), (-0.06, 0.06)),
    results=2,
    torch=lambda x, h, c, w, u, bias: xp.lstm_cell(x, (h, c), w, u, bias),
)
def lstm_cell(x, h, c, w, u, bias):
    def sigmoid(z):
        return 1 / (1 + xp.exp(-z))

    gates, n = x @ w.T + h @ u.T + bias, h.shape[1]
    c = sigmoid(gates[:, n : 2 * n]) * c + sigmoid(gates[:, :n]) * xp.tanh(gates[:, 2 * n : 3 * n])
    return sigmoid(gates[:, 3 * n :]) * xp.tanh(c), c


@program(Input("f8", (200,), (-0.5, 0.5)), Input("f8", (200,), (-1, 1)), results=2)
def pendulum_step(angle, speed):
    """One Runge-Kutta step of a small ensemble, as a solver's inner loop calls it."""

    def slope(x, v):
        return v, -9.81 * xp.sin(x) - 0.1 * v

    x1, v1 = slope(angle, speed)
    x2, v2 = slope(angle + 0.005 * x1, speed + 0.005 * v1)
    x3, v3 = slope(angle + 0.005 * x2, speed + 0.005 * v2)
    x4, v4 = slope(angle + 0.01 * x3, speed + 0.01 * v3)
    return angle + 0.01 / 6 * (x1 + 2 * x2 + 2 * x3 + x4), speed + 0.01 / 6 * (v1 + 2 * v2 + 2 * v3 + v4)


@pendulum_step.numba
def _(angle, speed):
    def slope(x, v):
        return v, -9.81 * math.sin(x) - 0.1 * v

    new_angle, new_speed = np.empty_like(angle), np.empty_like(speed)
    for i in prange(len(angle)):
        x, v = angle[i], speed[i]
        x1, v1 = slope(x, v)
        x2, v2 = slope(x + 0.005 * x1, v + 0.005 * v1)
        x3, v3 = slope(x + 0.005 * x2, v + 0.005 * v2)
        x4, v4 = slope(x + 0.01 * x3, v + 0.01 * v3)
        new_angle[i] = x + 0.01 / 6 * (x1 + 2 * x2 + 2 * x3 + x4)
        new_speed[i] = v + 0.01 / 6 * (v1 + 2 * v2 + 2 * v3 + v4)
    return new_angle, new_speed

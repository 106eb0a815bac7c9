"""Programs from finance, geography, simulation, statistics, imaging and machine learning."""

import math

import numpy as np
from numpy import float32 as f32

from catalog import Input, program
from library import cast, prange, rearranged, relu, xp

LONG = (1_000_003,)
RATE, VOLATILITY = 0.02, 0.3
CDF = (0.319381530, -0.356563782, 1.781477937, -1.821255978, 1.330274429)
DENSITY = 1 / math.sqrt(2 * math.pi)


def normal_cdf(d):
    k = 1 / (1 + 0.2316419 * xp.abs(d))
    series = k * (CDF[0] + k * (CDF[1] + k * (CDF[2] + k * (CDF[3] + k * CDF[4]))))
    tail = DENSITY * xp.exp(-0.5 * d * d) * series
    return xp.where(d > 0, 1 - tail, tail)


@program(Input("f8", LONG, (5, 30)), Input("f8", LONG, (1, 100)), Input("f8", LONG, (0.25, 10)), results=2)
def black_scholes(price, strike, years):
    spread = VOLATILITY * xp.sqrt(years)
    d = (xp.log(price / strike) + (RATE + 0.5 * VOLATILITY**2) * years) / spread
    discounted = strike * xp.exp(-RATE * years)
    call = price * normal_cdf(d) - discounted * normal_cdf(d - spread)
    return call, call - price + discounted


@black_scholes.numba
def _(price, strike, years):
    def cdf(d):
        k = 1 / (1 + 0.2316419 * abs(d))
        series = k * (CDF[0] + k * (CDF[1] + k * (CDF[2] + k * (CDF[3] + k * CDF[4]))))
        tail = DENSITY * math.exp(-0.5 * d * d) * series
        return 1 - tail if d > 0 else tail

    call, put = np.empty_like(price), np.empty_like(price)
    for i in prange(len(price)):
        spread = VOLATILITY * math.sqrt(years[i])
        d = (math.log(price[i] / strike[i]) + (RATE + 0.5 * VOLATILITY**2) * years[i]) / spread
        discounted = strike[i] * math.exp(-RATE * years[i])
        call[i] = price[i] * cdf(d) - discounted * cdf(d - spread)
        put[i] = call[i] - price[i] + discounted
    return call, put


@program(
    *[Input("f8", LONG, (-1.2, 1.2))] * 4,
    numexpr="12742 * arcsin(sqrt(sin((lat2 - lat1) / 2)**2"
    " + cos(lat1) * cos(lat2) * sin((lon2 - lon1) / 2)**2))",
)
def great_circle(lat1, lon1, lat2, lon2):
    h = xp.sin((lat2 - lat1) / 2) ** 2 + xp.cos(lat1) * xp.cos(lat2) * xp.sin((lon2 - lon1) / 2) ** 2
    return 12742 * xp.arcsin(xp.sqrt(h))


@great_circle.numba
def _(lat1, lon1, lat2, lon2):
    out = np.empty_like(lat1)
    for i in prange(len(out)):
        across = math.cos(lat1[i]) * math.cos(lat2[i]) * math.sin((lon2[i] - lon1[i]) / 2) ** 2
        out[i] = 12742 * math.asin(math.sqrt(math.sin((lat2[i] - lat1[i]) / 2) ** 2 + across))
    return out


@program(Input("f8", (1025, 1027)))
def jacobi(u):
    return 0.25 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])


@jacobi.numba
def _(u):
    out = np.empty((u.shape[0] - 2, u.shape[1] - 2))
    for i in prange(out.shape[0]):
        for j in range(out.shape[1]):
            out[i, j] = 0.25 * (u[i, j + 1] + u[i + 2, j + 1] + u[i + 1, j] + u[i + 1, j + 2])
    return out


@program(Input("f4", (127, 129, 65)))
def heat_3d(u):
    centre = u[1:-1, 1:-1, 1:-1]
    around = u[2:, 1:-1, 1:-1] + u[:-2, 1:-1, 1:-1] + u[1:-1, 2:, 1:-1] + u[1:-1, :-2, 1:-1]
    return centre + 0.1 * (around + u[1:-1, 1:-1, 2:] + u[1:-1, 1:-1, :-2] - 6 * centre)


@heat_3d.numba
def _(u):
    out = np.empty((u.shape[0] - 2, u.shape[1] - 2, u.shape[2] - 2), f32)
    for i in prange(out.shape[0]):
        for j in range(out.shape[1]):
            for k in range(out.shape[2]):
                centre = u[i + 1, j + 1, k + 1]
                around = u[i + 2, j + 1, k + 1] + u[i, j + 1, k + 1] + u[i + 1, j + 2, k + 1]
                around += u[i + 1, j, k + 1] + u[i + 1, j + 1, k + 2] + u[i + 1, j + 1, k]
                out[i, j, k] = centre + f32(0.1) * (around - f32(6) * centre)
    return out


@program(Input("f4", (1080, 1920), (0, 1)))
def sobel(p):
    x = p[:-2, 2:] + 2 * p[1:-1, 2:] + p[2:, 2:] - p[:-2, :-2] - 2 * p[1:-1, :-2] - p[2:, :-2]
    y = p[2:, :-2] + 2 * p[2:, 1:-1] + p[2:, 2:] - p[:-2, :-2] - 2 * p[:-2, 1:-1] - p[:-2, 2:]
    return xp.sqrt(x * x + y * y)


@sobel.numba
def _(p):
    out = np.empty((p.shape[0] - 2, p.shape[1] - 2), f32)
    for i in prange(out.shape[0]):
        for j in range(out.shape[1]):
            corners, others = p[i + 2, j + 2] - p[i, j], p[i, j + 2] - p[i + 2, j]
            x = corners + others + f32(2) * (p[i + 1, j + 2] - p[i + 1, j])
            y = corners - others + f32(2) * (p[i + 2, j + 1] - p[i, j + 1])
            out[i, j] = math.sqrt(x * x + y * y)
    return out


@program(Input("f8", (1000, 3)), Input("f8", (1001, 3)), torch=lambda a, b: xp.cdist(a, b))
def pairwise_distances(a, b):
    d = a[:, None, :] - b[None, :, :]
    return xp.sqrt(xp.sum(d * d, axis=2))


@pairwise_distances.numba
def _(a, b):
    out = np.empty((len(a), len(b)))
    for i in prange(len(a)):
        for j in range(len(b)):
            total = 0.0
            for k in range(a.shape[1]):
                total += (a[i, k] - b[j, k]) ** 2
            out[i, j] = math.sqrt(total)
    return out


@program(Input("f8", (513, 3)), Input("f8", (513,), (1, 2)))
def gravity(position, mass):
    d = position[None, :, :] - position[:, None, :]
    square = xp.sum(d * d, axis=2) + 0.01
    return xp.sum(d * (mass / (square * xp.sqrt(square)))[:, :, None], axis=1)


@gravity.numba
def _(position, mass):
    out = np.zeros_like(position)
    for i in prange(len(mass)):
        for j in range(len(mass)):
            square = 0.01
            for k in range(position.shape[1]):
                square += (position[j, k] - position[i, k]) ** 2
            pull = mass[j] / (square * math.sqrt(square))
            for k in range(position.shape[1]):
                out[i, k] += (position[j, k] - position[i, k]) * pull
    return out


@program(Input("f8", (1_000_000, 3)))
def unit_vectors(v):
    return v / xp.sqrt(xp.sum(v * v, axis=1, keepdims=True))


@unit_vectors.numba
def _(v):
    out = np.empty_like(v)
    for i in prange(len(v)):
        total = 0.0
        for k in range(v.shape[1]):
            total += v[i, k] * v[i, k]
        for k in range(v.shape[1]):
            out[i, k] = v[i, k] / math.sqrt(total)
    return out


@program(Input("f4", (3, 1_000_000)))
def lengths(v):
    return xp.sqrt(xp.sum(v * v, axis=0))


@lengths.numba
def _(v):
    out = np.empty(v.shape[1], f32)
    for i in prange(len(out)):
        out[i] = math.sqrt(v[0, i] * v[0, i] + v[1, i] * v[1, i] + v[2, i] * v[2, i])
    return out


@program(Input("f8", (1_000_000, 3), (0, 1)))
def centroid(points):
    return xp.mean(points, axis=0)


@centroid.numba
def _(points):
    x, y, z = 0.0, 0.0, 0.0
    for i in prange(len(points)):
        x += points[i, 0]
        y += points[i, 1]
        z += points[i, 2]
    return np.array([x, y, z]) / len(points)


@program(Input("f4", (4001, 1000)))
def column_range(a):
    return xp.amax(a, axis=0) - xp.amin(a, axis=0)


@column_range.numba
def _(a):
    low, high = a[0].copy(), a[0].copy()
    for i in range(a.shape[0]):
        for j in range(a.shape[1]):
            low[j], high[j] = min(low[j], a[i, j]), max(high[j], a[i, j])
    return high - low


@program(Input("f8", (100_000, 17)))
def standardize(a):
    d = a - xp.mean(a, axis=0)
    return d / xp.sqrt(xp.mean(d * d, axis=0))


@standardize.numba
def _(a):
    (n, m), out = a.shape, np.empty_like(a)
    total, squares = np.zeros(m), np.zeros(m)
    for i in range(n):
        for j in range(m):
            total[j] += a[i, j]
    mean = total / n
    for i in range(n):
        for j in range(m):
            squares[j] += (a[i, j] - mean[j]) ** 2
    spread = np.sqrt(squares / n)
    for i in prange(n):
        for j in range(m):
            out[i, j] = (a[i, j] - mean[j]) / spread[j]
    return out


@program(Input("f8", (10_000, 64)), torch=lambda a: xp.cov(a.T))
def covariance(a):
    d = a - xp.mean(a, axis=0)
    return d.T @ d / (len(a) - 1)


@program(Input("f8", (127, 129)), torch=lambda a: xp.logsumexp(a, 1))
def log_sum_exp(a):
    top = xp.amax(a, axis=1)
    return top + xp.log(xp.sum(xp.exp(a - top[:, None]), axis=1))


@log_sum_exp.numba
def _(a):
    out = np.empty(len(a))
    for i in prange(len(a)):
        top, total = a[i].max(), 0.0
        for j in range(a.shape[1]):
            total += math.exp(a[i, j] - top)
        out[i] = top + math.log(total)
    return out


@program(Input("f8", LONG, (0, 1)), Input("f8", LONG, (0, 1)), torch=lambda y, x: xp.trapezoid(y, x))
def trapezoid(y, x):
    return xp.sum((x[1:] - x[:-1]) * (y[1:] + y[:-1])) / 2


@trapezoid.numba
def _(y, x):
    total = 0.0
    for i in prange(len(x) - 1):
        total += (x[i + 1] - x[i]) * (y[i + 1] + y[i])
    return total / 2


@program(Input("f4", (127, 129), (-1, 1)), numexpr="((((0.2 * x - 0.25) * x + 0.33) * x - 0.5) * x + 1) * x")
def polynomial(x):
    return ((((0.2 * x - 0.25) * x + 0.33) * x - 0.5) * x + 1) * x


@polynomial.numba
def _(a):
    out = np.empty_like(a)
    for i in prange(a.shape[0]):
        for j in range(a.shape[1]):
            x = a[i, j]
            out[i, j] = ((((f32(0.2) * x - f32(0.25)) * x + f32(0.33)) * x - f32(0.5)) * x + f32(1)) * x
    return out


@program(Input("f8", (1023, 1025)), Input("f8", (1025, 1023), view=lambda a: a.T), numexpr="(a + b) / 2")
def mean_with_transposed(a, b):
    return (a + b) / 2


@mean_with_transposed.numba
def _(a, b):
    out = np.empty_like(a)
    for i in prange(a.shape[0]):
        for j in range(a.shape[1]):
            out[i, j] = (a[i, j] + b[i, j]) / 2
    return out


@program(*[Input("f4", (2_000_006,), view=lambda a: a[::2])] * 2, numexpr="sqrt(x * x + y * y)")
def stepped_magnitude(x, y):
    return xp.sqrt(x * x + y * y)


@stepped_magnitude.numba
def _(x, y):
    out = np.empty(len(x), f32)
    for i in prange(len(x)):
        out[i] = math.sqrt(x[i] * x[i] + y[i] * y[i])
    return out


@program(Input("i4", LONG, (-1000, 1000)), Input("i4", LONG, (-100, 100)))
def saturating_mix(a, b):
    return xp.clip(a * b + 3 * a - b, -32768, 32767)


@saturating_mix.numba
def _(a, b):
    out = np.empty_like(a)
    for i in prange(len(a)):
        out[i] = min(max(np.int32(a[i] * b[i] + 3 * a[i] - b[i]), np.int32(-32768)), np.int32(32767))
    return out


@program(Input("i8", LONG, (0, 1000)))
def count_in_range(a):
    return xp.sum((a >= 100) & (a < 600))


@count_in_range.numba
def _(a):
    count = 0
    for i in prange(len(a)):
        count += (a[i] >= 100) & (a[i] < 600)
    return count


@program(*[Input("u1", (1080, 1920), (0, 256))] * 2)
def frame_difference(a, b):
    return xp.sum(xp.abs(cast(a, xp.int32) - cast(b, xp.int32)))


@frame_difference.numba
def _(a, b):
    total = 0
    for i in prange(a.shape[0]):
        for j in range(a.shape[1]):
            total += abs(np.int32(a[i, j]) - np.int32(b[i, j]))
    return total


@program(Input("u1", (16, 224, 224, 3), (0, 256)), *[Input("f4", (3,), (0.2, 0.5))] * 2)
def normalize_images(images, mean, spread):
    return (cast(images, xp.float32) / 255 - mean) / spread


@normalize_images.numba
def _(images, mean, spread):
    pixels = images.reshape(-1, 3)
    out = np.empty(pixels.shape, f32)
    for i in prange(len(pixels)):
        for k in range(3):
            out[i, k] = (f32(pixels[i, k]) / f32(255) - mean[k]) / spread[k]
    return out.reshape(images.shape)


@program(Input("u1", (1080, 1920, 3), (0, 256)))
def grayscale(image):
    rgb = cast(image, xp.float32)
    return 0.299 * rgb[..., 0] + 0.587 * rgb[..., 1] + 0.114 * rgb[..., 2]


@grayscale.numba
def _(image):
    out = np.empty(image.shape[:2], f32)
    for i in prange(out.shape[0]):
        for j in range(out.shape[1]):
            red, green, blue = f32(image[i, j, 0]), f32(image[i, j, 1]), f32(image[i, j, 2])
            out[i, j] = f32(0.299) * red + f32(0.587) * green + f32(0.114) * blue
    return out


@program(Input("f4", (8, 56, 56, 96)))
def channels_first(x):
    return rearranged(x, 0, 3, 1, 2)


@program(Input("f4", (16, 32, 56, 56)), torch=lambda x: xp.max_pool2d(x, 2))
def max_pool(x):
    upper = xp.maximum(x[..., ::2, ::2], x[..., ::2, 1::2])
    return xp.maximum(upper, xp.maximum(x[..., 1::2, ::2], x[..., 1::2, 1::2]))


@max_pool.numba
def _(x):
    out = np.empty((x.shape[0], x.shape[1], x.shape[2] // 2, x.shape[3] // 2), f32)
    for n in prange(out.shape[0]):
        for c in range(out.shape[1]):
            for i in range(out.shape[2]):
                for j in range(out.shape[3]):
                    upper = max(x[n, c, 2 * i, 2 * j], x[n, c, 2 * i, 2 * j + 1])
                    out[n, c, i, j] = max(upper, x[n, c, 2 * i + 1, 2 * j], x[n, c, 2 * i + 1, 2 * j + 1])
    return out


@program(
    Input("f4", (32, 64, 28, 28)),
    torch=lambda x: xp.nn.functional.batch_norm(x, None, None, training=True),
)
def batch_norm(x):
    d = x - xp.mean(x, axis=(0, 2, 3), keepdims=True)
    return d / xp.sqrt(xp.mean(d * d, axis=(0, 2, 3), keepdims=True) + 1e-5)


@program(*[Input("f4", LONG)] * 3, Input("f4", LONG, (0.1, 1)), results=3)
def adam(weights, gradient, first, second):
    first = 0.9 * first + 0.1 * gradient
    second = 0.999 * second + 0.001 * gradient * gradient
    return weights - 0.001 * first / (xp.sqrt(second) + 1e-8), first, second


@adam.numba
def _(weights, gradient, first, second):
    w, m, v = np.empty_like(weights), np.empty_like(first), np.empty_like(second)
    for i in prange(len(w)):
        m[i] = f32(0.9) * first[i] + f32(0.1) * gradient[i]
        v[i] = f32(0.999) * second[i] + f32(0.001) * gradient[i] * gradient[i]
        w[i] = weights[i] - f32(0.001) * m[i] / (math.sqrt(v[i]) + f32(1e-8))
    return w, m, v


@program(
    *[Input("f4", (512, 1365))] * 2,
    numexpr="gate / (1 + exp(-gate)) * up",
    torch=lambda gate, up: xp.nn.functional.silu(gate) * up,
)
def swiglu(gate, up):
    return gate / (1 + xp.exp(-gate)) * up


@program(
    Input("f4", (512, 1000)),
    Input("f4", (512, 1000), (0, 0.002)),
    torch=lambda logits, target: xp.nn.functional.cross_entropy(logits, target),
)
def cross_entropy(logits, target):
    shifted = logits - xp.amax(logits, axis=1, keepdims=True)
    log_p = shifted - xp.log(xp.sum(xp.exp(shifted), axis=1, keepdims=True))
    return -xp.mean(xp.sum(target * log_p, axis=1))


@program(Input("f4", (20_000, 50), (-0.3, 0.3)), Input("f4", (20_000,), (0, 1)), Input("f4", (50,)))
def logistic_gradient(x, y, weights):
    return (1 / (1 + xp.exp(-(x @ weights))) - y) @ x / len(x)


@program(Input("f4", (700, 32)), Input("f4", (900, 32)))
def rbf_kernel(a, b):
    squares = xp.sum(a * a, axis=1)[:, None] + xp.sum(b * b, axis=1) - 2 * (a @ b.T)
    return xp.exp(-0.02 * squares)


@program(*(Input("f4", shape, (-0.1, 0.1)) for shape in [(128, 784), (784, 256), (256,), (256, 10), (10,)]))
def mlp(x, w1, b1, w2, b2):
    return relu(x @ w1 + b1) @ w2 + b2


@program(
    *[Input("f4", (2, 8, 128, 64))] * 3,
    torch=lambda q, k, v: xp.nn.functional.scaled_dot_product_attention(q, k, v),
)
def attention(q, k, v):
    scores = q @ k.mT / 8
    e = xp.exp(scores - xp.amax(scores, axis=-1, keepdims=True))
    return e / xp.sum(e, axis=-1, keepdims=True) @ v

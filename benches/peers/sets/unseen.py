"""Programs from genetics, medicine, chemistry, power grids, radio, astronomy, tracking and other fields."""

import math

import numpy as np
from numpy import float32 as f32

from catalog import Input, program
from library import cast, prange, xp


@program(Input("i1", (1103, 2999), (-1, 3)), results=2)
def allele_frequencies(genotypes):
    """Each variant's frequency and its number of calls. A row is a person, and -1 is a missing call."""
    called = genotypes >= 0
    calls = xp.sum(called, axis=0)
    return cast(xp.sum(xp.where(called, genotypes, 0), axis=0), xp.float64) / (2 * calls), calls


@allele_frequencies.numba
def _(genotypes):
    people, variants = genotypes.shape
    alleles, calls = np.zeros((4, variants), np.int32), np.zeros((4, variants), np.int32)
    for part in prange(4):
        for i in range(people * part // 4, people * (part + 1) // 4):
            for j in range(variants):
                alleles[part, j] += max(genotypes[i, j], np.int8(0))
                calls[part, j] += genotypes[i, j] >= 0
    total = calls.sum(axis=0)
    return alleles.sum(axis=0) / (2 * total), total


@program(*[Input("u1", (61, 97, 83), (0, 5))] * 2, Input("u1", (4,), (1, 5)))
def dice_scores(predicted, truth, organs):
    """How well two segmentations of a scan agree on each of the organs' labels."""
    a, b = predicted == organs[:, None, None, None], truth == organs[:, None, None, None]
    shared = cast(xp.sum(a & b, axis=(1, 2, 3)), xp.float64)
    return 2 * shared / (xp.sum(a, axis=(1, 2, 3)) + xp.sum(b, axis=(1, 2, 3)))


@dice_scores.numba
def _(predicted, truth, organs):
    out, first, second = np.empty(len(organs)), predicted.ravel(), truth.ravel()
    for k in prange(len(organs)):
        organ, shared, sizes = organs[k], np.int32(0), np.int32(0)
        for i in range(len(first)):
            a, b = np.int32(first[i] == organ), np.int32(second[i] == organ)
            # Numba would widen the counts to 64 bits, which halves the lanes.
            shared, sizes = np.int32(shared + (a & b)), np.int32(sizes + a + b)
        out[k] = 2 * shared / sizes
    return out


@program(
    Input("f8", (325,), (1e3, 1e6)),
    Input("f8", (325,), (-1, 2)),
    Input("f8", (325,), (0, 2e5)),
    Input("f8", (1,), (900, 2200)),
    numexpr="factor * exp(exponent * log(t) - energy / (8.314462 * t))",
)
def reaction_rates(factor, exponent, energy, t):
    """The Arrhenius rates of a methane flame's reactions, at one temperature."""
    return factor * xp.exp(exponent * xp.log(t) - energy / (8.314462 * t))


@reaction_rates.numba
def _(factor, exponent, energy, t):
    out, log_t, coldness = np.empty_like(factor), math.log(t[0]), 1 / (8.314462 * t[0])
    for i in prange(len(out)):
        out[i] = factor[i] * math.exp(exponent[i] * log_t - energy[i] * coldness)
    return out


@program(
    Input("f4", (45,), (-30, 0)),
    Input("f4", (45, 45), (-9, 0)),
    Input("f4", (45, 1000), (-12, 0), view=lambda emissions: emissions[:, 417]),
)
def viterbi_step(scores, transitions, emission):
    """One word of a part-of-speech tagger, with the best score kept at zero."""
    best = xp.amax(scores[:, None] + transitions, axis=0) + emission
    return best - xp.amax(best)


@viterbi_step.numba
def _(scores, transitions, emission):
    best, top = np.empty_like(scores), f32(-np.inf)
    for j in prange(len(best)):
        best[j] = scores[0] + transitions[0, j]
    for i in range(1, len(scores)):
        score = scores[i]
        for j in range(len(best)):
            best[j] = max(best[j], score + transitions[i, j])
    for j in range(len(best)):
        best[j] += emission[j]
        top = max(top, best[j])
    for j in range(len(best)):
        best[j] -= top
    return best


@program(
    Input("f8", (118,), (0.94, 1.06)),
    Input("f8", (118,), (-0.5, 0.5)),
    *[Input("f8", (118, 118))] * 2,
    results=2,
)
def power_flow(voltage, angle, conductance, susceptance):
    """The active and reactive power that each bus of a grid injects."""
    apart = angle[:, None] - angle
    cos, sin = xp.cos(apart), xp.sin(apart)
    active = xp.sum(voltage * (conductance * cos + susceptance * sin), axis=1)
    reactive = xp.sum(voltage * (conductance * sin - susceptance * cos), axis=1)
    return voltage * active, voltage * reactive


@power_flow.numba
def _(voltage, angle, conductance, susceptance):
    active, reactive = np.empty_like(voltage), np.empty_like(voltage)
    for i in prange(len(voltage)):
        p, q = 0.0, 0.0
        for j in range(len(voltage)):
            cos, sin = math.cos(angle[i] - angle[j]), math.sin(angle[i] - angle[j])
            p += voltage[j] * (conductance[i, j] * cos + susceptance[i, j] * sin)
            q += voltage[j] * (conductance[i, j] * sin - susceptance[i, j] * cos)
        active[i], reactive[i] = voltage[i] * p, voltage[i] * q
    return active, reactive


@program(Input("f8", (750, 6)), Input("f8", (750, 6, 6)), *[Input("f8", (6, 6))] * 2, results=2)
def kalman_predict(states, covariances, motion, noise):
    """Moves every track of a radar one step on."""
    return states @ motion.T, motion @ covariances @ motion.T + noise


@kalman_predict.numba
def _(states, covariances, motion, noise):
    # The products are too small for BLAS, and a fixed size lets the loops unroll.
    new_states, new_covariances = np.empty_like(states), np.empty_like(covariances)
    for track in prange(len(states)):
        for i in range(6):
            state = 0.0
            for k in range(6):
                state += motion[i, k] * states[track, k]
            new_states[track, i] = state
            a = b = c = d = e = f = 0.0
            for k in range(6):
                m, row = motion[i, k], covariances[track, k]
                a, b, c = a + m * row[0], b + m * row[1], c + m * row[2]
                d, e, f = d + m * row[3], e + m * row[4], f + m * row[5]
            for j in range(6):
                near = a * motion[j, 0] + b * motion[j, 1] + c * motion[j, 2]
                far = d * motion[j, 3] + e * motion[j, 4] + f * motion[j, 5]
                new_covariances[track, i, j] = near + far + noise[i, j]
    return new_states, new_covariances


@program(Input("f4", (13, 509, 765), (900, 1100)), Input("f4", (509, 765), (0.8, 1.2)))
def stack_exposures(frames, flat):
    """The mean of a telescope's frames, with outliers pulled in to 1.5 deviations, over the flat field."""
    centre = xp.mean(frames, axis=0)
    spread = 1.5 * xp.sqrt(xp.sum((frames - centre) ** 2, axis=0) / (len(frames) - 1))
    return xp.mean(xp.clip(frames, centre - spread, centre + spread), axis=0) / flat


@stack_exposures.numba
def _(frames, flat):
    count, height, width = frames.shape
    out = np.zeros_like(flat)
    for i in prange(height):
        centre, spread = np.zeros(width, f32), np.zeros(width, f32)
        for k in range(count):
            for j in range(width):
                centre[j] += frames[k, i, j]
        for j in range(width):
            centre[j] /= f32(count)
        for k in range(count):
            for j in range(width):
                spread[j] += (frames[k, i, j] - centre[j]) ** 2
        for j in range(width):
            spread[j] = f32(1.5) * math.sqrt(spread[j] / f32(count - 1))
        for k in range(count):
            for j in range(width):
                out[i, j] += min(max(frames[k, i, j], centre[j] - spread[j]), centre[j] + spread[j])
        for j in range(width):
            out[i, j] /= f32(count) * flat[i, j]
    return out


@program(Input("f4", (2 * 48_001,)))
def fm_demodulate(samples):
    """The turn in phase between a radio's interleaved I and Q samples, averaged down to a fifth the rate."""
    i, q = samples[::2], samples[1::2]
    turn = xp.arctan2(q[1:] * i[:-1] - i[1:] * q[:-1], i[1:] * i[:-1] + q[1:] * q[:-1])
    return xp.mean(turn.reshape(-1, 5), axis=1)


@fm_demodulate.numba
def _(samples):
    out = np.empty((len(samples) // 2 - 1) // 5, f32)
    for n in prange(len(out)):
        total, window = f32(0), samples[10 * n : 10 * n + 12]
        for k in range(0, 10, 2):
            old_i, old_q, i, q = window[k], window[k + 1], window[k + 2], window[k + 3]
            total += math.atan2(q * old_i - i * old_q, i * old_i + q * old_q)
        out[n] = total / f32(5)
    return out


@program(
    Input("f4", (171, 3, 200)),
    torch=lambda faces: xp.nn.functional.triplet_margin_loss(*faces.unbind(1), margin=0.2, eps=0),
)
def triplet_loss(faces):
    """Each row has the embeddings of a face, of the same person and of another."""
    same = xp.linalg.norm(faces[:, 0] - faces[:, 1], axis=1)
    other = xp.linalg.norm(faces[:, 0] - faces[:, 2], axis=1)
    return xp.mean(xp.clip(same - other + 0.2, 0, None))


@triplet_loss.numba
def _(faces):
    total = f32(0)
    for i in prange(len(faces)):
        same, other = f32(0), f32(0)
        for j in range(faces.shape[2]):
            same += (faces[i, 0, j] - faces[i, 1, j]) ** 2
            other += (faces[i, 0, j] - faces[i, 2, j]) ** 2
        total += max(math.sqrt(same) - math.sqrt(other) + f32(0.2), f32(0))
    return total / f32(len(faces))


@program(
    *[
        Input("f8", (1098, 1098), reflectance, view=lambda tile: tile[130:1031, 75:1012])
        for reflectance in [(0.1, 0.6), (0.02, 0.3), (0.01, 0.15)]
    ],
    numexpr="where(blue > 0.12, -1.0, 2.5 * (infrared - red) / (infrared + 6 * red - 7.5 * blue + 1))",
)
def vegetation_index(infrared, red, blue):
    """The enhanced vegetation index in a window of a satellite's tile, and -1 under cloud."""
    return xp.where(blue > 0.12, -1.0, 2.5 * (infrared - red) / (infrared + 6 * red - 7.5 * blue + 1))


@vegetation_index.numba
def _(infrared, red, blue):
    out = np.empty(red.shape)
    for i in prange(red.shape[0]):
        for j in range(red.shape[1]):
            n, r, b = infrared[i, j], red[i, j], blue[i, j]
            index = 2.5 * (n - r) / (n + 6 * r - 7.5 * b + 1)
            out[i, j] = -1.0 if b > 0.12 else index
    return out

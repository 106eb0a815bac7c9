"""The results as Markdown: a summary, then every cell."""

import importlib.metadata
import os
import platform
import re
from pathlib import Path
from statistics import geometric_mean

from forms import PEERS

LARGE = 256


def by_set(rows):
    return {name: [row for row in rows if row.cell.set == name] for name in {r.cell.set: 0 for r in rows}}


def summary(rows):
    lines = []
    for name, members in by_set(rows).items():
        rated = [row for row in members if row.ratio]
        large = [row for row in rated if (row.cell.n or 0) >= LARGE]
        for title, part in ((name, rated), (f"{name}, n >= {LARGE}", large)):
            if part:
                worst = min(part, key=lambda row: row.ratio)
                mean = geometric_mean(row.ratio for row in part)
                losses = sum(row.ratio < 1 for row in part)
                lowest = f"{worst.ratio:.2f}x ({worst.cell.label})"
                lines.append([title, len(part), f"**{mean:.2f}x**", lowest, losses, _first_calls(part)])
    heads = ["set", "cells", "geometric mean", "worst cell", "cells under 1x", "first call, mgcc / JAX"]
    return _table(heads, lines)


def _first_calls(rows):
    pairs = [(row.first["mgcc"], row.first["jax"]) for row in rows if "jax" in row.first]
    if not pairs:
        return ""
    ours, theirs = (1e3 * geometric_mean(column) for column in zip(*pairs))
    return f"{ours:.1f} / {theirs:.1f} ms = {ours / theirs:.2f}"


def markdown(rows, caveat=""):
    peers = [peer for peer in PEERS if any(peer in row.first or peer in row.failures for row in rows)]
    parts = [caveat, _machine(peers), "A ratio is the best peer's time over mgcc's.", summary(rows)]
    for name, members in by_set(rows).items():
        heads = ["program", "ratio", *(PEERS[peer].title for peer in peers), "first: mgcc", "first: JAX"]
        parts += [f"### The {name} set", "Microseconds a call; first calls in milliseconds."]
        parts.append(_table(heads, [_line(row, peers) for row in members]))
    failures = [
        f"- {PEERS[peer].title}, {row.cell.label}: {why.splitlines()[0]}"
        for row in rows
        for peer, why in row.failures.items()
    ]
    return "\n\n".join(filter(None, [*parts, "\n".join(failures)])) + "\n"


def _line(row, peers):
    def time(peer):
        if peer not in row.times:
            return "failed" if peer in row.failures else ""
        text = figure(row.times[peer] * 1e6)
        return f"**{text}**" if row.times[peer] == min(row.times.values()) else text

    firsts = [figure(row.first[peer] * 1e3) if peer in row.first else "" for peer in ("mgcc", "jax")]
    return [row.cell.label, f"{row.ratio:.2f}x" if row.ratio else "", *map(time, peers), *firsts]


def figure(number):
    return f"{number:,.0f}" if number >= 99.5 else f"{number:#.3g}"


def _machine(peers):
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cores = len(os.sched_getaffinity(0))
    packages = dict.fromkeys(PEERS[peer].package for peer in peers)
    versions = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in packages)
    cpu = f"{model[1] if model else platform.machine()}, {cores} core{'s' * (cores > 1)}"
    return f"{cpu}. Python {platform.python_version()}, {versions}."


def _table(heads, lines):
    rule = ["---", *["--:"] * (len(heads) - 1)]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in (heads, rule, *lines))

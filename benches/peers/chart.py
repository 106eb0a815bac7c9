"""The ratios as an SVG chart: a panel for each set, a line for each program, a dot for each size."""

import math
from statistics import geometric_mean

from report import by_set

LABELS, PLOT, GAP, TOP, LINE = 140, 270, 25, 70, 15
COLOURS = ["#9ecae1", "#56b4e9", "#0072b2", "#e69f00", "#d55e00"]
UNSIZED = "#0072b2"


def svg(rows):
    sets = by_set([row for row in rows if row.ratio])
    ratios = [row.ratio for members in sets.values() for row in members]
    powers = range(math.floor(math.log2(min([0.5, *ratios]))), math.ceil(math.log2(max([2, *ratios]))) + 1)
    depth = LINE * max((len({row.cell.name for row in members}) for members in sets.values()), default=0)
    width, height = len(sets) * (LABELS + PLOT + GAP), TOP + depth + 50
    parts = [f'<rect width="{width}" height="{height}" fill="white"/>']
    for index, (name, members) in enumerate(sets.items()):
        panel = "\n".join(_panel(name, members, powers, depth))
        parts.append(f'<g transform="translate({index * (LABELS + PLOT + GAP) + LABELS})">\n{panel}\n</g>')
    caption = "The best peer's time over mgcc's: right of 1x, mgcc is faster"
    parts.append(_text(width / 2, height - 10, caption, "middle"))
    root = f'xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
    return f'<svg {root} font-family="sans-serif" font-size="11">\n' + "\n".join(parts) + "\n</svg>\n"


def _panel(name, rows, powers, depth):
    def across(ratio):
        return PLOT * (math.log2(ratio) - powers[0]) / (len(powers) - 1)

    mean = geometric_mean(row.ratio for row in rows)
    yield _text(
        0, 24, f"The {name} set: geometric mean {mean:.1f}x", extra='font-size="13" font-weight="bold"'
    )
    for power in powers:
        x = across(2.0**power)
        yield _line(x, TOP - 5, x, TOP + depth, "#333" if power == 0 else "#ddd")
        yield _text(x, TOP + depth + 14, f"{2.0**power:g}x", "middle")
    colours = dict(zip(sorted({row.cell.n for row in rows} - {None}), COLOURS))
    for index, (n, colour) in enumerate(colours.items()):
        yield _dot(5 + 52 * index, 44, colour) + _text(13 + 52 * index, 48, f"n={n}")
    names = list(dict.fromkeys(row.cell.name for row in rows))
    for index, program in enumerate(names):
        y = TOP + depth * (index + 0.5) / len(names)
        yield _text(-8, y + 4, program, "end") + _line(0, y, PLOT, y, "#eee")
        for row in (row for row in rows if row.cell.name == program):
            yield _dot(across(row.ratio), y, colours.get(row.cell.n, UNSIZED))


def _text(x, y, text, anchor="start", extra=""):
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {extra}>{text}</text>'


def _line(x1, y1, x2, y2, colour):
    return f'<line x1="{x1:.1f}" y1="{y1:.1f}" x2="{x2:.1f}" y2="{y2:.1f}" stroke="{colour}"/>'


def _dot(x, y, colour):
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4.5" fill="{colour}"/>'

"""Times one cell for several peers, in alternating rounds."""

import statistics
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from catalog import Cell
from forms import views
from worker import Failure


@dataclass
class Row:
    """What was found for one cell, by peer. Times are in seconds."""

    cell: Cell
    times: dict[str, float] = field(default_factory=dict)
    first: dict[str, float] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)

    @property
    def best_peer(self):
        return min((peer for peer in self.times if peer != "mgcc"), key=self.times.get, default=None)

    @property
    def ratio(self):
        """The best peer's time over mgcc's."""
        if self.best_peer and "mgcc" in self.times:
            return self.times[self.best_peer] / self.times["mgcc"]
        return None


def measure(cell, workers, rounds):
    row = Row(cell)

    def ask(peer, *request):
        try:
            return workers[peer].ask(*request)
        except Failure as failure:
            row.failures[peer] = str(failure)

    with tempfile.TemporaryDirectory() as folder:
        _save_data(cell, Path(folder))
        firsts = {peer: ask(peer, "prepare", cell, Path(folder)) for peer in workers}
    row.first = {peer: seconds for peer, seconds in firsts.items() if seconds is not None}
    batches = {peer: [] for peer in row.first}
    for _ in range(rounds):
        for peer in batches:
            if peer not in row.failures:
                batches[peer].append(ask(peer, "time"))
    row.times = {p: statistics.median(x) for p, x in batches.items() if x and p not in row.failures}
    return row


def _save_data(cell, folder):
    """The inputs, and NumPy's results from inputs in double precision, in the dtypes that it would give."""
    program, inputs = cell.program, cell.draw()
    results = program.formula(*views(program, inputs))
    precise = results
    if any(array.dtype == np.float32 for array in inputs):
        wide = [array.astype(np.float64) if array.dtype == np.float32 else array for array in inputs]
        precise = program.formula(*views(program, wide))
    pairs = zip(results, precise) if program.results > 1 else [(results, precise)]
    for kind, arrays in (("input", inputs), ("expected", [b.astype(a.dtype, copy=False) for a, b in pairs])):
        for position, array in enumerate(arrays):
            np.save(folder / f"{kind}{position:02}", array)

"""Times mgcc beside NumPy, numexpr, Numba, JAX and PyTorch, and writes a table and a chart.

A new file in `sets/` is a new set of programs.
"""

import argparse
import contextlib
import fnmatch
import json
import os
import signal
import sys
from pathlib import Path

import catalog
import chart
import report
from forms import PEERS
from measure import measure
from worker import Worker

THREAD_VARIABLES = ["MGCC_THREADS", *(f"{x}_NUM_THREADS" for x in "OMP OPENBLAS MKL NUMBA NUMEXPR".split())]
REUSED = "**Not for publication:** some peers' times are from an earlier run."


def main():
    options = _options()
    cells = [cell for name in options.sets for cell in catalog.cells(name) if _is_chosen(cell, options)]
    if not cells:
        sys.exit("no program matches")
    _set_environment(options.one_core)
    suffix = "-one-core" * options.one_core
    options.out.mkdir(parents=True, exist_ok=True)
    store = options.out / f"peer-times{suffix}.json"
    stored = json.loads(store.read_text()) if store.exists() else {}

    # A stopped worker would not notice that this process had gone.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    rows = []
    with contextlib.ExitStack() as stack:
        peers = options.peers or (["mgcc"] if options.reuse else PEERS)
        workers = {peer: stack.enter_context(contextlib.closing(Worker(peer))) for peer in peers}
        for cell in cells:
            rows.append(row := measure(cell, workers, options.rounds))
            known = stored.setdefault(f"{cell.set} {cell.label}", {})
            known.update({peer: (row.times[peer], row.first[peer]) for peer in row.times if peer != "mgcc"})
            store.write_text(json.dumps(stored))
            for peer, times in known.items() if options.reuse else ():
                row.times[peer], row.first[peer] = times
            print(f"[{len(rows):3}/{len(cells)}] {_progress(row)}", file=sys.stderr, flush=True)

    if options.rounds:
        table, picture = options.out / f"results{suffix}.md", options.out / f"chart{suffix}.svg"
        table.write_text(report.markdown(rows, REUSED * options.reuse))
        picture.write_text(chart.svg(rows))
        print(f"\n{report.summary(rows)}\n\nWrote {table} and {picture}")
    return int(any(row.failures for row in rows))


def _options():
    parser = argparse.ArgumentParser(prog="benches/peers", description=__doc__)
    add = parser.add_argument
    add("--sets", nargs="+", choices=catalog.SETS, default=catalog.SETS)
    add("--programs", nargs="+", metavar="PATTERN", default=["*"], help="such as softmax or 'add*'")
    add("--sizes", nargs="+", type=int, metavar="N", help="only cells with one of these n")
    add("--peers", nargs="+", choices=PEERS, help="default: all")
    add("--rounds", type=int, default=7, help="default: 7. With 0, results are only checked")
    add("--one-core", action="store_true", help="hold every process to one core and one thread")
    add("--reuse", action="store_true", help="for tuning: time mgcc alone, against the peers' last times")
    add("--out", type=Path, default=Path(__file__).parents[2] / "target/peers", help="default: target/peers")
    return parser.parse_args()


def _is_chosen(cell, options):
    named = any(fnmatch.fnmatch(cell.name, pattern) for pattern in options.programs)
    return named and (options.sizes is None or cell.n in options.sizes)


def _set_environment(one_core):
    """For the peers' processes, which inherit it."""
    # Where they are set, these hold OpenBLAS to an older CPU's kernels.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    if one_core:
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
        os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))


def _progress(row):
    shown = [peer for peer in ("mgcc", row.best_peer) if peer in row.times]
    parts = [f"{peer:>9} {report.figure(row.times[peer] * 1e6):>7} us" for peer in shown]
    parts += [f"{row.ratio:6.2f}x"] if row.ratio else []
    parts += [f"first {row.first['mgcc'] * 1e3:.1f} ms"] if "mgcc" in row.first else []
    parts += [f"\n    {peer} FAILED: {why}" for peer, why in row.failures.items()]
    return f"{row.cell.label:22}" + "  ".join(parts)

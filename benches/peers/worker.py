"""One peer in a process of its own, which is stopped whenever it is another's turn."""

import multiprocessing
import os
import signal
import time
import timeit
import warnings
from pathlib import Path

import numpy as np

from forms import PEERS

BATCH_SECONDS = 0.015
WARM_SECONDS = 0.005

TOLERANCES = {np.dtype("f4"): 1e-4, np.dtype("f8"): 1e-10}
"""The largest error, as a share of the largest element of the result."""


class Failure(Exception):
    """A peer raised an error, gave a wrong result or died."""


class Worker:
    """Runs the methods of a `Bench` in the peer's process."""

    def __init__(self, peer):
        self._peer = peer
        self._process = None

    def ask(self, method, *arguments):
        if self._process is None:
            self._start()
        os.kill(self._process.pid, signal.SIGCONT)
        try:
            self._pipe.send((method, arguments))
            error, answer = self._pipe.recv()
        except (EOFError, ConnectionError):
            self.close()
            raise Failure("its process died") from None
        # Idle threads spin for a while, on the cores that the next peer needs.
        os.kill(self._process.pid, signal.SIGSTOP)
        if error:
            raise Failure(error)
        return answer

    def close(self):
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._process = None

    def _start(self):
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(self._peer, theirs))
        self._process.start()
        theirs.close()


def _serve(peer, pipe):
    os.environ["PEER_LIBRARY"] = PEERS[peer].library
    warnings.simplefilter("ignore")
    bench = Bench(peer)
    while True:
        method, arguments = pipe.recv()
        try:
            pipe.send((None, getattr(bench, method)(*arguments)))
        except Exception as error:
            pipe.send((f"{type(error).__name__}: {str(error).strip()[:300]}", None))


class Bench:
    def __init__(self, peer):
        self._peer = PEERS[peer]
        self._timer = None
        self._seconds = 0.0

    def prepare(self, cell, folder: Path):
        """Checks the peer's result. Returns the seconds of its first call, or `None` if it has no form."""
        self._timer = None
        form = self._peer.form(cell.program, [np.load(path) for path in sorted(folder.glob("input*"))])
        if form is None:
            return None
        names = ", ".join(f"x{position}" for position in range(len(form.arguments)))
        scope = {"form": form}
        statement, setup = form.call.format(names), f"f = form.function; {names}, = form.arguments"
        exec(setup, scope)
        code = compile(statement, "<call>", "eval")
        start = time.perf_counter()
        result = eval(code, scope)
        first = time.perf_counter() - start
        check(result, [np.load(path, mmap_mode="r") for path in sorted(folder.glob("expected*"))])
        self._timer = timeit.Timer(statement, setup, globals={"form": form})
        del result
        self._seconds = self._timer.timeit(1)
        return first

    def time(self):
        """The seconds a call in one batch, after a few calls that wake threads and fill caches."""
        if self._seconds < 4 * BATCH_SECONDS:
            self._batch(WARM_SECONDS)
        return self._batch(BATCH_SECONDS)

    def _batch(self, seconds):
        count = max(1, int(seconds / self._seconds))
        self._seconds = self._timer.timeit(count) / count
        return self._seconds


def check(result, expected):
    results = [np.asarray(x) for x in (result if isinstance(result, tuple | list) else [result])]
    for got, want in zip(results, expected, strict=True):
        # Numba gives a scalar as one of Python's, which has no dtype to compare.
        if got.shape != want.shape or (got.ndim and got.dtype != want.dtype):
            raise ValueError(f"got {got.dtype} {got.shape}, expected {want.dtype} {want.shape}")
        difference = np.asarray(got - want)
        error, scale = np.abs(difference, out=difference).max(), max(want.max(), -float(want.min()))
        if not error <= TOLERANCES.get(want.dtype, 0) * scale:
            raise ValueError(f"the result is off by {error:.3g}, among elements of up to {scale:.3g}")

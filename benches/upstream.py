"""Times the programs in tests/upstream: MLIR's stock pipeline at -O3, and mgcc with and without checks.

Each is built as a library for this CPU and called through `_mlir_ciface_run`, in turns, on one thread
unless MGCC_THREADS says otherwise. A time is the least of many calls, and includes allocating the results.
"""

import argparse
import ctypes
import gc
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

REPOSITORY = Path(__file__).resolve().parent.parent
PROGRAMS = REPOSITORY / "tests/upstream"
# Large enough to hide a call through ctypes, and small enough to stay in the cache.
SIZES = {"N": 131, "M": 259, "K": 67, "L": 30_011}
DTYPES = {"i1": "bool", "f32": "float32", "f64": "float64"} | {f"i{n}": f"int{n}" for n in (8, 16, 32, 64)}
LIBC = ctypes.CDLL(None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a regular expression that picks programs")
    parser.add_argument("--mgcc", default=REPOSITORY / "target/release/mgcc")
    parser.add_argument("--seconds", type=float, default=1.0, help="how long to time each program")
    options = parser.parse_args()
    os.environ.setdefault("MGCC_THREADS", "1")

    print("| program | stock, µs | `--unchecked` / stock | checked / `--unchecked` |\n|---|---|---|---|")
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for path in sorted(path for path in PROGRAMS.glob("*.mlir") if re.search(options.only, path.stem)):
            libraries = build(path, options.mgcc, Path(folder))
            stock, unchecked, checked = race(path.read_text(), libraries, options.seconds)
            ratios.append((unchecked / stock, checked / unchecked))
            print(
                f"| {path.stem} | {stock / 1e3:.1f} | {ratios[-1][0]:.2f} | {ratios[-1][1]:.2f} |", flush=True
            )
    summaries: dict[str, Callable[[tuple[float, ...]], float]] = {
        "geometric mean": statistics.geometric_mean,
        "worst": max,
    }
    for name, summary in summaries.items():
        print(
            f"| **{name}** | |",
            " | ".join(f"{summary(column):.2f}" for column in zip(*ratios, strict=True)),
            "|",
        )


def build(path: Path, mgcc: Path, folder: Path) -> list[Path]:
    """The stock, unchecked and checked libraries."""

    def run(*command: str | Path, given: bytes = b"") -> bytes:
        return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout

    stock, unchecked, checked = (
        folder / f"{path.stem}_{side}.so" for side in ("stock", "unchecked", "checked")
    )
    lowered = run(PROGRAMS / "stock.sh", path, "--llvm-request-c-wrappers")
    helpers = Path(run("llvm-config", "--libdir").decode().strip()) / "libmlir_c_runner_utils.so"
    flags = ["-O3", "-march=native", "-shared", "-fPIC", "-fno-semantic-interposition", "-w"]
    code = run("mlir-translate", "--mlir-to-llvmir", given=lowered)
    run(
        "clang",
        *flags,
        helpers,
        f"-Wl,-rpath,{helpers.parent}",
        "-x",
        "ir",
        "-",
        "-lm",
        "-o",
        stock,
        given=code,
    )
    run(mgcc, path, "--cpu", "native", "--unchecked", "-o", unchecked)
    run(mgcc, path, "--cpu", "native", "-o", checked)
    return [stock, unchecked, checked]


def race(text: str, libraries: list[Path], seconds: float) -> list[int]:
    """The least nanoseconds that a call of each library took."""
    random = np.random.default_rng(0)
    shapes = text.split("// ARGUMENTS:")[1].splitlines()[0].split()
    arrays = [make_array(shape, random) for shape in shapes]
    calls = [make_call(text, library, arrays) for library in libraries]
    best = [call() for call in calls]
    gc.disable()
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        best = [min(least, call(), call()) for least, call in zip(best, calls, strict=True)]
    gc.enable()
    return best


def make_array(description: str, random: np.random.Generator) -> np.ndarray:
    """An argument, as tests/src/differential.rs describes them."""
    shape, _, end = description.removeprefix("written:").partition("<")
    *words, element = shape.split("x")
    sizes = [SIZES.get(word) or int(word) for word in words]
    if element.startswith("f"):
        return (random.integers(-12, 13, sizes) / 4).astype(DTYPES[element])
    low, high = (0, SIZES.get(end) or int(end)) if end else (-100, 100)
    return random.integers(low, high, sizes).astype(DTYPES[element])


def make_call(text: str, library: Path, arrays: list[np.ndarray]) -> Callable[[], int]:
    """A function that calls the library, frees its results, and returns the nanoseconds that took."""
    function = ctypes.CDLL(str(library))._mlir_ciface_run
    starts = result_starts(text)
    results = (ctypes.c_void_p * starts[-1])()
    descriptors = [
        (ctypes.c_int64 * (3 + 2 * array.ndim))(
            array.ctypes.data,
            array.ctypes.data,
            0,
            *array.shape,
            *(s // array.itemsize for s in array.strides),
        )
        for array in arrays
    ]
    arguments = [results, *descriptors] if starts[-1] else descriptors

    def call() -> int:
        start = time.perf_counter_ns()
        function(*arguments)
        for at in starts[:-1]:
            LIBC.free(ctypes.c_void_p(results[at]))
        return time.perf_counter_ns() - start

    return call


def result_starts(text: str) -> list[int]:
    """The word at which each result's descriptor starts, and the one at which the last ends."""
    printed = subprocess.run(
        ["mlir-opt", "--mlir-print-local-scope"], input=text, capture_output=True, text=True, check=True
    )
    signature = next(line for line in printed.stdout.splitlines() if "func.func @run" in line)
    starts = [0]
    for shape in re.findall(r"tensor<(.*?)>", signature.partition("->")[2]):
        starts.append(starts[-1] + 3 + 2 * shape.count("x"))
    return starts


if __name__ == "__main__":
    main()

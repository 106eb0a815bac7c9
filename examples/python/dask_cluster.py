"""Runs compiled functions over a dask.array, on a cluster of local processes."""

import dask.array as da
import numpy as np
from dask.distributed import Client, LocalCluster

import mgcc


def softmax(rows):
    e = np.exp(rows - rows.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


def main():
    engine = mgcc.MlirJitEngine()
    engine.add("def square(a: tensor[?x?]) = a * a")
    data = np.random.default_rng(0).standard_normal((4000, 100))

    # Dask gives each core a worker, so each worker keeps to one thread.
    options = {"threads_per_worker": 1, "env": {"MGCC_THREADS": "1"}}
    with (
        LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address=None, **options) as cluster,
        Client(cluster) as client,
    ):
        blocks = da.from_array(data, chunks=(500, -1))
        # These travel as text and as Python code, and each worker compiles them once, for its own CPU.
        for function in (engine["square"], mgcc.jit(softmax), mgcc.jit(lambda rows: 100 * rows)):
            blocks = blocks.map_blocks(function, meta=data[:0, :0])
        result = blocks.compute()
        threads = client.run(lambda: mgcc.get_threads())

    np.testing.assert_allclose(result, 100 * softmax(data * data))
    assert list(threads.values()) == [1, 1]
    print(f"{len(result)} rows on {len(threads)} workers")


if __name__ == "__main__":
    main()

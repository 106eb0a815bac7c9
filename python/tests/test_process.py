"""Threads, forks, other processes and the command."""

import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cloudpickle
import numpy as np
import pytest

import mgcc
from support import REPOSITORY, run_python

WARM = """
import os, threading, time, numpy as np, mgcc
f, a = mgcc.jit(lambda a: np.exp(a).sum()), np.zeros(1_000_000)
assert f(a) == a.size
"""


def test_eight_threads_compile_and_call_at_once():
    shared = mgcc.jit(lambda a, k: a * k + 1)

    def work(k):
        own, a = mgcc.jit(lambda a: a + k), np.full(100_000 + k, 2.0)
        return all((own(a) == 2 + k).all() and (shared(a, k) == 2 * k + 1).all() for _ in range(20))

    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(work, range(8)))


def test_a_long_call_lets_python_run():
    """The call ends only when this thread, which needs the GIL for that, has set a flag."""
    engine = mgcc.MlirJitEngine()
    engine.add("""
        func.func @wait(%flags: memref<2xi32>) {
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %zero = arith.constant 0 : i32
          %one = arith.constant 1 : i32
          %started = memref.atomic_rmw assign %one, %flags[%c0] : (i32, memref<2xi32>) -> i32
          scf.while : () -> () {
            %flag = memref.atomic_rmw addi %zero, %flags[%c1] : (i32, memref<2xi32>) -> i32
            %unset = arith.cmpi eq, %flag, %zero : i32
            scf.condition(%unset)
          } do { scf.yield }
          return
        }""")
    flags = np.zeros(2, np.int32)
    (thread := threading.Thread(target=engine["wait"], args=[flags])).start()
    while not flags[0]:
        time.sleep(0.001)
    assert thread.is_alive()
    flags[1] = 1
    thread.join()


def test_fork_after_threads():
    run_python(
        WARM
        + """
if (child := os.fork()) == 0:
    os._exit(int(f(a) != a.size or mgcc.jit(lambda a: a + 1)(a)[5] != 1))
assert os.waitpid(child, 0)[1] == 0
""",
        MGCC_THREADS="2",
    )


def test_an_idle_process_uses_no_cpu():
    idle = "time.sleep(0.1); start = time.process_time(); time.sleep(0.3); print(time.process_time() - start)"
    assert float(run_python(WARM + idle, MGCC_THREADS="2", OPENBLAS_NUM_THREADS="1")) < 0.03


def test_a_small_stack():
    run_python(
        WARM
        + """
def work():
    m = np.ones((300, 300))
    results.append(mgcc.jit(lambda m: np.tanh(m @ m.T).T.copy().sum(0))(m)[0])
results = []
threading.stack_size(128 << 10)
(thread := threading.Thread(target=work)).start()
thread.join()
assert results == [300]
"""
    )


def test_exit_while_a_daemon_thread_calls():
    run_python(
        WARM + "threading.Thread(target=lambda: any(f(a) < 0 for _ in iter(int, 1)), daemon=True).start()"
    )


def test_the_cap_on_threads():
    code = "import mgcc\nfor cap in (2, 9, None): mgcc.set_threads(cap); print(mgcc.get_threads())"
    assert run_python(code, MGCC_THREADS="3").split() == ["2", "3", "3"]


def test_traced_functions_pickle():
    weights = np.arange(3.0)
    pickled = cloudpickle.dumps(mgcc.jit(lambda a: a * weights))
    assert run_python(f"import pickle; print(pickle.loads({pickled!r})([2, 2, 2]))") == "[0. 2. 4.]\n"
    assert cloudpickle.loads(cloudpickle.dumps(importable)) is importable


@mgcc.jit
def importable(a):
    return a


def test_the_command(tmp_path):
    def run(*words):
        return subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)

    command, program = Path(sys.executable).with_name("mgcc"), REPOSITORY / "examples/add_tensors.mlir"
    values = ["[[1,2],[3,4]]", "[[5,6],[7,8]]"]
    assert run(command, "--jit", program, *values).stdout == "[[6, 8],\n [10, 12]]\n"
    assert run(command, program, "-o", "out").returncode == 0
    assert run("./out", *values).stdout == "[[6, 8],\n [10, 12]]\n"
    assert [run(command, "missing.mg", "--jit").returncode, run(command, "--wrong").returncode] == [1, 2]


def test_fork_during_a_compile():
    run_python("""
        import os, signal, threading, time, numpy as np, mgcc
        text = "def f(x: tensor[?]) = {\\n" + "let x = abs(x + 1)\\n" * 1000 + "x\\n}"
        engine = mgcc.MlirJitEngine()
        engine.add(text)
        (thread := threading.Thread(target=engine["f"], args=[np.zeros(3)])).start()
        time.sleep(0.03)
        if (child := os.fork()) == 0:
            signal.alarm(120)
            os._exit(int(engine["f"](np.zeros(3))[0] != 1000))
        assert os.waitpid(child, 0)[1] == 0
        thread.join()
    """)


@pytest.mark.parametrize("order", ["mgcc, numba, jax", "jax, numba, mgcc"])
def test_beside_other_llvms(order):
    run_python(f"""
        import {order}, numpy as np
        for compile in [{order}] * 2:
            assert compile.jit(lambda a: a * 2 + 1)(np.arange(3.0)).tolist() == [1, 3, 5]
    """)

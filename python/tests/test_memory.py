"""Calls touch only their own memory, and give it back."""

import numpy as np
import pytest

import mgcc
from support import check, run_python

ENGINE = mgcc.MlirJitEngine()
ENGINE.add("""
def mix(a: tensor[?x?], b: tensor[?x?]) = 2 * a + b
def product(a: tensor[?x?], b: tensor[?x?]) = a @ b
""")

RESIDENT = """
import os, numpy as np, mgcc
def growth(action, count):
    def resident():
        return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    for k in range(count // 4):
        action(k)
    before = resident()
    for k in range(count):
        action(k)
    return resident() - before
"""


def test_arrays_that_end_at_an_unmapped_page():
    run_python("""
        import ctypes, mmap, numpy as np, mgcc
        pages = np.frombuffer(mmap.mmap(-1, 3 * mmap.PAGESIZE), np.uint8)
        for page in (0, 2):
            start = ctypes.c_void_p(pages.ctypes.data + page * mmap.PAGESIZE)
            assert ctypes.CDLL(None).mprotect(start, ctypes.c_size_t(mmap.PAGESIZE), 0) == 0
        f = mgcc.jit(lambda a: (a * 2, a.sum(), a[::-2] + 1))
        for dtype in ("f8", "f4", "u1"):
            middle = pages[mmap.PAGESIZE : 2 * mmap.PAGESIZE].view(dtype)
            middle[:] = 1
            for n in range(131):
                for a in (middle[:n], middle[len(middle) - n :]):
                    doubled, total, _ = f(a)
                    assert total == n and (doubled == 2).all()
    """)


@pytest.mark.parametrize(("name", "formula"), [("mix", lambda a, b: 2 * a + b), ("product", np.matmul)])
@pytest.mark.parametrize("place", [lambda x: x[1:], lambda x: x[:-1], lambda x: x[1:].T])
def test_out_may_overlap_an_input(name, formula, place):
    memory = np.arange(71.0 * 70).reshape(71, 70) % 13
    a = memory[1:]
    expected = formula(a, a.T)
    np.testing.assert_array_equal(ENGINE[name](a, a.T, out=place(memory)), expected)


def test_results_are_independent():
    a = np.ones(3)
    f = mgcc.jit(lambda a: (a, *[a + 1] * 2, np.zeros(3)))
    results = [a, *f(a), *f(a)]
    for index, result in enumerate(results):
        result[:] = index
    assert [result[0] for result in results] == list(range(9))


def test_empty_arrays_and_rank_0():
    check(lambda a: (a + 1, a.sum(0), a.prod(), a.T @ a, a @ a.T), (np.ones((0, 3)),), (np.ones((3, 0)),))
    check(lambda a: (a, a + 1, a.sum()), (np.array(2.0),))
    check(lambda a: a.max(0), (np.ones((3, 2)),), (np.ones((0, 2)),), (np.ones((2, 0)),))


def test_a_result_too_large_to_allocate():
    column = np.ones((2**23, 1))  # Its square is larger than the address space.
    pytest.raises(MemoryError, mgcc.jit(lambda a: a + a.T), column)
    pytest.raises(MemoryError, ENGINE["product"], column, column.T)
    cube = column[: 2**21, None]  # The bytes of this one's cube overflow.
    pytest.raises((MemoryError, ValueError), mgcc.jit(lambda a: a + a.T + a.swapaxes(0, 1)), cube)
    assert ENGINE["product"]([[2]], [[3]]).tolist() == [[6]]


def test_calls_and_failing_calls_do_not_leak():
    run_python(
        RESIDENT
        + """
engine = mgcc.MlirJitEngine()
engine.add("def f(a: tensor[?], b: tensor[?]) = (a * a, a + b)")
f, traced, a, b = engine["f"], mgcc.jit(lambda a, x: (a * x, a.sum())), np.ones(40), np.ones(41)
def calls(k):
    f(a, a), traced(a, k + 0.5)
    try:
        f(a, b)
    except ValueError:
        pass
assert growth(calls, 60_000) < 500_000
"""
    )


def test_compiling_and_dropping_does_not_leak():
    run_python(
        RESIDENT
        + """
def compile_and_call(k):
    engine = mgcc.MlirJitEngine()
    engine.add(f"def f(x: f64) = x + {k}")
    assert engine["f"](1) == k + 1
assert growth(compile_and_call, 100) < 2_000_000
"""
    )


def test_ops_that_share_a_location_do_not_leak():
    run_python(
        RESIDENT
        + """
engine = mgcc.MlirJitEngine()
engine.add('''
func.func @doubled(%x: tensor<?xf64>, %times: index) -> f64 {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %firsts = memref.alloc(%times) : memref<?xf64>
  %end = scf.for %i = %zero to %times step %one iter_args(%t = %x) -> tensor<?xf64> {
    %twice = arith.addf %t, %t : tensor<?xf64>
    %first = tensor.extract %twice[%zero] : tensor<?xf64>
    memref.store %first, %firsts[%i] : memref<?xf64>
    scf.yield %twice : tensor<?xf64>
  }
  %result = memref.load %firsts[%one] : memref<?xf64>
  memref.dealloc %firsts : memref<?xf64>
  return %result : f64
}''', ["--strip-debuginfo"])
f, x = engine["doubled"], np.ones(10_000)
assert f(x, 2) == 4
assert growth(lambda k: f(x, 2), 500) < 2_000_000
"""
    )

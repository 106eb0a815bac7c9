"""When a trace is reused, and that none goes stale."""

import argparse
import array
import collections
import functools
import gc
import math
import sys
import types
import weakref

import numpy as np
import pytest

import mgcc
from support import check, close

X = np.arange(6.0).reshape(2, 3)
SCALE = 2.0
WEIGHTS = np.ones(3)


def traces(jitted):
    return len(jitted._traces)


def test_new_sizes_and_numbers_share_a_trace():
    calls = [(np.ones((n, n + 1)), 1 / n, n) for n in range(3, 9)]
    assert traces(check(lambda a, x, k: (a[1:] * (1 - x * 2) + (k + 1)).max(0), *calls)) == 1


def test_calls_of_one_shape_read_their_own_arrays():
    whole = np.arange(48.0).reshape(4, 12)
    unaligned = np.frombuffer(bytes(1) + whole.tobytes(), offset=1).reshape(4, 12)
    views = [whole[:2, :3], whole[2:, 5:8], unaligned[:2, :3], whole[::2, ::4], whole[1::2, 1::4], X, X + 1]
    views += [X.astype("f4"), X.astype("i8"), whole[:3, :2].T, whole[1:, 2:4].T, whole[:3, :3]]
    for start in range(len(views)):
        calls = [(a, 0.5 * k, k) for k, a in enumerate((views[start:] + views) * 2)]
        check(lambda a, x, k: (a * x + WEIGHTS, (a + k).max()), *calls)


def test_a_failed_check_does_not_spoil_later_calls():
    check(lambda a, b: a + b, *[(X, X), (X, X), (X, X.T.copy()), (X, -X)] * 2)


def test_dtype_rank_and_ones_each_get_a_trace():
    arrays = [X, X.astype("f4"), X[0], X[:1], X[:, :1]]
    assert traces(check(lambda a: a + 1, *((a,) for a in arrays * 2))) == len(arrays)


def test_what_python_reads_is_pinned():
    assert traces(check(lambda a: a / len(a), (X,), (np.ones((2, 5)),), (np.ones((4, 3)),))) == 2
    assert traces(check(lambda a: a / a.shape[-1], (X,), (np.ones((2, 5)),), (np.ones((4, 3)),))) == 2
    check(lambda a: (a + np.ones(a.shape), (1,) + a.shape, a.shape, a.shape == (2, 3)), (X,), (X.T.copy(),))
    check(lambda a, x: a * math.sqrt(x) if x > 1 else -a, (X, 4.0), (X, 9.0), (X, 0.0), (X, 4.0))
    check(lambda a, axis: a.sum(axis), (X, 0), (X, 1), (X, None), (X, (0, 1)), (X, (1,)), (X, 2))
    check(lambda a, n: a[:, :n] * n, (X, 2), (X, 3), (X, 1), (X, -1))
    check(lambda a, mode: a + 1 if mode == "up" else a - 1, (X, "up"), (X, "down"), (X, True))


def test_any_numpy_function_takes_a_number():
    check(lambda a, x: a * np.linspace(0, x, 3) + np.cbrt(x) + divmod(30, x)[0], (X, 8.0), (X, 27.0), (X, 8))


def test_a_function_sees_what_its_arguments_are():
    def kinds(a, k):
        facts = [type(k) is int, type(k) is np.ndarray, type(type(k)) is type, isinstance(float, type)]
        facts += [hasattr(k, "__len__"), hasattr(k, "shape"), isinstance(k, collections.abc.Sized)]
        return a + getattr(k, "ndim", 7), facts

    check(kinds, (X, 2), (X, 2.0), (X, X), (X, np.float32(2)))


def test_python_integers_never_wrap():
    check(lambda a, n: a + n * n * n, (X, 3), (X, 2**30), (X, 2**70), (X, 4))
    check(lambda a, n: a + n, (X.astype("i1"), 3), (X.astype("i1"), 300), (X.astype("i1"), -4))


def test_a_number_may_be_a_result():
    check(lambda a, x, n: (a, x * 2, n + 1), (X, 1.5, 2), (X, 2.5, 3))


def test_keywords_and_defaults():
    f = mgcc.jit(lambda a, b=1.0, *, c=2.0: a * b - c)
    for _ in range(2):
        assert [f(X)[1, 0], f(X, c=5.0)[1, 0], f(X, b=5.0)[1, 0], f(c=1.0, b=2.0, a=X)[1, 0]] == [
            1,
            -2,
            13,
            5,
        ]
    assert traces(f) == 4


def test_containers_of_arrays():
    def network(x, layers):
        for layer in layers:
            x = x @ layer["w"] + layer["b"]
        return x

    calls = [(X, [{"w": np.full((3, 3), k), "b": k}, {"w": np.ones((3, 2)), "b": 0.5}]) for k in (1.0, 2.0)]
    assert traces(check(network, *calls)) == 1


class Exported:
    """A tensor that speaks only DLPack."""

    def __init__(self, data):
        self.__dlpack__, self.__dlpack_device__ = data.__dlpack__, data.__dlpack_device__


@pytest.mark.parametrize(
    "argument",
    [[1.0, 2.0], array.array("d", [1, 2]), Exported(np.array([1.0, 2.0])), np.array([1, 2], ">f8")],
)
def test_other_holders_of_numbers(argument):
    double = mgcc.jit(lambda a: a * 2)
    assert double(argument).tolist() == double(argument).tolist() == [2, 4]
    assert traces(double) == 1


def test_numpy_scalars_keep_their_dtype():
    check(lambda a, x: a * x, (X.astype("f4"), np.float64(3)), (X.astype("f4"), np.float32(3)), (2.0, X))


def test_globals(monkeypatch):
    def helper(a):
        return a * SCALE

    f = mgcc.jit(lambda a: helper(a) + 2 * WEIGHTS)
    monkeypatch.setitem(globals(), "WEIGHTS", np.ones(3))
    assert f(X)[0].tolist() == [2, 4, 6]
    WEIGHTS[1] = 10
    assert (f(X)[0].tolist(), traces(f)) == ([2, 22, 6], 1)
    monkeypatch.setitem(globals(), "SCALE", 3.0)
    assert f(X)[0].tolist() == [2, 23, 8]
    monkeypatch.setitem(globals(), "WEIGHTS", np.zeros(3))
    assert f(X)[0].tolist() == [0, 3, 6]
    WEIGHTS.shape = (3, 1)
    pytest.raises(ValueError, f, X)


def test_closures_and_containers():
    step, table = np.add, {"terms": [1.0]}
    f = mgcc.jit(lambda a: step(a, sum(table["terms"])))
    assert f(X)[1, 0] == 4
    table["terms"].append(2.0)
    assert f(X)[1, 0] == 6
    table["terms"][0] = 5.0
    assert f(X)[1, 0] == 10
    step = np.multiply
    assert f(X)[1, 0] == 21


def test_attributes_and_methods():
    class Layer:
        bias = 1.0

        def __init__(self):
            self.weights, self.options = np.ones(3), types.SimpleNamespace(gain=1.0)

        @property
        def doubled(self):
            return 2 * self.weights

        @mgcc.jit
        def __call__(self, a):
            return (a * self.doubled + self.bias) * self.options.gain

    layer = Layer()
    assert layer(X)[1, 0] == 7
    layer.weights[0] = 2
    assert layer(X)[1, 0] == 13
    layer.weights = np.zeros(3)
    assert layer(X)[1, 0] == 1
    layer.options.gain = 3.0
    assert layer(X)[1, 0] == 3
    Layer.bias = 2.0
    assert layer(X)[1, 0] == 6
    assert Layer()(X)[1, 0] == 8


def test_arrays_that_have_no_stand_in():
    table = np.ones(3)

    class Constants:
        offsets = np.zeros(3)

        @staticmethod
        def doubled():
            return 2 * table

    foreign = argparse.Namespace(gains=np.ones(3))
    f = mgcc.jit(lambda a: (a * Constants.doubled() + (Constants.offsets + 1)) * -foreign.gains)
    assert f(X)[1, 0] == -7
    table[0] = 2
    assert f(X)[1, 0] == -13
    Constants.offsets[0] = 1
    assert f(X)[1, 0] == -14
    foreign.gains[0] = 2
    assert f(X)[1, 0] == -28
    foreign.gains = np.zeros(3)
    assert f(X)[1, 0] == 0


def follows(function, *changes):
    """After each change, the jitted function still agrees with the plain one."""
    jitted = mgcc.jit(function)
    for change in (lambda: None, *changes):
        change()
        np.testing.assert_array_equal(jitted(X), function(X))


def test_code_that_is_called_without_its_name():
    weights, options = np.ones(3), {"gain": 1.0}
    model = types.SimpleNamespace(weights=weights)

    def formula(a):
        return a * options["gain"] + 2 * model.weights

    class Base:
        def forward(self, a):
            return formula(a)

    class Child(Base):
        def forward(self, a):
            return super().forward(a) + 1

    class Table:
        def __getitem__(self, a):
            return formula(a)

    class Made:
        def __init__(self, a):
            self.value = formula(a)

    table, quiet = Table(), np.errstate(all="ignore")(formula)
    for function in (Child().forward, lambda a: table[a], lambda a: Made(a).value, quiet):
        follows(
            function,
            lambda: options.update(gain=options["gain"] + 1),
            lambda: weights.fill(weights[0] + 1),
        )


def test_a_method_or_a_functions_attribute_is_rebound():
    class Layer:
        def forward(self, a):
            return a + 1

    def scaled(a):
        return layer.forward(a) * scaled.gain

    layer, scaled.gain = Layer(), 2
    follows(
        scaled,
        lambda: setattr(Layer, "forward", lambda self, a: a + 2),
        lambda: setattr(layer, "forward", lambda a: a + 3),
        lambda: setattr(scaled, "gain", 5),
    )


def test_attributes_by_string():
    options, names = types.SimpleNamespace(low=1.0), ["low"]
    follows(
        lambda a: a * getattr(options, "gain", 1) + sum(getattr(options, name) for name in names),
        lambda: setattr(options, "gain", 2),
        lambda: setattr(options, "low", 3.0),
    )


def test_an_import_inside_the_function(monkeypatch):
    module = types.ModuleType("settings")
    monkeypatch.setitem(sys.modules, "settings", module)
    module.GAIN = 2

    def scaled(a):
        from settings import GAIN

        return a * GAIN

    follows(scaled, lambda: setattr(module, "GAIN", 3))


def test_other_collections():
    flags, recent, packed = {1}, collections.deque([1.0]), array.array("d", [1])
    table, plain = collections.UserDict(k=np.ones(3)), {"k": 1}
    get = plain.get
    follows(
        lambda a: a * sum(flags) + sum(recent) + packed[0] + 2 * table["k"] + get("k"),
        lambda: flags.add(2),
        lambda: recent.append(2.0),
        lambda: packed.__setitem__(0, 5),
        lambda: table["k"].fill(7),
        lambda: table.update(k=np.zeros(3)),
        lambda: plain.update(k=9),
    )


def test_jitted_functions_compose():
    inner = mgcc.jit(lambda a, k: np.exp(a) * k)
    check(functools.partial(lambda a, k: inner(a, k) + inner(-a, 2), k=3), (X,), compare=close)


def test_a_function_that_changes_what_it_reads():
    class Schedule:
        def __init__(self):
            self.step, self.state = 0, {"weights": np.ones(3), "step": 0}

        def by_attribute(self, a):
            self.step += 1
            return a * self.step

        def by_item(self, a):
            self.state["step"] += 1
            return a * self.state["weights"] * self.state["step"]

    schedule = Schedule()
    for f in map(mgcc.jit, (schedule.by_attribute, schedule.by_item)):
        with pytest.warns(mgcc.RetraceWarning, match="changes a variable that it reads"):
            assert [f(X)[0, 1] for _ in range(4)] == [1, 2, 3, 4]
    assert schedule.step == schedule.state["step"] == 4
    assert type(schedule.state["weights"]) is np.ndarray


def test_counting_calls_does_not_trace_again():
    count, log, counts = 0, [], {"calls": 0}

    @mgcc.jit
    def f(a):
        nonlocal count
        count += 1
        log.append(a.dtype)
        counts["calls"] += 1
        return a + 1

    assert [f(X)[0, 0] for _ in range(4)] == [1] * 4
    assert count == len(log) == counts["calls"] == 1


def test_endless_retracing_warns():
    f = mgcc.jit(lambda a, n: a + 1 if n > 0 else a)
    with pytest.warns(mgcc.RetraceWarning, match="more than 64 times"):
        assert all(f(X, n)[0, 0] == 1 for n in range(1, 70))
    assert traces(f) == 64


def test_arguments_and_dropped_functions_are_not_kept():
    def make():
        weights = np.ones(3)
        f = mgcc.jit(lambda a: a * weights if f else a)
        f(argument := X.copy())
        return f, weakref.ref(argument), weakref.ref(weights)

    f, argument, weights = make()
    gc.collect()
    assert argument() is None and weights() is not None
    del f
    gc.collect()
    assert weights() is None

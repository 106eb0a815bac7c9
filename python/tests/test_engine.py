"""`MlirJitEngine`: programs, arguments, results and errors."""

import array
import gc
import inspect
import pickle
import subprocess

import numpy as np
import pytest

import mgcc

PROGRAM = """
func.func @add(%a: tensor<?x?xf64>, %b: tensor<?x?xf64>) -> tensor<?x?xf64> {
  %sum = mg.add %a, %b : tensor<?x?xf64>, tensor<?x?xf64> -> tensor<?x?xf64>
  return %sum : tensor<?x?xf64>
}
func.func @scalars(%x: f32, %n: i8, %flag: i1) -> (f32, i8, i1) {
  return %x, %n, %flag : f32, i8, i1
}
func.func @store(%cells: memref<?xi32, strided<[?], offset: ?>>, %at: index, %value: i32) {
  memref.store %value, %cells[%at] : memref<?xi32, strided<[?], offset: ?>>
  return
}
func.func @twice(%a: tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>) {
  return %a, %a : tensor<?xi32>, tensor<?xi32>
}
func.func private @hidden() { return }
"""

OF_2021 = b"""
func @shift(%values: tensor<?xf32>, %by: f32) -> tensor<?xf32> {
  %shifted = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                             iterator_types = ["parallel"]}
      ins(%values: tensor<?xf32>) outs(%values: tensor<?xf32>) {
    ^bb(%value: f32, %unused: f32):
      %sum = addf %value, %by : f32
      linalg.yield %sum : f32
  } -> tensor<?xf32>
  return %shifted : tensor<?xf32>
}
"""

X = np.arange(6.0).reshape(2, 3)


@pytest.fixture(scope="module")
def engine():
    engine = mgcc.MlirJitEngine(None)
    assert engine.add(PROGRAM) == list(engine) == ["add", "scalars", "store", "twice"]
    return engine


def test_the_mlir_and_passes_of_2021():
    engine, values = mgcc.MlirJitEngine(), np.array([1, 2, 3], np.float32)
    passes = ["--linalg-bufferize", "--func-bufferize", "--convert-linalg-to-loops", "--convert-std-to-llvm"]
    assert engine.add(OF_2021, passes) == ["shift"]
    assert engine["shift"](values, 10.0).tolist() == [11, 12, 13]
    assert values.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["def f(a: tensor[2], b: tensor[3]) = a + b"], r"(?s)2 and 3.*<string>:1:\d+.*a \+ b"),
        ([OF_2021, ["--canonicalise"]], "canonicalize"),
        (["func @f() {\n%t = linalg.init_tensor [2] : tensor<2xf32>\nreturn }"], "tensor.empty"),
        (["print " + "(" * 100_000], "256"),
        (["\0"], "NUL"),
    ],
)
def test_compile_errors(arguments, message):
    with pytest.raises(mgcc.CompileError, match=message):
        mgcc.MlirJitEngine().add(*arguments)


def test_misuse_of_the_engine(engine):
    pytest.raises(TypeError, mgcc.MlirJitEngine, object()).match("own LLVM")
    pytest.raises(TypeError, engine.add, 3).match("str or bytes")
    pytest.raises(KeyError, engine.__getitem__, "hidden").match("twice")


def test_results_are_ordinary_arrays_that_outlive_the_engine():
    engine = mgcc.MlirJitEngine()
    engine.add("def double(a: tensor[?x?]) = 2 * a")
    result = engine["double"](X.T)
    del engine
    gc.collect()
    assert result.flags.c_contiguous and result.flags.owndata
    result += 1
    result.resize(1000, refcheck=False)
    assert result[:7].tolist() == [1, 7, 3, 9, 5, 11, 0]


def test_arguments_are_converted_where_that_is_safe(engine):
    for argument in (X.tolist(), X.astype("i4"), X.astype("f4"), X.astype(">f8"), memoryview(X)):
        assert engine["add"](argument, b=X).tolist() == (2 * X).tolist()
    assert engine["scalars"](0.5, -3, True) == (0.5, -3, True)
    assert engine["scalars"](np.float64(2), np.int64(7), np.False_) == (2, 7, False)
    assert engine["twice"]([])[0].dtype == np.int32


@pytest.mark.parametrize(
    ("name", "arguments", "kind", "message"),
    [
        ("add", [X], TypeError, "tensor<"),
        ("add", [X, "text"], TypeError, "argument 2"),
        ("add", [X, None], TypeError, "NoneType"),
        ("add", [X, X + 0j], TypeError, "safely"),
        ("add", [X, X.astype(object)], TypeError, "object"),
        ("add", [X, np.ma.array(X)], TypeError, "mask"),
        ("add", [X, [["1"]]], TypeError, "expected float64"),
        ("add", [X, [[1], [2, 3]]], ValueError, "differ in length"),
        ("add", [X, X[0]], ValueError, "rank"),
        ("add", [X, np.zeros((1,) * 40)], ValueError, "rank"),
        ("add", [X, np.ones((2, 4))], ValueError, r":3:.*mg.add.*3.*4"),
        ("scalars", [1.0, 1.5, True], TypeError, "1.5"),
        ("scalars", [1.0, 128, True], ValueError, "out of range"),
        ("scalars", [1.0, 10**400, True], ValueError, "argument 2"),
        ("twice", [[1.5]], TypeError, "1.5"),
        ("twice", [[2**31]], ValueError, "out of bounds"),
        ("twice", [np.arange(3)], TypeError, "safely"),
        ("store", [[0], 0, 1], TypeError, "writes"),
        ("store", [np.zeros(3, "i2"), 0, 1], TypeError, "never converted"),
        ("store", [np.zeros(3, ">i4"), 0, 1], TypeError, ">i4"),
        ("store", [np.broadcast_to(np.int32(0), 3), 0, 1], ValueError, "read-only"),
        ("store", [np.zeros(3, "i4"), 3, 1], ValueError, "3"),
    ],
)
def test_wrong_arguments(engine, name, arguments, kind, message):
    with pytest.raises(kind, match=message):
        engine[name](*arguments)


def test_memrefs_are_updated_in_place(engine):
    cells, buffer = np.zeros(4, np.int32), array.array("i", [0, 0])
    assert engine["store"](cells[::-2], 1, 7) is None
    engine["store"](buffer, 1, 8)
    assert (cells.tolist(), buffer.tolist()) == ([0, 7, 0, 0], [0, 8])


def test_out(engine):
    out, buffer = np.zeros((3, 4)), array.array("i", [0, 0])
    view = out[:, ::2].T
    assert engine["add"](X, X, out=view) is view
    assert out.tolist() == [[0, 0, 6, 0], [2, 0, 8, 0], [4, 0, 10, 0]]
    fresh, filled = engine["twice"]([1, 2], out=(None, buffer))
    assert filled is buffer and fresh.tolist() == buffer.tolist() == [1, 2]
    pytest.raises(ValueError, engine["add"], X, X, out=out)
    pytest.raises(TypeError, engine["add"], X, X, out=X.astype("f4"))
    pytest.raises(TypeError, engine["add"], X, X, out=(X, X))


def test_a_function_describes_itself(engine):
    add = engine["add"]
    assert add.signature == "add(a: tensor<?x?xf64>, b: tensor<?x?xf64>) -> tensor<?x?xf64>"
    assert list(inspect.signature(add).parameters) == ["a", "b", "out"]
    assert "mg.add" in add.ir() and "linalg.generic" in add.ir("linalg") and "fadd" in add.ir("llvm")
    pytest.raises(ValueError, add.ir, "machine").match("llvm-dialect")


def test_a_function_pickles_as_text(engine):
    pickled = pickle.dumps(engine["add"])
    assert PROGRAM.encode() in pickled and len(pickled) < len(PROGRAM) + 200
    assert pickle.loads(pickled)(X, X)[1, 2] == 10


def test_names_do_not_clash():
    engine, functions = mgcc.MlirJitEngine(), []
    for k in (1, 2):
        engine.add(f"def free(a: tensor[?]) = a * {k}\ndef int(a: tensor[?]) = free(exp(a))")
        functions.append(engine["int"])
    assert [function([0])[0] for function in functions] == [1, 2]


def test_external_functions(tmp_path):
    (tmp_path / "triple.c").write_text("double triple(double x) { return 3 * x; }")
    subprocess.run(["cc", "-shared", "-fPIC", "triple.c", "-o", "triple.so"], cwd=tmp_path, check=True)
    code = """func.func private @triple(f64) -> f64
              func.func @f(%x: f64) -> f64 {
                %y = call @triple(%x) : (f64) -> f64
                return %y : f64
              }"""
    engine = mgcc.MlirJitEngine()
    pytest.raises(mgcc.CompileError, engine.add, code).match("triple")
    engine.add(code, shared_libs=[tmp_path / "triple.so"])
    assert engine["f"](2) == 6


def test_one_shared_library_needs_no_list():
    code = """
    func.func private @hypot(f64, f64) -> f64
    func.func @diagonal(%a: f64, %b: f64) -> f64 {
      %c = call @hypot(%a, %b) : (f64, f64) -> f64
      return %c : f64
    }"""
    engine = mgcc.MlirJitEngine()
    engine.add(code, shared_libs="libm.so.6")
    assert engine["diagonal"](3, 4) == 5


def test_an_unranked_result_past_the_limit_on_rank():
    engine, shape = mgcc.MlirJitEngine(), "1x" * 17
    engine.add(f"""func.func @deep() -> memref<*xf64> {{
        %buffer = memref.alloc() : memref<{shape}f64>
        %any = memref.cast %buffer : memref<{shape}f64> to memref<*xf64>
        return %any : memref<*xf64>
    }}""")
    with pytest.raises(ValueError, match="rank 17.*16"):
        engine["deep"]()


def test_a_number_too_large_for_an_integer():
    with pytest.raises(mgcc.CompileError, match="i64"):
        mgcc.MlirJitEngine().add("def f(x: tensor[?, i64]) = x + (1e40 - 1e39)")

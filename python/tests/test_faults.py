"""Values, programs and files that array compilers are known to get wrong."""

import functools
import itertools
import platform
import subprocess
import sys

import numpy as np
import pytest
from numpy import inf, nan

import mgcc
from support import check, run_python, same_bits

LENGTHS = [1, 3, 17, 100_003]


def compiled(code):
    """The first function of a program."""
    engine = mgcc.MlirJitEngine()
    return engine[engine.add(code)[0]]


def placed(values, length, place, dtype):
    """An array for each value, which has it at `place` among ordinary elements."""
    arrays = np.full((len(values), length), 2, dtype)
    arrays[:, place] = values
    return arrays


def placements():
    return [(length, place) for length in LENGTHS for place in {0, length // 2, length - 1}]


# A formula, with operands and their result.
SPECIAL = {
    "maximum": (np.maximum, [(nan, 1, nan), (1, nan, nan), (-0.0, 0.0, 0.0), (0.0, -0.0, 0.0)]),
    "minimum": (np.minimum, [(nan, 1, nan), (1, nan, nan), (-0.0, 0.0, -0.0), (0.0, -0.0, -0.0)]),
    "relu": (lambda x: np.maximum(x, 0), [(nan, nan), (-0.0, 0.0)]),
    "-x": (lambda x: -x, [(0.0, -0.0)]),
    "x - x": (lambda x: x - x, [(inf, nan)]),
    "x / x": (lambda x: x / x, [(0, nan)]),
    "a * b - c * d": (lambda a, b, c, d: a * b - c * d, [(4097, 4097, 4097, 4097, 0.0)]),
    "power": (np.power, [(-2, 3, -8), (-2, 0.5, nan), (0, 0, 1), (1, nan, 1)]),
}


@pytest.mark.parametrize("dtype", ["f8", "f4"])
@pytest.mark.parametrize("name", SPECIAL)
def test_a_special_value_in_any_place(name, dtype):
    formula, cases = SPECIAL[name]
    jitted = mgcc.jit(formula)
    for (length, place), (*values, result) in itertools.product(placements(), cases):
        expected = formula(*np.full((len(values), length), 2, dtype))
        expected[place] = result
        same_bits(jitted(*placed(values, length, place, dtype)), expected)


@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_a_reduction_sees_every_element_and_no_idle_lane(dtype):
    calls = [(*placed([nan], length, place, dtype),) for length, place in placements()]
    calls += [(np.resize(np.array(x, dtype), n),) for x in ([-9, -4, -6], [inf]) for n in LENGTHS]
    check(lambda x: (x.max(), x.min()), *calls)
    check(lambda x: np.exp(x).sum(), *((np.zeros(n, dtype),) for n in LENGTHS))


@pytest.mark.parametrize("dtype", ["f64", "f32"])
def test_constants_give_the_bits_of_arguments(dtype):
    formulas = "(a + b, a * b - a, a / b, maximum(a, b), minimum(a, b), a ** b, exp(a), log(a), sin(a), -a)"
    function = compiled(f"def f(a: tensor[?, {dtype}], b: tensor[?, {dtype}]) = {formulas}")
    # Constants of one value each are the ones that a compiler folds.
    for a, b in [([0.1], [0.7]), ([-0.0], [0.0]), ([nan, 1e22, -2.0], [1.0, -inf, 0.5])]:
        folded = compiled(f"def f() = {{\nlet (a, b) = ({dtype}({a}), {dtype}({b}))\n{formulas}\n}}")
        for got, expected in zip(folded(), function(a, b), strict=True):
            same_bits(got, expected)


def test_long_sums_do_not_drift():
    tenths, ones = np.full(2**22, 0.1, "f4"), np.ones((2**24 + 4096, 2), "f4")
    total = mgcc.jit(lambda a: a.sum(0))
    np.testing.assert_allclose(float(total(tenths)), tenths.sum(dtype="f8"), rtol=1e-6)
    assert total(ones).tolist() == [len(ones)] * 2


@pytest.mark.parametrize(("op", "result"), [("divsi", -3), ("remsi", -1)])
def test_integer_division_fails_at_its_line_and_never_in_an_idle_lane(op, result):
    divide = compiled(f"""func.func @divide(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {{
        %c = arith.{op} %a, %b : tensor<?xi32>
        return %c : tensor<?xi32>
    }}""")
    for length, place in placements():
        for values, cause in [((1, 0), "divides by zero"), ((-(2**31), -1), "overflows")]:
            raised = pytest.raises(ValueError, divide, *placed(values, length, place, "i4"))
            raised.match(f"<string>:2:.*{cause}")
        assert (divide(np.full(length, -7, "i4"), np.full(length, 2, "i4")) == result).all()


def test_more_than_two_billion_elements():
    a = np.zeros(2**31 + 6, "u1")  # Pages of zeros that are only read take no memory.
    a[5], a[-1] = 1, 2
    total, end = mgcc.jit(lambda a: (a.sum(), a[-3:] + 1))(a)
    assert (total, end.tolist()) == (3, [1, 1, 3])
    check(lambda a: a + 1, (a[5 :: 2**31],))


def test_a_linalg_operand_shorter_than_the_loop():
    copy = compiled("""func.func @copy(%from: memref<?xf64>, %to: memref<?xf64>) {
        linalg.copy ins(%from : memref<?xf64>) outs(%to : memref<?xf64>)
        return
    }""")
    memory = np.zeros(20)
    for given, room in [(17, 3), (3, 17)]:
        pytest.raises(ValueError, copy, np.ones(given), memory[:room]).match("<string>:2:.*sizes that differ")
    assert not memory.any()


def test_a_chain_of_matmuls_keeps_few_temporaries():
    run_python("""
        import functools, re, numpy as np, mgcc
        def peak():
            return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1024
        chain = mgcc.jit(lambda x, w: functools.reduce(np.matmul, [w] * 50, x))
        x, w = np.ones((2**19, 4)), np.eye(4)
        chain(x[:100], w)
        before = peak()
        assert chain(x, w).sum() == x.size
        assert peak() - before < 8 * x.nbytes
    """)


def test_a_chain_of_ten_thousand_ops():
    def chain(x, y):
        for _ in range(5000):
            x = abs(x + y)
        return x

    check(chain, (np.arange(3.0), np.array([1.0, -2, 0])))


def test_a_value_used_twice_sixty_four_times():
    check(lambda x: functools.reduce(lambda x, _: x + x, range(64), x), (np.array([1, -0.5]),))


def test_rank_twelve():
    check(lambda a: ((a + a.T).sum(5, keepdims=True) * a).copy(), (np.arange(4096.0).reshape([2] * 12),))


def test_a_five_megabyte_literal():
    numbers = np.arange(520_000.0)
    np.testing.assert_array_equal(compiled(f"def f() = {numbers.tolist()}")(), numbers)


def test_deep_nesting_in_mlir_or_a_value_is_refused():
    pytest.raises(mgcc.CompileError, compiled, "module {" * 100_000).match("256")
    nested = functools.reduce(lambda inner, _: [inner], range(100_000), 1.0)
    for function in (compiled("def f(x: tensor[?]) = x"), mgcc.jit(lambda x: x)):
        pytest.raises((TypeError, ValueError), function, nested).match("maximum.*64")


MG = "# café, and mg.add\ndef double(x: tensor[?]) = x + x\n"
MLIR = """// café, and mg.add %x
func.func @double(%x: tensor<?xf64>) -> tensor<?xf64> attributes {note = "mg.add %x, %x"} {
  %y = mg.add %x, %x : tensor<?xf64>, tensor<?xf64> -> tensor<?xf64>
  return %y : tensor<?xf64>
}
"""


@pytest.mark.parametrize("text", [MG, MLIR], ids=["mg", "mlir"])
def test_source_as_editors_save_it(text):
    saved = "\ufeff" + text.rstrip().replace("\n", "\r\n").replace("  ", "\t").replace(" = ", "\t=\t")
    for code in (saved, saved.encode()):
        assert compiled(code)([1, 2]).tolist() == [2, 4]


def test_carets_are_under_the_fault_after_tabs_and_accents():
    with pytest.raises(mgcc.CompileError, match="é.mg:2:14") as raised:
        mgcc.MlirJitEngine().add("\ufefflet été = 1\r\n\tprint été + hiver", name="é.mg")
    line, carets = itertools.dropwhile(lambda x: "print" not in x, str(raised.value).splitlines()[:5])
    assert carets.index("^^^^^") == line.index("hiver")


def test_an_ops_name_in_a_string_is_left_alone():
    assert 'note = "mg.add %x, %x"' in compiled(MLIR).ir()


CALLER = r"""
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
%s
int main(void) {
  double data[17];
  for (int i = 0; i < 17; i++) data[i] = i;
  mg_f64_1d x = mg_f64_1d_of(data, 17);
  %s
  for (int i = 0; i < 17; i++) printf("%%.17g ", data[i]);
}
"""


def call_exports(folder, names, compiler="cc", runner=()):
    """Links each `NAME.o` into one program, which applies them in turn to `arange(17)`."""
    includes = "".join(f'#include "{name}.h"\n' for name in names)
    calls = "".join(f"if ({name.replace('.', '_')}_checked(&x, &x, NULL)) abort();" for name in names)
    (folder / "main.c").write_text(CALLER % (includes, calls))
    objects = [f"{name}.o" for name in names]
    subprocess.run([compiler, "-static", "main.c", *objects, "-lm"], cwd=folder, check=True)
    return np.array(subprocess.check_output([*runner, "./a.out"], cwd=folder, text=True).split(), float)


def test_exported_names_do_not_clash(tmp_path):
    names = ["exp", "free", "int", "a.b"]
    for digit, name in enumerate(names, 1):
        mgcc.jit(lambda a, k=digit: a * 10 + k).export(tmp_path / f"{name}.o", np.ones(3), name=name)
    same_bits(call_exports(tmp_path, names), np.arange(17.0) * 10_000 + 1234)


def test_an_export_gives_the_same_bits_without_avx(tmp_path):
    wave = mgcc.jit(lambda a: np.sin(a) * np.exp(a / 7) + np.floor(a / 3))
    wave.export(tmp_path / "wave.o", np.ones(3), target="x86_64", name="wave")
    compiler = "cc" if platform.machine() == "x86_64" else "x86_64-linux-gnu-gcc"
    got = call_exports(tmp_path, ["wave"], compiler, ["qemu-x86_64", "-cpu", "Nehalem"])
    same_bits(got, wave(np.arange(17.0)))


def test_a_failed_export_leaves_the_old_files_whole(tmp_path, monkeypatch):
    def files():
        return {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    mgcc.jit(lambda a: a + 1).export(tmp_path / "k.so", np.ones(3))
    before = files()
    monkeypatch.setenv("MGCC_LINKER", "false")
    with pytest.raises(mgcc.CompileError, match="linker"):
        mgcc.jit(lambda a, b: a * b).export(tmp_path / "k.so", np.ones(3), np.ones(3))
    assert files() == before


def test_a_closed_pipe_ends_the_command_quietly(tmp_path):
    (tmp_path / "double.mg").write_text(MG)
    command = [sys.executable, "-m", "mgcc", "--jit", "double.mg", "999999xf64=1"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.read(2) == b"[2"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)

"""The command on `.npy` files that NumPy itself has written."""

import io
import subprocess
import sys

import numpy as np
import pytest

MATRIX = np.arange(6.0).reshape(2, 3)


def double(folder, data, parameter="tensor[?x?]"):
    (folder / "double.mg").write_text(f"def double(x: {parameter}) = x * 2")
    (folder / "x.npy").write_bytes(data)
    command = [sys.executable, "-m", "mgcc", "--jit", "double.mg", "x.npy", "--save", "y.npy"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def written(array, version=None):
    np.lib.format.write_array(file := io.BytesIO(), array, version)
    return file.getvalue()


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize(
    "array", [MATRIX, np.asfortranarray(MATRIX), MATRIX.astype(">f8"), MATRIX.astype(">i2")]
)
def test_every_form_gives_the_same_values(tmp_path, array, version):
    assert double(tmp_path, written(array, version)).returncode == 0
    np.testing.assert_array_equal(np.load(tmp_path / "y.npy"), MATRIX * 2, strict=True)


def test_rank_zero(tmp_path):
    assert double(tmp_path, written(np.array(1.5)), "f64").returncode == 0
    np.testing.assert_array_equal(np.load(tmp_path / "y.npy"), np.array(3.0), strict=True)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (written(MATRIX)[:-1], "truncated"),
        (written(MATRIX.astype(object)), "Python objects"),
        (written(np.zeros((2, 3), [("a", "f8")])), "structured"),
        (written(MATRIX.astype(complex)), "safely"),
        (b"\x93NUMPY\x02\x00" + (1 << 20).to_bytes(4, "little") + b" " * (1 << 20), "65536"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_file_names_its_fault(tmp_path, data, cause):
    done = double(tmp_path, data)
    assert done.returncode == 1 and cause in done.stderr
    assert not (tmp_path / "y.npy").exists()

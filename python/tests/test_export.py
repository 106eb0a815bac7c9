"""A traced function as a C library."""

import platform
import subprocess

import numpy as np
import pytest

import mgcc

WEIGHTS = np.array([1.0, 10.0, 100.0])
OTHER = {"x86_64": "aarch64", "aarch64": "x86_64"}[platform.machine()]

CALLER = r"""
#include <stdint.h>
#include <stdio.h>
typedef struct { double *allocated, *aligned; int64_t offset, sizes[2], strides[2]; } Matrix;
void _mlir_ciface_weigh(Matrix *result, Matrix *a, double shift);
int main(void) {
  double data[] = {1, 2, 3, 4, 5, 6};
  Matrix a = {data, data, 0, {2, 3}, {3, 1}}, result;
  _mlir_ciface_weigh(&result, &a, 0.5);
  for (int i = 0; i < 6; i++) printf("%g ", result.aligned[i]);
}
"""


@mgcc.jit
def weigh(a, shift, power):
    return (a * WEIGHTS * 2**power / a.shape[1] + shift).T


@pytest.mark.parametrize("target", [None, OTHER])
def test_export(tmp_path, target):
    weigh.export(tmp_path / "weigh.o", np.zeros((3, 5)).T, 0.0, 1, target=target)
    assert "shift" in (tmp_path / "weigh.h").read_text()
    (tmp_path / "main.c").write_text(CALLER)
    compiler, runner = (f"{target}-linux-gnu-gcc", [f"qemu-{target}"]) if target else ("cc", [])
    subprocess.run([compiler, "-static", "main.c", "weigh.o", "-lm"], cwd=tmp_path, check=True)
    printed = subprocess.check_output([*runner, "./a.out"], cwd=tmp_path, text=True)
    expected = weigh.__wrapped__(np.arange(1.0, 7).reshape(2, 3), 0.5, 1).ravel()
    np.testing.assert_allclose(np.array(printed.split(), float), expected, rtol=1e-5)


def test_an_unknown_target(tmp_path):
    with pytest.raises(mgcc.CompileError, match="vax"):
        weigh.export(tmp_path / "weigh.so", np.zeros((2, 3)), 0.0, 1, target="vax")
    assert not list(tmp_path.iterdir())

"""Runs the examples, and the Python in every page of the manual."""

import doctest
import re
import subprocess
import sys

import pytest

from support import REPOSITORY

BLOCK = re.compile(r"^```(python|pycon)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PAGES = [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")]
EXAMPLES = sorted(REPOSITORY.glob("examples/python/*.py"))


@pytest.mark.parametrize("page", [x for x in PAGES if BLOCK.search(x.read_text())], ids=lambda x: x.name)
def test_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scope, runner = {"__name__": "__main__"}, doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for language, code in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(code, scope)
        else:
            test = doctest.DocTestParser().get_doctest(code, {}, page.name, str(page), 0)
            test.globs = scope
            assert runner.run(test, clear_globs=False).failed == 0


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda x: x.name)
def test_example(example):
    """Each one checks its own results against NumPy."""
    subprocess.run([sys.executable, example], check=True, timeout=300)

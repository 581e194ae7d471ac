"""The sentence under Python's own error, in a real IPython shell."""

import subprocess
import sys

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from nbformat.v4 import new_code_cell, new_notebook
from traitlets.config import Config

import labkit_hints

SETUP = """import numpy as np
import pandas as pd
jobs = pd.DataFrame({"age": [20.0, 30.0], "hardship": [1, 2]})"""
ANSWER = 'full = ...\nif False:\n    lk.check("4.1", full)'
TASK = 'my_fit = ...\nif False:\n    lk.check("4a", my_fit)'


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a cell, and gives the hints that it showed."""
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # a shell replaces it
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    labkit_hints.load_ipython_extension(shell)
    labkit_hints.load_ipython_extension(shell)  # by the server, and again by `import labkit`

    def run(source, fails=True, cell_id=None):
        with capture_output() as shown:
            result = shell.run_cell(source, store_history=True, cell_id=cell_id)
        assert result.success != fails
        assert not fails or type(result.error_in_exec).__name__ in shown.stdout
        return [output.data["text/plain"] for output in shown.outputs]

    for source in (SETUP, ANSWER, TASK):
        run(source, fails=False)
    yield run
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


SLIPS = {
    'lk.load("jobs")': "`import labkit as lk`",
    "full.rss": "do 4.1 first",
    "x = 1\ny = (\n    2 * my_fit\n)": "do 4a first",
    "gap = ...\ngap / 2": "in place of the dots",
    'choice = b\nlk.check("4.6", choice)': '`"b"`',
    'pair = (a, c)\nlk.check("4.6", pair)': '`"a"`',
    "jobs[age]": '`"age"`',
    'jobs["Age"]': "meant `age`",
    'jobs[["age", "hardshp"]]': "meant `hardship`",
    'jobs.groupby("hardshp")': "meant `hardship`",
    "jobs.hardshp.mean()": "meant `hardship`",
    'jobs["income"]': "`jobs.columns`",
    "0.3 ^ 2": "`x ** 2`",
    'jobs["age"] ^ 2': "`x ** 2`",
    "np.array([0.5]) ^ 2": "`x ** 2`",
    "[1, 2] ** 2": "np.array",
    "[1, 2] * [1, 2]": "np.array",
}
UNSURE = [
    "1 / 0",
    "unheard_of",
    "slope = b",
    '{"a": 1}["Age"]',
    'jobs.loc["age"]',
    "jobs.ages()",
    "full\n1 + ''",
]


def test_each_slip_gets_one_hint_and_is_still_an_error(run):
    for source, words in SLIPS.items():
        (hint,) = run(source)
        assert words in hint, source


def test_there_is_no_hint_when_unsure(run):
    assert {source: hints for source in UNSURE if (hints := run(source))} == {}


def test_the_cell_that_makes_a_name_is_named(run, tmp_path, monkeypatch):
    sources = ["# The data\npupils = 1", 'line = ...\nlk.check("1.4", line)', "pupils", "later = 2"]
    cells = [new_code_cell(source, id=f"cell{number}") for number, source in enumerate(sources)]
    nbformat.write(new_notebook(cells=cells), tmp_path / "mine.ipynb")
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "mine.ipynb"))
    assert "the cell that begins `# The data`" in run("pupils", cell_id="cell2")[0]
    assert "your answer to 1.4" in run("line.rss", cell_id="cell2")[0]
    assert "further down" in run("later", cell_id="cell2")[0]


def test_a_deleted_cell_is_found_in_the_courses_original(run, tmp_path, monkeypatch):
    path = tmp_path / "exercises" / "01_the_line.ipynb"
    path.parent.mkdir()
    nbformat.write(new_notebook(cells=[new_code_cell("pupils")]), path)
    monkeypatch.setenv("JPY_SESSION_NAME", str(path))
    assert "deleted, so choose Undo Cell Operation" in run("pupils")[0]


def test_the_hints_load_nothing_that_would_slow_a_kernels_start():
    ask = "import sys, labkit_hints; assert not {'labkit', 'numpy', 'pandas'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", ask], check=True)

import subprocess
import sys

import pytest
from nbformat.v4 import new_output

from labkit.cli import main as cli
from labkit.cli.materials import course_root
from labkit.cli.release import ANSWER_SPACE, exercises_from
from labkit.page.errors import LabkitError
from tests.cli.making import code, prose, save

FUNCTION = '''def nested_f(
    reduced,  # SECRET
    full,
):
    # SECRET
    """F for two designs.

    A # in here is not a comment.
    """
    return reduced / full  # SECRET


def bare(x):
    return "SECRET"


lk.check("4.2", nested_f)'''


def solutions(root, *cells):
    title = prose("# Week 4: solutions\n\nMore on these: solutions", "given")
    return save(root / "solutions" / "04_f.ipynb", title, code("import labkit as lk", "given"), *cells)


def released(root, *cells):
    return [cell.source for cell in exercises_from(solutions(root, *cells)).cells[2:]]


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setattr("labkit.cli.source.course_root", lambda: tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("answer", "blank"),
    [
        ('# divide\nnoise = 3\nf = 6 / noise\nlk.check("4.1", f)  # 2', 'f = ...\nlk.check("4.1", f)'),
        ('a, b = 1, 2\nlk.check("4.1", (b, a))', 'b = ...\na = ...\nlk.check("4.1", (b, a))'),
        ('%time 1\nf = 1\nlk.check("4.1", answer=f)', 'f = ...\nlk.check("4.1", answer=f)'),
        ("lk.plot(42)", "# Your code here"),
    ],
)
def test_an_answer_keeps_only_its_checked_names(root, answer, blank):
    assert released(root, code(answer)) == [blank]


def test_a_function_keeps_its_signature_and_docstring(root):
    [blank] = released(root, code(FUNCTION))
    assert blank == (
        'def nested_f(\n    reduced,\n    full,\n):\n    """F for two designs.\n\n'
        '    A # in here is not a comment.\n    """\n    ...\n\n\n'
        'def bare(x): ...\n\n\nlk.check("4.2", nested_f)'
    )


def test_a_name_that_is_answered_twice_is_blank_twice(root):
    answer = code('f = 1\nlk.check("4.1", f)')
    assert released(root, answer, code(answer.source)) == ['f = ...\nlk.check("4.1", f)'] * 2


def test_prose_is_given_dropped_or_left_for_the_student(root):
    cells = [prose("Why?", "given"), prose("Because."), prose("Since.", "why")]
    assert released(root, *cells) == ["Why?", ANSWER_SPACE]


def test_only_the_heading_is_renamed(root):
    assert (
        exercises_from(solutions(root)).cells[0].source == "# Week 4: exercises\n\nMore on these: solutions"
    )


def test_a_given_cell_may_reuse_a_name_for_something_of_its_own(root):
    given = "[x for x in (1, 2)]\nf = lambda x: x\nfor x in (1, 2):\n    print(x)\nx"
    assert released(root, code("x = 1"), code(given, "given"))[1] == given


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([code("x = 1", "givn")], "Did you mean 'given'"),
        ([code("x = 1", "why")], "for a Markdown cell"),
        ([prose("x", "why", "given")], "not also tagged"),
        ([code('lk.check("4.1", 3.2)')], "would show the student 3.2"),
        ([code('t = 1\nlk.check("4.1", (t, t.f))')], "would show the student t.f"),
        ([code('t = 1\nprint(lk.check("4.1", t))')], "stand alone"),
        ([code("t = 1", "given"), code('lk.check("4.1", t)')], "same cell"),
        ([code('t = 1\nlk.check("4.1", t)', "given")], "cannot hold a check"),
        ([code("t = 1"), code("print(t)", "given")], "cell 4: This given cell uses t,"),
        ([code("t = 1"), code("t += 1", "given")], "uses t,"),
        ([code("import os"), code("def f():\n    return os", "given")], "uses os,"),
        ([code("t = (")], "not valid Python"),
    ],
)
def test_a_slip_stops_the_release(root, cells, message):
    with pytest.raises(LabkitError, match=message):
        released(root, *cells)


def test_the_released_file_holds_no_trace_of_the_answers_and_suits_ruff(root):
    shown = code("import numpy as np\n\nprint(1)", "given")
    shown.outputs = [new_output("stream", text="SECRET")]
    written = prose("SECRET")
    written.attachments = {"SECRET.png": {"image/png": ""}}
    path = solutions(root, shown, code(FUNCTION), written, code('f = 1\nlk.check("4.1", f)'), code("2"))

    assert cli.main(["release"]) == 0
    assert "SECRET" not in (root / "exercises" / path.name).read_text()
    settings = ["--no-cache", "--config", str(course_root() / "pyproject.toml"), "exercises"]
    for command in (["check"], ["format", "--check"]):
        subprocess.run([sys.executable, "-m", "ruff", *command, *settings], cwd=root, check=True)


def test_check_writes_nothing_and_fails_until_released(root, capsys):
    solutions(root)
    assert cli.main(["release", "--check"]) == 1
    assert not (root / "exercises").exists()
    assert cli.main(["release", "4"]) == 0
    assert cli.main(["release", "--check"]) == 0
    save(root / "exercises" / "05_gone.ipynb")
    assert cli.main(["release", "--check"]) == 1
    assert "05_gone.ipynb has no solutions" in capsys.readouterr().err


def test_an_unknown_week_lists_those_that_exist(root, capsys):
    solutions(root)
    assert cli.main(["release", "9"]) == 1
    assert "04_f" in capsys.readouterr().err

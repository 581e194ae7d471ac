"""The commands, on an instructor's own course."""

import json
import shutil
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest

import labkit as lk
from labkit.cli import demo, start
from labkit.cli.lesson_explorers import explorers_of
from labkit.cli.main import main
from labkit.cli.materials import RECORD, course_root
from labkit.cli.source import Source, files_in
from tests.cli.making import code, load, prose, save

EXAMPLE = "01_sleep_and_memory.ipynb"


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    folder = tmp_path / "Zoë's stats"
    assert main(["new", str(folder)]) == 0
    monkeypatch.chdir(folder)
    return folder


def append(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(text)


def borrow(course, week):
    append(course / "course/syllabus.toml", f"[[week]]\nnumber = {week}\nborrowed = true\n")


def test_the_example_works(course):
    assert main(["release", "--check"]) == 0
    assert lk.check("1.2", 327).verdict == "correct"  # R: 385.079 - 9.617 * 6
    assert lk.check("1.2", -58).mistake == "no_intercept"
    assert "slept" in str(lk.drill(1, seed=1)) and "15 hours" in str(lk.quiz(1))
    assert "morning, neither, evening" in str(lk.about("sleep"))


@pytest.mark.parametrize("obstacle", ["mine", "mine/essay.txt"])
def test_new_writes_over_nothing(tmp_path, obstacle):
    append(tmp_path / obstacle, "work")
    assert main(["new", str(tmp_path / "mine")]) == 1
    assert list(files_in(tmp_path, ".")) == [obstacle]


def test_a_copy_has_the_listed_weeks_and_what_they_read(course, capsys):
    borrow(course, 19)
    save(course / "notebooks/07_draft.ipynb", code("1"))
    assert main(["copy", "--no-solutions"]) == 0
    assert "does not list the week: notebooks/07_draft.ipynb" in capsys.readouterr().out
    assert set(files_in(course / "my_course", ".")) == {
        *(
            f"{part}/{name}"
            for part in ("notebooks", "exercises")
            for name in (EXAMPLE, "19_practice_logistic.ipynb")
        ),
        *("notebooks/untidy_titanic.csv", "notebooks/untidy_employment.csv"),
        *("course/syllabus.toml", "course/data/catalogue.toml", "course/data/sleep.csv"),
        *("course/week01/checks.py", "course/week01/drills.py", "course/week01/quiz.toml"),
    }


@pytest.mark.parametrize(("place", "words"), [("mine/exercises", []), (".", ["mine"])])
def test_a_copy_is_updated_from_its_own_course_from_anywhere(course, tmp_path, monkeypatch, place, words):
    mine = tmp_path / "mine"
    main(["copy", str(mine)])
    append(course / "course/week01/checks.py", "# newer\n")
    append(mine / "course/week01/quiz.toml", "# my note\n")
    for name in ("drills.py", "quiz.toml"):
        (course / "course/week01" / name).unlink()
    monkeypatch.chdir(tmp_path / place)
    assert main(["copy", *words]) == 0
    assert (mine / "course/week01/checks.py").read_bytes().rstrip().endswith(b"# newer")
    assert set(files_in(mine / "course/week01", ".")) == {"checks.py", "quiz.toml"}
    assert [path.name for path in (mine / "notebooks").iterdir()] == [EXAMPLE]


def test_a_copy_starts_without_its_course_and_follows_a_move(course, tmp_path, monkeypatch, capsys):
    opened = []
    monkeypatch.setattr(start, "open_jupyterlab", lambda *arguments: opened.append(arguments))
    main(["copy", str(tmp_path / "mine")])
    monkeypatch.chdir(tmp_path / "mine")
    course.rename(tmp_path / "moved")
    assert main(["start"]) == 0
    assert "It was not updated" in capsys.readouterr().out
    assert main(["start", "--port", "9000", ".", "--course", "../moved"]) == 0
    assert main(["start"]) == 0
    assert "not updated" not in capsys.readouterr().out
    assert opened == [(tmp_path / "mine", options) for options in ([], ["--port", "9000"], [])]


def test_a_record_of_format_1_is_read_and_its_folder_takes_no_other_course(
    course, tmp_path, monkeypatch, capsys
):
    name = "exercises/01_the_line.ipynb"
    append(tmp_path / "mine" / name, "old")
    append(tmp_path / "mine" / RECORD, json.dumps({"format": 1, "files": {name: sha256(b"old").hexdigest()}}))
    assert main(["copy", str(tmp_path / "mine")]) == 1
    assert "holds another course" in capsys.readouterr().err
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("labkit.cli.copy._trust", lambda notebooks: None)
    assert main(["copy", "mine"]) == 0
    assert (tmp_path / "mine" / name).read_bytes() == (course_root() / name).read_bytes()


@pytest.mark.parametrize("command", ["refresh", "release"])
def test_a_students_copy_is_never_rewritten(course, monkeypatch, capsys, command):
    main(["copy"])
    monkeypatch.chdir(course / "my_course/exercises")
    Path(EXAMPLE).write_text("work")
    assert main([command]) == 1
    assert "is a student's copy" in capsys.readouterr().err
    assert Path(EXAMPLE).read_text() == "work"


def test_refresh_tells_of_a_worked_answer_that_is_wrong(course, capsys):
    save(course / "solutions" / EXAMPLE, prose("# Title"), code("import labkit as lk\nlk.check('1.3', 'a')"))
    assert main(["refresh", f"solutions/{EXAMPLE}"]) == 1
    assert "does not pass its own check of 1.3" in capsys.readouterr().err


@pytest.mark.parametrize(("week", "explorers"), [("2", 1), ("3", 2)])
def test_a_demo_has_the_courses_data_and_borrowed_weeks(course, tmp_path, monkeypatch, week, explorers):
    borrow(course, 3)
    append(course / "course/syllabus.toml", '[[week]]\nnumber = 2\ntitle = "Mine"\n')
    uses_data = "import labkit as lk\nn = len(lk.load('sleep'))\nlk.explore.least_squares(seed=n)"
    save(course / "notebooks/02_mine.ipynb", code(uses_data))
    source = Source.chosen(None)
    lesson = demo.lesson_for(source, week)
    monkeypatch.chdir(demo.write_demo(source, lesson, tmp_path / "demo").parent)
    assert len(explorers_of(Path(lesson.name))) == explorers


@pytest.fixture
def marker(course, tmp_path):
    """Ann's copy is handed in, with code in it that would leave this file behind."""
    ann, marker = tmp_path / "handed_in/ann", tmp_path / "marker"
    main(["copy", str(ann), "--no-solutions"])
    (ann / RECORD).unlink()  # a zip often loses hidden files
    checks = [cell for cell in load(course / "solutions" / EXAMPLE).cells if "lk.check" in cell.source]
    save(ann / "exercises" / EXAMPLE, *checks)
    for name in ("course/week01/checks.py", "numpy.py", "csv.py"):
        append(ann / name, f"open({str(marker)!r}, 'w').close()\n")
    return marker


@pytest.mark.parametrize(
    ("place", "folder"),
    [("ann", "."), ("ann", ".."), ("ann", "exercises"), ("ann/exercises", "."), ("ann/course", "../..")],
)
def test_review_runs_nothing_that_was_handed_in(course, marker, tmp_path, monkeypatch, capsys, place, folder):
    monkeypatch.chdir(tmp_path / "handed_in" / place)
    assert main(["review", folder]) == 1
    assert "may be a student's copy" in capsys.readouterr().err
    assert main(["review", folder, "--course", str(course)]) == 0
    assert "what the slope means" in capsys.readouterr().out
    assert not marker.exists()


def test_review_uses_the_course_that_it_is_typed_in(course, marker, tmp_path, capsys):
    shutil.move(tmp_path / "handed_in", course)
    assert main(["review", "handed_in", "--course", "handed_in/ann"]) == 1
    assert main(["review", "handed_in"]) == 0
    assert "The course is Zoë's stats." in capsys.readouterr().out
    assert not marker.exists()


def test_review_imports_nothing_from_the_working_folder(course, marker, tmp_path):
    command = [sys.executable, "-m", "labkit", "review", ".", "--course", course]
    subprocess.run(command, cwd=tmp_path / "handed_in/ann", check=True)
    assert not marker.exists()

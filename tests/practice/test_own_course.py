"""An instructor's course: what it can add, and what is said of a slip in its files."""

import re
from pathlib import Path

import nbformat
import pytest

import labkit as lk
from labkit.practice import questions
from labkit.practice.course import Course
from labkit.practice.saved import read_folder, standing

GUIDE = (Path(__file__).parents[2] / "docs/reference/syllabus.md").read_text(encoding="utf-8")
SYLLABUS, CATALOGUE = re.findall(r"(?s)```toml\n(.*?)```", GUIDE)
(CHECKS,) = re.findall(r"(?s)```python\n(.*?)```", GUIDE)
# Sxx = 5, Sxy = 4 and Syy = 5, so the model's sum of squares is 3.2, RSS is 1.8 and F is 3.2 / (1.8 / 2).
SLEEP, F = "hours,mood,shift,name\n5,1,night,Al\n6,3,day,Bo\n7,2,day,Cy\n8,4,night,Di\n", 3.56
QUIZ = """
[[question]]
ask = "Ours?"
right = {option = "Yes", why = "It is."}
wrong = [{option = "No", why = "It is."}]
"""
DRILLS = """
from labkit.practice.answers import Number
from labkit.practice.drills.kinds import Task, kind

@kind("halving")
def halving(rng):
    return Task(["Halve 5."], Number(2.5), ["It is 2.5."])
"""


def checks(label):
    return f"""
from labkit.practice.answers import Number
from labkit.practice.questions import question, retired

@question("{label}", "seven")
def seven():
    return Number(7)
"""


FILES = {
    "syllabus.toml": SYLLABUS + '[[extra]]\nnotebook = "00_start"\nprefix = "0"\n',
    "data/sleep.csv": SLEEP,
    "data/catalogue.toml": CATALOGUE,
    "week00/your_turn.py": checks("0a"),
    "week01/checks.py": checks("1.2") + 'retired("1.1")',
    "week01/your_turn.py": checks("1a"),
    "week01/drills.py": DRILLS,
    "week04/checks.py": CHECKS,
    "week04/quiz.toml": QUIZ,
    "scales/checks.py": checks("scales.1"),
}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / "course" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "course" / name).write_text(text, encoding="utf-8")
    for part in ("notebooks", "exercises"):
        (tmp_path / part).mkdir()
    monkeypatch.chdir(tmp_path / "exercises")
    return tmp_path / "course"


def save(path, *verdicts):
    outputs = [nbformat.v4.new_output("display_data", each._repr_mimebundle_()) for each in verdicts]
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(outputs=outputs)]), path)


def test_a_borrowed_week_has_our_content_and_theirs(folder):
    assert lk.check("4.101", F).correct and lk.check("4.3", (2, 893)).correct
    assert lk.check("4.101", 0.2).mistake == "gave_p"
    asked = [question.ask for question in lk.quiz(4).questions]
    assert len(asked) > 6 and asked[-1] == "Ours?"
    assert len(lk.load("big_five")) == 4000
    with pytest.raises(lk.LabkitError, match="no week 3"):
        lk.check("3.1", 1)


def test_a_practice_week_revises_the_weeks_that_it_lists(folder):
    assert lk.drill(5, seed=0).check(2.5).correct and "*F*" in lk.drill(5, seed=1).kind.topic
    assert {question.week for question in lk.quiz(5).questions} == {4}
    assert {term.week for term in lk.cards(5).terms} == {4}
    assert "0 of 0" in str(lk.progress(5))
    with pytest.raises(lk.LabkitError, match="Week 1 has no quiz"):
        lk.quiz(1)
    with pytest.raises(lk.LabkitError, match="Give 1, 4 or 5"):
        lk.drill(2)


def test_two_courses_do_not_share_a_label(folder, monkeypatch):
    assert lk.check("1.2", 7).correct
    monkeypatch.chdir(folder.parents[1])
    assert not lk.check("1.2", 7).correct


def test_a_course_that_is_given_finds_its_own_data_from_anywhere(folder, monkeypatch):
    monkeypatch.chdir(folder.parents[1])
    assert questions.find("4.101", Course.at(folder)).answer.right == pytest.approx(32 / 9)


def test_a_lessons_tasks_are_checked_but_not_counted_and_an_extra_notebook_is(folder):
    verdicts = [lk.check(label, 7) for label in ("0a", "1a", "1.2", "scales.1")]
    assert all(verdict.correct for verdict in verdicts)
    save("work.ipynb", *verdicts)
    course = Course.at(folder)
    reading = read_folder(Path(), course)
    assert not reading.problems
    weeks = standing(reading.work.values(), course)
    assert {week: list(labels) for week, labels in weeks.items()} == {1: ["1.2"], "scales": ["scales.1"]}
    assert "The course: 2 of" in str(lk.progress()) and "Scales: 1 of 1" in str(lk.progress("scales"))


def test_a_retired_label_gets_no_verdict(folder, monkeypatch):
    for shown in (lk.check("1.1", 7), lk.hint("1.1")):
        assert "this exercise has been replaced" in str(shown) and "new copy" in str(shown)
        assert not hasattr(shown, "verdict")
    with monkeypatch.context() as earlier:
        earlier.chdir(folder.parents[1])
        save(folder.parent / "old.ipynb", lk.check("1.1", 7))
    assert "left out 1.1, which the course has since replaced" in str(lk.progress())


def test_reading_handed_in_work_runs_none_of_it(folder):
    save("work.ipynb", lk.check("1.2", 7))
    (folder / "week01/checks.py").write_text("open('ran', 'w')")
    reading = read_folder(folder.parent, Course.built_in())
    assert standing(reading.work.values(), Course.built_in())[1]["1.2"].verdict == "correct"
    assert not Path("ran").exists()


@pytest.mark.parametrize("text", [SLEEP, SLEEP.replace(",", ";"), "\ufeff" + SLEEP + "\n\n"])
def test_their_data_load_and_are_described(folder, text):
    (folder / "data/sleep.csv").write_text(text, encoding="utf-8")
    assert list(lk.load("sleep")["shift"].cat.categories) == ["day", "night"]
    assert "Al, Bo, Cy, Di" in str(lk.about("sleep")) and "Sleep and mood" in str(lk.about())
    (folder / "data/catalogue.toml").unlink()
    assert "day, night" in str(lk.about("sleep"))


def test_numbers_can_be_levels(folder):
    (folder / "data/doses.csv").write_text("dose,y\n10,1\n,2\n5,3\n")
    (folder / "data/catalogue.toml").write_text("[doses]\nlevels.dose = [5, 10]")
    assert list(lk.load("doses")["dose"].cat.codes) == [1, -1, 0]


def test_their_data_cannot_stand_in_for_ours(folder):
    (folder / "data/reading.csv").write_text(SLEEP)
    with pytest.raises(lk.LabkitError, match="reading.csv has the name of one of labkit's own"):
        lk.load("reading")


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("syllabus.toml", "number = 1", "number = one", "cannot be read.*line 4"),
        ("syllabus.toml", "number = 1", 'number = "1"', "1: number must be a whole number"),
        ("syllabus.toml", "number = 1", "number = 5", "lists the week 5 twice"),
        ("syllabus.toml", "number = 4", "number = 40", "2: labkit has no week 40"),
        ("syllabus.toml", "borrowed = true", "", "2: give it a title"),
        ("syllabus.toml", "revises", "revise", "3: 'revise' does not belong here. Did you mean 'revises'"),
        ("syllabus.toml", "[1, 4]", "[1, 3]", "3: it revises 3"),
        ("syllabus.toml", 'prefix = "scales"', 'prefix = "../x"', "1: prefix must be one word"),
        ("data/catalogue.toml", "[sleep]", "[slept]", "slept.*no slept.csv"),
        ("data/catalogue.toml", "columns.hours", "columns.hour", "sleep.*no column 'hour'"),
        ("data/catalogue.toml", '"night"', '"Night"', "sleep.*levels.shift leaves out 'night'"),
        ("data/catalogue.toml", '"night"', '"night", "day"', "sleep.*a level twice"),
        ("data/catalogue.toml", '["day", "night"]', '"day"', "sleep.levels.*shift must be a list"),
        ("data/sleep.csv", SLEEP, "", "must be a plain table"),
        ("week04/checks.py", "mood():", "mood()", "line 7.*SyntaxError"),
        ("week04/checks.py", "~ hours", "~ hour", 'line 8, question "4.101".*hour'),
        ("week04/checks.py", "return Number(", "Number(", 'question "4.101".*must return'),
        ("week04/checks.py", "Number(test.f,", "Number(1, 2,", 'question "4.101".*in brackets'),
        ("week04/checks.py", "Number(test.f,", "Number(test,", 'question "4.101"'),
        ("week04/checks.py", '"gave_p"', '"gave p"', 'question "4.101".*one word'),
        ("week04/checks.py", '"4.101"', "4.101", "line 6.*in quotes"),
        ("week04/checks.py", '"4.101"', '"5.101"', 'line 6.*looks like "4.1"'),
        ("week04/checks.py", '"4.101"', '"4.3"', 'question "4.3".*already has that label'),
        ("week01/checks.py", '"1.1"', '"1.2"', "line 8.*used twice"),
        ("week01/drills.py", "Number(2.5)", "2.5", "drill halving.*must return Task"),
    ],
    ids=lambda text: text[:20],
)
def test_a_slip_names_its_file_and_entry(folder, file, old, new, message):
    assert old in FILES[file]
    (folder / file).write_text(FILES[file].replace(old, new), encoding="utf-8")
    with pytest.raises(lk.LabkitError, match=f"{Path(file).name}.*{message}"):
        lk.about("sleep"), lk.check("4.101", F), lk.check("1.2", 7), lk.drill(1)

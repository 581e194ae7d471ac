"""The record of attempts, and the progress that is read from it."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import labkit as lk
from labkit.cli.main import main
from labkit.cli.refresh import refresh
from labkit.practice import record
from tests.cli.making import code, load, prose, save

ROOT = Path(__file__).parents[2]
WEEK_4 = "04_f_tests.ipynb"
# Copied, run and saved by commit fa56984. Never remake them. 4.1, 4.4 and the write-up are right, and 4.3 is wrong.
RELEASED = ROOT / "tests" / "cases" / "released_folder"
WRITE_UP = "The two predictors improved the model, F(2, 893) = 25.63, p < .001, ΔR² = .044."


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for part in ("notebooks", "exercises", "solutions"):
        (tmp_path / part).mkdir()
        shutil.copy(ROOT / part / WEEK_4, tmp_path / part)
    shutil.copy(RELEASED / "labkit-copied.json", tmp_path / ".labkit-copied.json")
    monkeypatch.chdir(tmp_path / "exercises")
    return tmp_path


@pytest.fixture
def released(folder):
    return Path(shutil.copy(RELEASED / "04_f_tests.json", folder / "exercises" / WEEK_4))


def clear(notebook):
    cells = load(notebook).cells
    for cell in cells:
        if cell.cell_type == "code":
            cell.outputs = []
    save(notebook, *cells)


def write_up(text):
    jobs, baseline = lk.load("job_search"), "depression_post ~ depression_pre + age + sex"
    test = lk.f_test(lk.lm(baseline, jobs), lk.lm(f"{baseline} + hardship + self_efficacy", jobs))
    return lk.check_report(text, test, exercise="4.12")


def counts():
    """Week 4's right and wrong answers, on which both views must agree."""
    week = str(lk.progress(4))
    row = re.search(r"^ *4 +(\d+) +(\d+) ", str(lk.progress()), re.MULTILINE)
    assert (int(row[1]), int(row[2])) == (week.count("✓ correct"), week.count("✗ not yet"))
    return int(row[1]), int(row[2])


def test_the_record_holds_attempts_and_no_answers(folder):
    for answer in ((893, 2), (2, 893), ...):
        lk.check("4.3", answer)
    write_up(WRITE_UP)
    lines = [json.loads(line) for line in (folder / record.FILE).read_text().strip().splitlines()]
    assert [list(line.values())[1:] for line in lines] == [
        ["check", "4.3", "not yet", "swapped_df"],
        ["check", "4.3", "correct", None],
        ["write-up", "4.12", "correct", None],
    ]
    assert counts() == (2, 0)


def test_a_week_is_not_finished_until_its_write_up_is(folder):
    for number in {*range(1, 20)} - {12}:
        record.note("check", f"4.{number}", "correct")
    assert "Next: 4.12, the write-up" in str(lk.progress())
    write_up(WRITE_UP.replace("25.63", "52.63"))
    assert counts() == (18, 1) and "finished" not in str(lk.progress())
    write_up(WRITE_UP)
    assert all("Week 4 is finished" in str(page) for page in (lk.progress(), lk.progress(4)))
    assert "Next: 5." in str(lk.progress(4))


@pytest.mark.parametrize("label", [4.12, "4.3", "77.1", "four"])
def test_a_write_up_cannot_take_another_label(label):
    with pytest.raises(lk.LabkitError, match="exercise="):
        lk.check_report(..., ..., exercise=label)


def test_progress_links_to_the_exercise(folder):
    lk.check("4.3", (893, 2))
    for page in (lk.progress(), lk.progress(4)):
        assert f'href="{WEEK_4}#4.3-Degrees-of-freedom"' in page._repr_html_()
        assert f'href="{WEEK_4}#4.4-The-incremental-F"' in page._repr_html_()


def test_a_damaged_line_costs_only_itself(folder):
    lk.check("4.3", (2, 893))
    with (folder / record.FILE).open("ab") as file:
        file.write(b'\n[]\n\xff\x00\n{"time": 3}\n{"time": "2027-01-0')
    lk.check("4.4", 25.63)
    assert [each.item for each in record.attempts()] == ["4.3", "4.4"]


def test_a_record_that_cannot_be_written_costs_only_the_record(folder):
    (folder / record.FILE).mkdir()
    assert lk.check("4.3", (2, 893)).correct
    assert counts() == (1, 0) and "not being recorded" in str(lk.progress())


def test_two_kernels_write_at_once(folder):
    work = "from labkit.practice.record import note\ninput()\nfor n in range(300): note('quiz', str(n), 'correct')"
    kernels = [subprocess.Popen([sys.executable, "-c", work], stdin=subprocess.PIPE) for _ in range(2)]
    for kernel in kernels:
        kernel.stdin.write(b"\n")
        kernel.stdin.close()
    assert [kernel.wait() for kernel in kernels] == [0, 0]
    assert sorted(int(each.item) for each in record.attempts()) == sorted([*range(300)] * 2)


def test_the_solutions_neither_add_to_the_record_nor_read_it(folder, monkeypatch):
    lk.check("4.4", 25.63)
    monkeypatch.chdir(folder / "solutions")
    lk.check("4.3", (893, 2))
    assert "Week 4: 0 of 19" in str(lk.progress(4)) and "href" not in lk.progress(4)._repr_html_()
    monkeypatch.chdir(folder / "exercises")
    monkeypatch.setenv("JPY_SESSION_NAME", str(save(Path("a.ipynb"), prose("# Week 4, F-tests: solutions"))))
    lk.check("4.3", (2, 893))
    assert [each.item for each in record.attempts(folder)] == ["4.4"]


def test_refresh_and_the_courses_source_keep_no_record(folder):
    refresh(save(folder / "notebooks" / "a.ipynb", code('import labkit as lk\nlk.check("4.3", (2, 893))')))
    (folder / ".labkit-copied.json").unlink()
    lk.check("4.3", (2, 893))
    assert counts() == (1, 0) and not (folder / record.FILE).exists()


@pytest.mark.parametrize("first", ["progress", "check", "copy"])
def test_a_released_notebooks_verdicts_outlive_its_outputs(folder, released, first, monkeypatch):
    if first == "copy":
        monkeypatch.setenv("JUPYTER_DATA_DIR", str(folder / ".jupyter"))
        assert main(["copy", str(folder)]) == 0
    elif first == "check":
        lk.check("4.4", 25.63)
    else:
        assert counts() == (3, 1)
    clear(released)
    assert counts() == (3, 1) and "The two are swapped" in str(lk.progress())


def test_a_mended_mistake_stays_mended_when_the_old_notebook_is_saved(released):
    lk.check("4.3", (2, 893))
    os.utime(released, (time.time() + 60,) * 2)
    assert counts() == (4, 0)


def test_an_old_tick_does_not_hide_a_new_mistake(released):
    lk.check("4.4", 1.0)
    released.touch()
    assert counts() == (2, 2)


def test_work_brought_from_another_computer_counts(folder):
    lk.check("4.4", 1.0)
    time.sleep(0.05)  # a file's clock is coarse
    shutil.copy(RELEASED / "04_f_tests.json", "from the library.ipynb")
    assert counts() == (3, 1)
    before = (folder / record.FILE).read_bytes()
    assert counts() == (3, 1) and (folder / record.FILE).read_bytes() == before

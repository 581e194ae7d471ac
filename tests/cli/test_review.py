"""`labkit review` and `lk.progress()`, which share one reader of saved notebooks."""

import csv
import json
import os
import random
import shutil
from pathlib import Path

import pytest
from nbformat.v4 import new_output

import labkit as lk
from labkit.cli.main import main
from labkit.cli.review import review
from labkit.practice import saved
from labkit.practice.course import Course
from tests.cli.making import code, load, save

ROOT = Path(__file__).parents[2]
WEEK_4 = "04_f_tests.ipynb"
# Saved by JupyterLab. Never remake it: every later release must read it as it is.
FORMAT_1 = ROOT / "tests" / "cases" / "saved_format_1.json"
posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows has no such files")


def checked(label, verdict, mistake=None, run=1, **edits):
    cell = code(f'lk.check("{label}", answer)')
    record = {"format": 1, "question": label, "verdict": verdict, "mistake": mistake} | edits
    cell.outputs, cell.execution_count = [new_output("display_data", {saved.RECORD_TYPE: record})], run
    return cell


def copy(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    return shutil.copy(source, target)


def own_copy(target):
    copy(FORMAT_1, target)
    target.write_text(json.dumps(json.loads(FORMAT_1.read_bytes()) | {"metadata": {"of": str(target)}}))


def course(folder):
    for part in ("notebooks", "exercises", "solutions"):
        copy(ROOT / part / WEEK_4, folder / part / WEEK_4)
    return folder


def verdicts(folder, label="4.3", **options):
    return [
        weeks[4][label].verdict for weeks in review(folder, Course.built_in(), **options).students.values()
    ]


def printed(capsys, *words, status=0):
    assert main(["review", *map(str, words)]) == status
    return " ".join("".join(capsys.readouterr()).split())


def test_a_class_is_counted_and_its_mistakes_named(tmp_path, capsys):
    for name in ("a.ipynb", "monday/B.IPYNB", "monday/c.ipynb.json"):
        own_copy(tmp_path / name)
    for name in (".ipynb_checkpoints/a-checkpoint.ipynb", "._a.ipynb", "__MACOSX/a.ipynb"):
        copy(FORMAT_1, tmp_path / name)
    save(tmp_path / "d.ipynb", checked("4.3", "correct"), checked("1.1", "correct"))
    copy(ROOT / "exercises" / WEEK_4, tmp_path / "never run.ipynb")
    copy(ROOT / "notebooks" / WEEK_4, tmp_path / "lesson.ipynb")
    text = printed(capsys, tmp_path)
    assert "Week 1: 1 student " in text and "Week 4: 5 students" in text and "no checks: lesson.ipynb" in text
    assert "4.3 degrees of freedom 1 3 1" in text
    assert f"4.3, swapped_df: 3 students {str(lk.check('4.3', (893, 2))).partition('not yet. ')[2]}" in text


def test_the_latest_answer_in_a_notebook_wins(tmp_path):
    cells = [checked("4.3", "correct", run=7), checked("4.3", "not yet", run=5)]
    save(tmp_path / "a.ipynb", *cells, checked("4.3", "not attempted", run=9))
    save(tmp_path / "b.ipynb", checked("4.3", "correct"), checked("4.3", "not yet"))
    assert verdicts(tmp_path) == ["correct", "not yet"]


def test_a_course_folder_is_one_student_whose_last_save_wins(tmp_path):
    for student, times in {"a": (1, 2), "b": (2, 1)}.items():
        folder = course(tmp_path / student)
        for verdict, time in zip(("correct", "not yet"), times, strict=True):
            os.utime(save(folder / "exercises" / f"{verdict}.ipynb", checked("4.3", verdict)), (time, time))
    assert verdicts(tmp_path) == ["not yet", "correct"]


def test_by_folder_joins_each_folders_notebooks(tmp_path):
    for name in ("a/one.ipynb", "a/more/two.ipynb", "b/one.ipynb"):
        own_copy(tmp_path / name)
    assert (len(verdicts(tmp_path)), len(verdicts(tmp_path, by_folder=True))) == (3, 2)


def test_no_solutions_count_however_they_are_disguised(tmp_path):
    for path in (ROOT / "solutions").glob("*.ipynb"):
        untitled, untagged = load(path).cells[1:], load(path).cells
        for cell in untagged:
            cell.metadata = {}
        save(tmp_path / f"untitled {path.name}", *untitled)
        save(tmp_path / f"untagged {path.name}", *untagged)
    reading = saved.read_folder(tmp_path, Course.built_in())
    assert not reading.work and len(reading.solutions) == len(list(tmp_path.iterdir())) > 0


def test_own_work_counts_in_a_folder_called_solutions_and_with_a_pasted_cell(tmp_path):
    pasted = load(ROOT / "solutions" / WEEK_4).cells[6]
    pasted.id = "pasted"
    own = load(ROOT / "exercises" / WEEK_4).cells
    save(tmp_path / "solutions" / "my solutions.ipynb", *own, pasted, checked("4.3", "correct"))
    assert verdicts(tmp_path) == ["correct"]


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b'{"cells": [',
        b"\xff\xfe{\x00",
        b"[" * 50_000,
        b"[]",
        b'{"cells": [3]}',
        b'{"cells": []}' + b" " * 10**6,
    ],
    ids=["empty", "cut short", "UTF-16", "deep", "list", "odd cell", "huge"],
)
def test_a_bad_file_is_named_and_skipped(tmp_path, capsys, monkeypatch, content):
    monkeypatch.setattr(saved, "MOST_MEGABYTES", 1)
    copy(FORMAT_1, tmp_path / "good.ipynb")
    (tmp_path / "bad.ipynb").write_bytes(content)
    text = printed(capsys, tmp_path)
    assert "bad.ipynb: skipped" in text and "Week 4: 1 student " in text


def test_edited_records_and_unknown_questions_are_named(tmp_path, capsys):
    cells = [checked("4.3", "A+"), checked("4.4", "correct", format=2), checked("4.5", "not yet", "\x1b[2J")]
    cells += [checked("4.99", "correct"), checked("77.1", "correct"), checked("4.6", "not yet", "retired")]
    save(tmp_path / "a.ipynb", *cells)
    text = printed(capsys, tmp_path)
    assert "3 check records" in text and "4.99 and 77.1" in text and "4.6, retired: 1 student" in text
    assert verdicts(tmp_path) == ["not attempted"]


def test_no_edit_to_a_notebook_stops_the_review(tmp_path):
    chance = random.Random(1)
    for number in range(200):
        notebook = part = json.loads(FORMAT_1.read_bytes())
        while True:
            key = chance.choice(list(part) if isinstance(part, dict) else range(len(part)))
            if not (part[key] and isinstance(part[key], dict | list)) or chance.random() < 0.15:
                break
            part = part[key]
        part[key] = chance.choice([None, 3, "x", [], {}, [[]], {"a": []}, True])
        (tmp_path / f"{number}.ipynb").write_text(json.dumps(notebook))
    reading = review(tmp_path, Course.built_in()).reading
    assert len({*reading.work, *reading.unchecked, *(path for path, _ in reading.problems)}) == 200


@posix_only
def test_links_pipes_and_control_characters(tmp_path, capsys):
    copy(FORMAT_1, tmp_path / "a.ipynb")
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "twice.ipynb").symlink_to(tmp_path / "a.ipynb")
    os.mkfifo(tmp_path / "pipe.ipynb")
    (tmp_path / "\x1b[2J\u202e.ipynb").touch()
    text = printed(capsys, tmp_path)
    assert text.count("skipped") == 4 and "1 student " in text and text.isprintable()


def test_the_spreadsheet_keeps_names_as_text(tmp_path, capsys):
    for name in ("=1+1.ipynb", "007/é;=2.ipynb"):
        own_copy(tmp_path / name)
    printed(capsys, tmp_path, "--by-folder", "--csv", tmp_path / "out.csv")
    content = (tmp_path / "out.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(content.decode("utf-8-sig").splitlines()))
    assert [
        (row["student"], row["file"], row["verdict"], row["mistake"])
        for row in rows
        if row["exercise"] == "3"
    ] == [
        ("./007", "./007/é;'=2.ipynb", "wrong", "swapped_df"),
        ("./=1+1.ipynb", "./=1+1.ipynb", "wrong", "swapped_df"),
    ]


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.ipynb", "end in .csv"), ("old.csv", "already exists"), ("no/new.csv", "could not")],
)
def test_the_spreadsheet_replaces_nothing(tmp_path, capsys, name, message):
    files = [Path(copy(FORMAT_1, tmp_path / each)) for each in ("a.ipynb", "old.csv")]
    assert message in printed(capsys, tmp_path, "--csv", tmp_path / name, status=1)
    assert all(file.read_bytes() == FORMAT_1.read_bytes() for file in files)


def test_a_missing_or_empty_folder_is_refused(tmp_path, capsys):
    assert "no folder" in printed(capsys, tmp_path / "gone", status=1)
    assert "nothing to review" in printed(capsys, tmp_path, status=1)


def test_progress_finds_the_course_and_says_what_to_revisit(tmp_path, monkeypatch):
    monkeypatch.chdir(course(tmp_path) / "exercises")
    assert "The course: 0 of" in str(lk.progress()) and "Next: 1.1" in str(lk.progress())
    copy(FORMAT_1, tmp_path / "exercises" / "a & b.ipynb")
    text = str(lk.progress())
    assert "The course: 1 of" in text and "4.3, degrees of freedom, in exercises/a & b.ipynb" in text
    assert "Next: 4.5" in text and "a &amp; b" in lk.progress()._repr_html_()
    assert text == str(lk.progress(folder=str(tmp_path)))


def test_progress_outside_a_course_folder_asks_for_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for options in ({}, {"folder": 3}, {"week": 4, "folder": "."}):
        with pytest.raises(lk.LabkitError, match="folder="):
            lk.progress(**options)

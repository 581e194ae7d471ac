import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit.course.student_folder import RECORD, Outcome, update
from labkit.errors import LabkitError

LESSON = "notebooks/04_f.ipynb"
FILES = [LESSON, "notebooks/files/mine.csv", "exercises/04_f.ipynb", "solutions/04_f.ipynb"]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


@pytest.fixture
def root(tmp_path):
    for name in [*FILES, "notebooks/.ipynb_checkpoints/04_f.ipynb"]:
        write(tmp_path / "course" / name, "first")
    return tmp_path / "course"


@pytest.fixture
def folder(root):
    update(root / "my_course", root)
    return root / "my_course"


def test_everything_is_copied_once(root, tmp_path):
    assert update(tmp_path / "new" / "deep", root) == dict.fromkeys(FILES, Outcome.COPIED)
    assert update(tmp_path / "new" / "deep", root) == dict.fromkeys(FILES, Outcome.CURRENT)
    assert json.loads((tmp_path / "new" / "deep" / RECORD).read_text())["format"] == 1


@pytest.mark.parametrize(
    ("theirs", "ours", "outcome", "left"),
    [
        ("first", "second", Outcome.UPDATED, "second"),
        ("work", "first", Outcome.KEPT, "work"),
        ("work", "second", Outcome.KEPT_OVER_NEWER, "work"),
        ("", "second", Outcome.KEPT_OVER_NEWER, ""),
    ],
)
def test_only_an_untouched_file_is_replaced(root, folder, theirs, ours, outcome, left):
    write(folder / LESSON, theirs)
    write(root / LESSON, ours)
    assert update(folder, root)[LESSON] is outcome
    update(folder, root)
    assert (folder / LESSON).read_text() == left


def test_a_deleted_folder_is_restored(root, folder):
    shutil.rmtree(folder / "notebooks")
    assert update(folder, root)[LESSON] is Outcome.RESTORED
    assert (folder / LESSON).read_text() == "first"


def test_a_file_that_leaves_the_course_stays_with_the_student(root, folder):
    (root / LESSON).unlink()
    update(folder, root, ["notebooks", "exercises"])
    assert all((folder / name).exists() for name in FILES)


@pytest.mark.parametrize(
    "record", [b"", b"\xff\x00", b"[]", b'{"format": "x"}', b'{"format": 1, "files": 3}']
)
def test_a_damaged_record_loses_nothing_and_is_mended(root, folder, record):
    write(folder / LESSON, "work")
    (folder / RECORD).write_bytes(record)
    update(folder, root)
    for name in FILES:
        write(root / name, "second")
    update(folder, root)
    assert [(folder / name).read_text() for name in FILES] == ["work", "second", "second", "second"]


def test_a_record_from_a_newer_course_is_left_alone(root, folder):
    write(folder / RECORD, '{"format": 2}')
    with pytest.raises(LabkitError, match="newer version"):
        update(folder, root)
    assert (folder / RECORD).read_text() == '{"format": 2}'


@pytest.mark.parametrize("place", [".", "notebooks", "solutions/mine", "exercises/.."])
def test_the_courses_own_folders_are_refused(root, place):
    before = sorted(root.rglob("*"))
    with pytest.raises(LabkitError, match="course's own files"):
        update(root / place, root)
    assert sorted(root.rglob("*")) == before


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(["work", "delete", "publish", "forget", "start"]), max_size=12))
def test_no_order_of_events_loses_work(events):
    with TemporaryDirectory() as scratch:
        root, folder = Path(scratch) / "course", Path(scratch) / "mine"
        write(root / LESSON, "first")
        work = None
        for number, event in enumerate([*events, "start"]):
            if event == "work":
                write(folder / LESSON, work := f"work {number}")
            elif event == "delete":
                (folder / LESSON).unlink(missing_ok=True)
                work = None
            elif event == "publish":
                write(root / LESSON, f"version {number}")
            elif event == "forget":
                (folder / RECORD).unlink(missing_ok=True)
            else:
                update(folder, root)
        if work or "forget" not in events:
            assert (folder / LESSON).read_text() == (work or (root / LESSON).read_text())

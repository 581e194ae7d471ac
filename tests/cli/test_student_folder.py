import json
import shutil
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit.cli import student_folder
from labkit.cli.materials import course_root
from labkit.cli.source import Source
from labkit.cli.student_folder import RECORD, Outcome
from labkit.page.errors import LabkitError
from labkit.page.whole_file import write_whole
from tests.browser.lab import browser_page, command, jupyterlab, open_notebook

LESSON = "notebooks/04_f.ipynb"
FILES = [LESSON, "notebooks/files/mine.csv", "exercises/04_f.ipynb", "solutions/04_f.ipynb"]


def update(folder, root, **options):
    return student_folder.update(folder, Source(root, is_built_in=True), **options)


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
    update(folder, root, solutions=False)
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


@contextmanager
def failing_after(writes, error):
    allowed = iter(range(writes))

    def write_or_fail(path, content):
        if next(allowed, None) is None:
            raise error
        write_whole(path, content)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(student_folder, "write_whole", write_or_fail)
        yield


@pytest.mark.parametrize("writes", range(len(FILES) + 2))
def test_interrupted_copies_leave_no_file_counted_as_the_students(root, tmp_path, writes):
    for version, allowed in (("second", writes), ("third", 2), ("fourth", writes)):
        with failing_after(allowed, KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
            update(tmp_path / "mine", root)
        for name in FILES:
            write(root / name, version)
    update(tmp_path / "mine", root)
    assert {(tmp_path / "mine" / name).read_text() for name in FILES} == {"fourth"}


@pytest.mark.parametrize("has_record", [True, False])
def test_with_nothing_to_copy_the_disk_need_not_be_writable(root, folder, has_record):
    write(folder / LESSON, "work")
    if not has_record:
        (folder / RECORD).unlink()
    with failing_after(0, OSError("Read-only file system")):
        assert update(folder, root) == {**dict.fromkeys(FILES, Outcome.CURRENT), LESSON: Outcome.KEPT}


@pytest.fixture
def real_lesson(root, folder):
    """A stored lesson in the student's folder, with the record that the first release wrote."""
    content = (course_root() / "notebooks/00_start_here.ipynb").read_bytes()
    for place in (root, folder):
        (place / LESSON).write_bytes(content)
    write(folder / RECORD, json.dumps({"format": 1, "files": {LESSON: sha256(content).hexdigest()}}))
    return folder / LESSON


def test_a_notebook_that_jupyterlab_only_opened_and_saved_is_updated(chromium, root, folder, real_lesson):
    with jupyterlab(folder) as server, browser_page() as page:
        open_notebook(page, server, LESSON)
        page.wait_for_function("window.jupyterapp.shell.currentWidget.model.metadata.language_info.version")
        command(page, "docmanager:save")
    assert real_lesson.read_bytes() != (root / LESSON).read_bytes()
    assert update(folder, root)[LESSON] is Outcome.CURRENT
    write(root / LESSON, "second")
    assert update(folder, root)[LESSON] is Outcome.UPDATED


@pytest.mark.parametrize(
    ("change", "is_work"),
    [
        ({}, False),
        ({"metadata": {"scrolled": True, "jupyter": {"source_hidden": True}}}, False),
        ({"source": ["my answer"]}, True),
        ({"outputs": [{"output_type": "stream", "name": "stdout", "text": ["Right"]}]}, True),
        ({"execution_count": 99}, True),
        ({"metadata": {"tags": ["ask about this"]}}, True),
        ({"metadata": None}, True),
    ],
)
def test_only_jupyters_own_notes_are_overlooked(root, folder, real_lesson, change, is_work):
    notebook = json.loads(real_lesson.read_bytes())
    notebook["metadata"]["language_info"]["version"] = "3.12.1"
    next(cell for cell in notebook["cells"] if cell["cell_type"] == "code").update(change)
    write(real_lesson, json.dumps(notebook))
    write(root / LESSON, "second")
    assert update(folder, root)[LESSON] is (Outcome.KEPT_OVER_NEWER if is_work else Outcome.UPDATED)
    assert real_lesson.read_text() == (json.dumps(notebook) if is_work else "second")


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(["work", "delete", "publish", "forget", "start", 1, 2]), max_size=12))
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
            elif event == "start":
                update(folder, root)
            else:
                with failing_after(event, KeyboardInterrupt), suppress(KeyboardInterrupt):
                    update(folder, root)
        if work or "forget" not in events:
            assert (folder / LESSON).read_text() == (work or (root / LESSON).read_text())

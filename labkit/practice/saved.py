"""Read the verdicts that `check` left in saved notebooks. Nothing in a notebook is run."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mode
from typing import Any

from labkit.page.errors import LabkitError, counted, listing
from labkit.page.wording import as_text
from labkit.practice import questions
from labkit.practice.answers import NOT_ATTEMPTED
from labkit.practice.cells import RECORD_FORMAT as RECORD_FORMAT
from labkit.practice.cells import RECORD_TYPE as RECORD_TYPE
from labkit.practice.cells import REFUSALS, WRITE_UP, Trace, traces
from labkit.practice.course import Course, unit_of

MOST_MEGABYTES = 100
_NOTEBOOK_NAME = re.compile(r"\.ipynb(\.json|\.txt)?\Z", re.IGNORECASE)  # some browsers add an ending
_SOLUTIONS_TITLE = re.compile(r"# Week \d+, .*: solutions")


@dataclass(frozen=True)
class Attempt:
    """Where a student stands on one question, and the notebook that says so."""

    verdict: str
    mistake: str | None
    path: Path
    order: tuple[bool, int, int, int]  # the greatest is the latest: judged, saved, run, place on the page
    is_answered: bool = False  # true even if no verdict was saved


class Unreadable(Exception):
    """The message says why a file was skipped."""


@dataclass
class Reading:
    """What a folder holds. Paths are relative to it."""

    work: dict[Path, dict[str, Attempt]] = field(default_factory=dict)
    write_ups: dict[Path, dict[int | str, Attempt]] = field(default_factory=dict)  # by notebook, then week
    solutions: list[Path] = field(default_factory=list)
    unchecked: list[Path] = field(default_factory=list)  # lessons, and any other notebook with no checks
    problems: list[tuple[Path, str]] = field(default_factory=list)
    _labels: dict[int | str, dict[str, questions.Question | None]] = field(default_factory=dict)

    @contextmanager
    def skipping(self, path: Path) -> Iterator[None]:
        try:
            yield
        except Unreadable as reason:
            self.problems.append((path, f"skipped, because {reason}"))

    def add(self, path: Path, content: bytes, saved: int, course: Course) -> None:
        """Read one notebook, which was saved at that time."""
        try:
            cells = json.loads(content.decode("utf-8-sig"))["cells"]
            if _is_solutions(cells, course):
                self.solutions.append(path)
                return
            found, invalid = traces(cells)
        except UnicodeDecodeError:
            raise Unreadable("it is not UTF-8 text, as a notebook is") from None
        except (ValueError, RecursionError):
            raise Unreadable("it is damaged") from None
        except (AttributeError, KeyError, TypeError):
            raise Unreadable("it is not laid out as a notebook") from None
        # A lesson's own tasks, such as "4a", are for the student alone, and are not counted.
        asked = {each.label for each in found if re.fullmatch(questions.EXERCISE, each.label)}
        labels: dict[str, questions.Question | None] = {}
        for unit in set(map(unit_of, asked)):
            if unit not in self._labels:
                is_set = unit in questions.with_exercises(course)
                self._labels[unit] = questions.labels_of(unit, course) if is_set else {}
            labels |= self._labels[unit]
        if unknown := sorted(asked - labels.keys()):
            self.problems.append((path, f"left out {listing(unknown)}, which this course does not check"))
        if replaced := sorted(label for label in asked & labels.keys() if not labels[label]):
            self.problems.append((path, f"left out {listing(replaced)}, which the course has since replaced"))
        if invalid:
            records = counted(invalid, "check record")
            self.problems.append((path, f"left out {records}, edited or from a newer labkit"))
        attempts = latest(
            (each.label, _attempt(each, labels.get(each.label), path, saved, place))
            for place, each in enumerate(found)
            if labels.get(each.label) or each.label == WRITE_UP
        )
        write_up = attempts.pop(WRITE_UP, None)
        if not attempts:
            self.unchecked.append(path)
            return
        self.work[path] = attempts
        if write_up:
            self.write_ups[path] = {mode(map(unit_of, attempts)): write_up}


def read_folder(folder: Path, course: Course) -> Reading:
    """Read every notebook in a folder and its subfolders. Only `course` is ever run, and nothing in `folder`."""
    reading = Reading()
    for path in filter(is_notebook, files_in(folder, reading)):
        with reading.skipping(path):
            reading.add(path, *contents(folder / path), course)
    return reading


def latest(attempts: Iterable[tuple[str, Attempt]]) -> dict[str, Attempt]:
    """Each question's latest attempt.

    A verdict beats an answer with none, which beats a blank. Then the notebook saved last wins, then the cell
    run last, then the lowest cell.
    """
    return dict(sorted(attempts, key=lambda pair: (pair[1].is_answered, pair[1].order)))


def standing(notebooks: Iterable[dict[str, Attempt]], course: Course) -> dict[int | str, dict[str, Attempt]]:
    """One student's attempt at every question of each week that they have a notebook for."""
    attempts = latest(pair for notebook in notebooks for pair in notebook.items())
    paths = {unit_of(label): attempt.path for label, attempt in attempts.items()}
    return {
        week: {label: attempts.get(label) or _blank(paths[week]) for label in questions.of_week(week, course)}
        for week in course.units
        if week in paths
    }


def message_for(question: questions.Question, mistake: str | None) -> str:
    """What `check` says about a recorded mistake, or nothing if the question has none of that name."""
    if mistake is None:
        return ""
    otherwise = REFUSALS[mistake][1] if mistake in REFUSALS else ""
    return next((each.message for each in question.answer.mistakes if each.name == mistake), otherwise)


def is_course_folder(folder: Path) -> bool:
    return (folder / "notebooks").is_dir() and (folder / "exercises").is_dir()


def printable(text: object) -> str:
    """A file's name with its control characters spelt out, so that it cannot redraw a terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in str(text))


def is_notebook(path: Path) -> bool:
    return _NOTEBOOK_NAME.search(path.name) is not None


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"  # checkpoints, and macOS's ._ files


def files_in(folder: Path, reading: Reading) -> list[Path]:
    """Every ordinary file that is not hidden. What cannot be listed goes in the reading's problems."""
    if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        raise LabkitError(
            f"There is no folder {printable(folder)}. Name the folder that holds the notebooks."
        )
    paths, waiting = [], [Path()]
    while waiting:
        here = waiting.pop()
        try:
            entries = sorted(os.scandir(folder / here), key=lambda entry: entry.name)
        except OSError as error:
            reading.problems.append((here, f"skipped, because it cannot be opened ({error.strerror})"))
            continue
        for entry in entries:
            path = here / entry.name
            if is_hidden(entry.name):
                continue
            if entry.is_dir(follow_symlinks=False):
                waiting.append(path)
            elif entry.is_file(follow_symlinks=False):
                paths.append(path)
            else:
                reading.problems.append((path, "skipped, because it is a link or a special file"))
    return sorted(paths)


def contents(path: Path) -> tuple[bytes, int]:
    """A notebook's bytes, and when it was saved."""
    try:
        details = path.stat()
        if details.st_size > MOST_MEGABYTES * 10**6:
            raise Unreadable(f"it is larger than {MOST_MEGABYTES} MB")
        return path.read_bytes(), details.st_mtime_ns
    except OSError as error:
        raise Unreadable(f"it cannot be opened ({error.strerror})") from None


def _is_solutions(cells: list[dict[str, Any]], course: Course) -> bool:
    """Told by content, since names change. A few cells pasted from the solutions are not enough."""
    tagged = sum(bool({"given", "why"} & set(cell.get("metadata", {}).get("tags", []))) for cell in cells)
    first_lines = ("".join(cell.get("source", "")).lstrip().partition("\n")[0].strip() for cell in cells)
    of_extras = {f"# {extra.title}: solutions" for extra in course.extras}
    is_titled = any(_SOLUTIONS_TITLE.fullmatch(line) or line in of_extras for line in first_lines)
    return is_titled or tagged > len(cells) / 2


def _attempt(
    trace: Trace, question: questions.Question | None, path: Path, saved: int, place: int
) -> Attempt:
    is_judged, mistake = trace.verdict != NOT_ATTEMPTED, trace.mistake
    if question and (said := trace.said.split()):
        messages = ((each.name, as_text(each.message).split()) for each in question.answer.mistakes)
        mistake = next((name for name, words in messages if said[: len(words)] == words), None)
    order = (is_judged, saved, trace.run, place)
    return Attempt(trace.verdict, mistake, path, order, is_judged or trace.is_answered)


def _blank(path: Path) -> Attempt:
    return Attempt(NOT_ATTEMPTED, None, path, (False, 0, 0, 0))

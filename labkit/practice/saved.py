"""Read the verdicts that `check` left in saved notebooks. Nothing in a notebook is run."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from labkit.page.errors import LabkitError, counted, listing
from labkit.practice import questions
from labkit.practice.answers import CORRECT, MISTAKE_NAME, NOT_ATTEMPTED, NOT_YET
from labkit.practice.course import Course, unit_of

# A saved notebook is the only record of a student's progress. Every later release must read this format.
RECORD_TYPE = "application/vnd.labkit.check+json"
RECORD_FORMAT = 1

MOST_MEGABYTES = 100
_NOTEBOOK_NAME = re.compile(r"\.ipynb(\.json|\.txt)?\Z", re.IGNORECASE)  # some browsers add an ending
_LABEL = f"{questions.EXERCISE}|{questions.YOUR_TURN}"
_CHECK_CALL = re.compile(rf"""\bcheck\(\s*["']({_LABEL})["']""")
_SOLUTIONS_TITLE = re.compile(r"# Week \d+, .*: solutions")


@dataclass(frozen=True)
class Attempt:
    """Where a student stands on one question, and the notebook that says so."""

    verdict: str
    mistake: str | None
    path: Path
    order: tuple[bool, int, int, int]  # the greatest is the latest: answered, saved, run, place on the page


@dataclass
class Reading:
    """What a folder holds. Paths are relative to it."""

    work: dict[Path, dict[str, Attempt]] = field(default_factory=dict)
    solutions: list[Path] = field(default_factory=list)
    unchecked: list[Path] = field(default_factory=list)  # lessons, and any other notebook with no checks
    problems: list[tuple[Path, str]] = field(default_factory=list)


class _Unreadable(Exception):
    """The message says why a file was skipped."""


def read_folder(folder: Path, course: Course) -> Reading:
    """Read every notebook in a folder and its subfolders. Only `course` is ever run, and nothing in `folder`."""
    if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        raise LabkitError(
            f"There is no folder {printable(folder)}. Name the folder that holds the notebooks."
        )
    reading = Reading()
    units = set(questions.with_exercises(course))
    for path in _notebook_paths(folder, reading):
        try:
            cells, saved = _open(folder / path)
            if _is_solutions(cells, course):
                reading.solutions.append(path)
                continue
            found, invalid = _attempts(cells, path, saved)
        except _Unreadable as reason:
            reading.problems.append((path, f"skipped, because {reason}"))
            continue
        except (AttributeError, KeyError, TypeError):
            reading.problems.append((path, "skipped, because it is not laid out as a notebook"))
            continue
        # A lesson's own tasks, such as "4a", are for the student alone, and are not counted.
        attempts = latest(pair for pair in found if re.fullmatch(questions.EXERCISE, pair[0]))
        labels = {
            label: question
            for unit in units & set(map(unit_of, attempts))
            for label, question in questions.labels_of(unit, course).items()
        }
        known = {label for label, question in labels.items() if question}
        if unknown := sorted(attempts.keys() - labels.keys()):
            reading.problems.append((path, f"left out {listing(unknown)}, which this course does not check"))
        if replaced := sorted(attempts.keys() & labels.keys() - known):
            reading.problems.append(
                (path, f"left out {listing(replaced)}, which the course has since replaced")
            )
        if invalid:
            records = counted(invalid, "check record")
            reading.problems.append((path, f"left out {records}, edited or from a newer labkit"))
        if known & attempts.keys():
            reading.work[path] = {label: attempts[label] for label in attempts if label in known}
        else:
            reading.unchecked.append(path)
    return reading


def latest(attempts: Iterable[tuple[str, Attempt]]) -> dict[str, Attempt]:
    """Each question's latest attempt.

    An answer beats a blank. Then the notebook saved last wins, then the cell run last, then the lowest cell.
    """
    return dict(sorted(attempts, key=lambda pair: pair[1].order))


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
    return next((each.message for each in question.answer.mistakes if each.name == mistake), "")


def is_course_folder(folder: Path) -> bool:
    return (folder / "notebooks").is_dir() and (folder / "exercises").is_dir()


def printable(text: object) -> str:
    """A file's name with its control characters spelt out, so that it cannot redraw a terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in str(text))


def _notebook_paths(folder: Path, reading: Reading) -> list[Path]:
    paths, waiting = [], [Path()]
    while waiting:
        here = waiting.pop()
        try:
            entries = sorted(os.scandir(folder / here), key=lambda entry: entry.name)
        except OSError as error:
            reading.problems.append((here, f"skipped, because it cannot be opened ({error.strerror})"))
            continue
        for entry in entries:
            path, is_notebook = here / entry.name, _NOTEBOOK_NAME.search(entry.name)
            if entry.name.startswith(".") or entry.name == "__MACOSX":  # checkpoints, and macOS's ._ files
                continue
            if entry.is_dir(follow_symlinks=False):
                waiting.append(path)
            elif entry.is_file(follow_symlinks=False) and is_notebook:
                paths.append(path)
            elif is_notebook or (entry.is_symlink() and not path.suffix):
                reading.problems.append((path, "skipped, because it is a link or a special file"))
            elif path.suffix.lower() == ".zip":
                reading.problems.append((path, "skipped: unzip it if it holds notebooks"))
    return sorted(paths)


def _open(path: Path) -> tuple[list[dict[str, Any]], int]:
    """A notebook's cells, and when it was saved."""
    try:
        details = path.stat()
        if details.st_size > MOST_MEGABYTES * 10**6:
            raise _Unreadable(f"it is larger than {MOST_MEGABYTES} MB")
        return json.loads(path.read_bytes().decode("utf-8-sig"))["cells"], details.st_mtime_ns
    except OSError as error:
        raise _Unreadable(f"it cannot be opened ({error.strerror})") from None
    except UnicodeDecodeError:
        raise _Unreadable("it is not UTF-8 text, as a notebook is") from None
    except (ValueError, RecursionError):
        raise _Unreadable("it is damaged") from None


def _is_solutions(cells: list[dict[str, Any]], course: Course) -> bool:
    """Told by content, since names change. A few cells pasted from the solutions are not enough."""
    tagged = sum(bool({"given", "why"} & set(cell.get("metadata", {}).get("tags", []))) for cell in cells)
    first_lines = ("".join(cell.get("source", "")).lstrip().partition("\n")[0].strip() for cell in cells)
    of_extras = {f"# {extra.title}: solutions" for extra in course.extras}
    is_titled = any(_SOLUTIONS_TITLE.fullmatch(line) or line in of_extras for line in first_lines)
    return is_titled or tagged > len(cells) / 2


def _attempts(cells: list[dict[str, Any]], path: Path, saved: int) -> tuple[list[tuple[str, Attempt]], int]:
    """Every check, run or not, and the number of records that make no sense."""
    found, invalid = [], 0
    for cell in cells:
        if cell["cell_type"] != "code":
            continue
        found += [(label, _blank(path)) for label in _CHECK_CALL.findall("".join(cell.get("source", "")))]
        run = cell["execution_count"] if isinstance(cell.get("execution_count"), int) else 0
        for record in _records(cell):
            if not _is_valid(record):
                invalid += 1
                continue
            verdict = record["verdict"]
            mistake = record.get("mistake") if verdict == NOT_YET else None
            order = (verdict != NOT_ATTEMPTED, saved, run, len(found))
            found.append((record["question"], Attempt(verdict, mistake, path, order)))
    return found, invalid


def _blank(path: Path) -> Attempt:
    return Attempt(NOT_ATTEMPTED, None, path, (False, 0, 0, 0))


def _records(cell: dict[str, Any]) -> Iterator[Any]:
    for output in cell.get("outputs", []):
        if RECORD_TYPE in output.get("data", {}):
            yield output["data"][RECORD_TYPE]


def _is_valid(record: Any) -> bool:
    def fits(text: object, pattern: str) -> bool:
        return isinstance(text, str) and re.fullmatch(pattern, text) is not None

    return (
        isinstance(record, dict)
        and record.get("format") == RECORD_FORMAT
        and fits(record.get("question"), _LABEL)
        and record.get("verdict") in (CORRECT, NOT_YET, NOT_ATTEMPTED)
        and (record.get("mistake") is None or fits(record["mistake"], MISTAKE_NAME))
    )

"""The student's record of attempts: a file in their course folder that only ever grows."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from labkit.practice.answers import CORRECT, NOT_ATTEMPTED, NOT_YET

FILE = ".labkit-attempts.jsonl"  # every later release must read it
COPIED = ".labkit-copied.json"  # marks a student's copy, as against the course's source
SWITCHED_OFF = "LABKIT_NO_RECORD"
CHECK, WRITE_UP, DRILL, QUIZ = "check", "write-up", "drill", "quiz"


@dataclass(frozen=True)
class Attempt:
    time: datetime
    kind: str
    item: str
    verdict: str
    mistake: str | None = None


# What this kernel could not write, or was not meant to, by the folder that it belongs to.
_unwritten: defaultdict[Path, list[Attempt]] = defaultdict(list)


def course_folder() -> Path | None:
    """The course folder that the running notebook is in."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if _is_students(folder) or ((folder / "notebooks").is_dir() and (folder / "exercises").is_dir()):
            return folder
    return None


def own_folder() -> Path | None:
    """The course folder whose work this notebook is part of. The solutions are nobody's work."""
    folder = course_folder()
    if not folder or os.environ.get(SWITCHED_OFF) or Path.cwd().is_relative_to(folder / "solutions"):
        return None
    notebook = os.environ.get("JPY_SESSION_NAME")  # Jupyter names the notebook that a kernel was started for
    return None if notebook and _is_titled_solutions(Path.cwd() / Path(notebook).name) else folder


@cache
def _is_titled_solutions(notebook: Path) -> bool:
    """A copy of the solutions may be kept anywhere."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        title = "".join(json.loads(notebook.read_bytes())["cells"][0]["source"]).partition("\n")[0]
        return title.startswith("# ") and title.rstrip().endswith(": solutions")
    return False


def note(kind: str, item: str, verdict: str, mistake: str | None = None) -> None:
    """Add an attempt to the record. A blank answer is not an attempt."""
    if verdict != NOT_ATTEMPTED:
        keep(Attempt(datetime.now(UTC), kind, item, verdict, mistake), own_folder())


def keep(attempt: Attempt, folder: Path | None) -> None:
    if folder and _is_students(folder):
        line = json.dumps(vars(attempt) | {"time": attempt.time.isoformat()})
        # One write, so that two kernels never interleave. It starts a line, in case the last one was torn.
        with suppress(OSError), (folder / FILE).open("ab") as file:
            file.write(f"\n{line}".encode())
            return
    _unwritten[(folder or Path.cwd()).resolve()].append(attempt)


def attempts(folder: Path | None = None) -> list[Attempt]:
    """Every attempt, oldest first. Where there is no record, these are the attempts made in this kernel."""
    folder = folder or own_folder()
    found = [*(_read(folder / FILE) if folder else ()), *_unwritten[(folder or Path.cwd()).resolve()]]
    return sorted(found, key=lambda attempt: attempt.time)


def is_lasting(folder: Path) -> bool:
    """Whether every attempt so far has reached the folder's record."""
    return _is_students(folder) and not _unwritten[folder.resolve()]


def _is_students(folder: Path) -> bool:
    return any(os.path.isfile(folder / name) for name in (COPIED, FILE))  # noqa: PTH113 (never raises)


def _read(path: Path) -> Iterator[Attempt]:
    try:
        lines = path.read_bytes().splitlines()
    except OSError:
        return
    for line in lines:
        with suppress(ValueError, TypeError, KeyError, OverflowError, RecursionError):
            entry = json.loads(line)
            time = datetime.fromisoformat(entry["time"]).astimezone(UTC)
            kind, item, verdict, mistake = (entry[key] for key in ("kind", "item", "verdict", "mistake"))
            if verdict in (CORRECT, NOT_YET) and all(
                type(each) is str for each in (kind, item, mistake or "")
            ):
                yield Attempt(time, kind, item, verdict, mistake)

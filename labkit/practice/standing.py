"""Where a student stands on each exercise: their record, with whatever only their saved notebooks hold."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from labkit.page.errors import LabkitError
from labkit.practice import questions, record
from labkit.practice.answers import CORRECT, NOT_ATTEMPTED, NOT_YET
from labkit.practice.course import Course, unit_of
from labkit.practice.record import CHECK, WRITE_UP, Attempt
from labkit.practice.saved import Reading, read_folder

_HEADING = re.compile(rf"^#+ +(({questions.EXERCISE})\b.*?) *$", re.MULTILINE)
# Without `exercise=`, as in older notebooks, these words are all that `check_report` leaves.
_WRITE_UP_VERDICTS = {"✓ Write-up:": CORRECT, "✗ Write-up:": NOT_YET}


@dataclass(frozen=True)
class Place:
    """A notebook, and the heading of an exercise in it."""

    path: Path
    heading: str = ""


@dataclass(frozen=True)
class Exercise:
    label: str
    title: str
    question: questions.Question | None  # a write-up has none
    attempt: Attempt | None
    place: Place | None

    @property
    def verdict(self) -> str:
        return self.attempt.verdict if self.attempt else NOT_ATTEMPTED


@dataclass
class Standing:
    """With no `folder`, as in the solutions, only this kernel's attempts count."""

    folder: Path | None
    course: Course
    latest: dict[str, Attempt] = field(default_factory=dict)
    unrecorded: list[Attempt] = field(default_factory=list)
    places: dict[str, Place] = field(default_factory=dict)
    page_order: list[str] = field(default_factory=list)  # the labels, as the notebooks' headings have them
    problems: list[tuple[Path, str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        recorded = [each for each in record.attempts(self.folder) if each.kind in (CHECK, WRITE_UP)]
        if self.folder:
            reading = read_folder(self.folder, self.course)
            self.problems = reading.problems
            self._add_saved(self.folder, reading, recorded)
        in_order = sorted([*self.unrecorded, *recorded], key=lambda attempt: attempt.time)
        self.latest = {attempt.item: attempt for attempt in in_order}

    def _add_saved(self, folder: Path, reading: Reading, recorded: list[Attempt]) -> None:
        """Saving a notebook makes its old verdicts look new, so they count only where the record lacks them."""
        saved: defaultdict[str, list[tuple[Attempt | None, Place]]] = defaultdict(list)
        for path, checks in reading.work.items():
            with suppress(OSError, ValueError):  # it is being saved at this moment
                time = min(datetime.fromtimestamp((folder / path).stat().st_mtime, UTC), datetime.now(UTC))
                headings, write_ups = _outline(folder / path)
                self.page_order += [label for label in headings if label not in self.page_order]
                verdicts = {label: (CHECK, each.verdict, each.mistake) for label, each in checks.items()}
                for label in filter(None, (week.write_up for week in self.course.weeks.values())):
                    if label in headings or label in verdicts:
                        verdict = verdicts[label][1] if label in verdicts else NOT_ATTEMPTED
                        verdicts[label] = (WRITE_UP, write_ups.get(label, verdict), None)
                for label, (kind, verdict, mistake) in verdicts.items():
                    is_marked = verdict in (CORRECT, NOT_YET)
                    attempt = Attempt(time, kind, label, verdict, mistake) if is_marked else None
                    saved[label].append((attempt, Place(path, headings.get(label, ""))))
        tried = {each.item for each in recorded}
        ticked = {each.item for each in recorded if each.verdict == CORRECT}
        for label, found in saved.items():
            attempt, self.places[label] = max(found, key=lambda pair: _weight(*pair))
            if attempt and label not in (ticked if attempt.verdict == CORRECT else tried):
                self.unrecorded.append(attempt)

    def keep_unrecorded(self) -> None:
        """Copy into the record what only a notebook holds, before its outputs are cleared."""
        if self.folder and record.is_lasting(self.folder):
            for attempt in self.unrecorded:
                record.keep(attempt, self.folder)

    def units(self) -> list[int | str]:
        return [unit for unit in self.course.units if unit != 0 and self.exercises(unit)]

    def exercises(self, unit: int | str) -> list[Exercise]:
        """A week's checked exercises and its write-up, in the notebook's order, or else that of their labels."""
        labels = questions.labels_of(unit, self.course)
        write_ups = [item for item, each in self.latest.items() if each.kind == WRITE_UP]
        write_ups += [week.write_up for week in self.course.weeks.values() if week.write_up]
        titles = {
            label: "the write-up" for label in write_ups if _is_label_in(label, unit) and label not in labels
        }
        titles |= {label: question.title for label, question in labels.items() if question}
        by_number = sorted(titles, key=lambda label: int(label.partition(".")[2]))
        return [
            Exercise(label, titles[label], labels.get(label), self.latest.get(label), self.places.get(label))
            for label in dict.fromkeys([*self.page_order, *by_number])
            if label in titles
        ]


def begin_record(folder: Path | None, course: Course) -> None:
    """Start the record of a folder that has none, from the verdicts in its notebooks."""
    if folder and record.is_lasting(folder) and not (folder / record.FILE).exists():
        with suppress(LabkitError):  # a fault in some week's checks, which `progress` will report
            Standing(folder, course).keep_unrecorded()


def _is_label_in(text: str, unit: int | str) -> bool:
    return re.fullmatch(questions.EXERCISE, text) is not None and unit_of(text) == unit


def _weight(attempt: Attempt | None, place: Place) -> tuple[bool, bool, float, bool]:
    """A tick outweighs a cross in another notebook, since nothing says which of them was run last."""
    if attempt is None:
        return False, False, 0, place.path.parent.name == "exercises"
    return True, attempt.verdict == CORRECT, attempt.time.timestamp(), False


def _outline(path: Path) -> tuple[dict[str, str], dict[str, str]]:
    """By label: each exercise's heading, and the verdict on a write-up under it."""
    headings, write_ups, label = {}, {}, ""
    for cell in json.loads(path.read_bytes())["cells"]:
        if cell["cell_type"] == "markdown":
            for heading, label in _HEADING.findall("".join(cell.get("source", ""))):
                headings[label] = re.sub("[*`]", "", heading)
        for verdict in _write_up_verdicts(cell.get("outputs", [])):
            write_ups[label] = verdict
    return headings, write_ups


def _write_up_verdicts(outputs: list[dict]) -> Iterator[str]:
    for output in outputs:
        text = "".join(output.get("data", {}).get("text/plain", output.get("text", "")))
        yield from (verdict for start, verdict in _WRITE_UP_VERDICTS.items() if text.startswith(start))

"""Checked questions. A week's checks.py holds its exercises, and its your_turn.py the lesson's own tasks."""

import re
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from labkit.page.errors import LabkitError, listing
from labkit.practice.answers import Answer
from labkit.practice.authored import run_file, running
from labkit.practice.course import WORD, Course, folder_name, unit_of

EXERCISE = rf"(?:[0-9]{{1,3}}|{WORD})\.[0-9]{{1,3}}"  # "4.3" or "scales.1"
YOUR_TURN = "[0-9]{1,3}[a-z]"  # "4a"
CHECKS, TASKS = "checks.py", "your_turn.py"


@dataclass(frozen=True)
class Question:
    label: str
    title: str
    hints: tuple[str, ...]
    work_out: Callable[[], Answer]
    path: Path

    @property
    def hint_offer(self) -> str:
        return f'For a hint: `lk.hint("{self.label}")`.' if self.hints else ""

    @cached_property
    def answer(self) -> Answer:
        with running(self.path, f'question "{self.label}"'):
            answer = self.work_out()
            if not isinstance(answer, Answer):
                raise LabkitError(
                    "Its function must return a Number, Choice, Fit or Function: return Number(2.5)."
                )
            answer.require_sound()
        return answer


class Replaced(LabkitError):
    """A retired label was asked for."""


# The file that is being run, and what it has defined so far. None stands for a retired label.
_defining: ContextVar[tuple[Path, dict[str, Question | None]]] = ContextVar("questions")


def question(label: str, title: str, *hints: str) -> Callable[[Callable[[], Answer]], Question]:
    """Register a function that works out the right answer, and the usual wrong ones, from the data."""
    path, defined = _claim(label)
    if not all(isinstance(text, str) for text in (title, *hints)):
        raise LabkitError(f'Give "{label}" a title and then its hints, each in quotes, with commas between.')

    def register(work_out: Callable[[], Answer]) -> Question:
        defined[label] = made = Question(label, title, hints, work_out, path)
        return made

    return register


def retired(*labels: str) -> None:
    """Keep the labels of questions that have been taken out, since students' old copies still ask for them."""
    for label in labels:
        _claim(label)[1][label] = None


def _claim(label: object) -> tuple[Path, dict[str, Question | None]]:
    if not (defining := _defining.get(None)):
        raise LabkitError("A question belongs in its week's file, such as course/week01/checks.py.")
    path, defined = defining
    unit = unit_of(re.sub("^week(?=[0-9])", "", path.parent.name))
    pattern, example = (
        (f"{unit}[a-z]", f"{unit}a") if path.name == TASKS else (rf"{unit}\.[0-9]{{1,3}}", f"{unit}.1")
    )
    if not isinstance(label, str) or not re.fullmatch(pattern, label):
        raise LabkitError(
            f'A label in this file is in quotes, and looks like "{example}". {label!r} does not.'
        )
    if label in defined:
        raise LabkitError(f'The label "{label}" is used twice. A different question takes a new label.')
    return defining


@cache
def _defined_in(path: Path, saved: int) -> dict[str, Question | None]:
    """`saved` makes an edit show without restarting the kernel."""
    defined: dict[str, Question | None] = {}
    token = _defining.set((path, defined))
    try:
        run_file(path)
    finally:
        _defining.reset(token)
    return defined


def labels_of(unit: int | str, course: Course, file: str = CHECKS) -> dict[str, Question | None]:
    """Every label of a week or an extra notebook, with None for one that is retired."""
    found: dict[str, Question | None] = {}
    for path in course.files(unit, file):
        defined = _defined_in(path, path.stat().st_mtime_ns)
        if taken := [label for label in defined if label in found]:
            raise LabkitError(
                f'{path}, question "{taken[0]}": the borrowed week already has that label. Number your own '
                f'exercises from "{unit}.101", and letter your own tasks back from "{unit}z".'
            )
        found |= defined
    return found


def of_week(week: int | str, course: Course | None = None) -> dict[str, Question]:
    """The exercises of a week, or of the extra notebook with that prefix."""
    course = course or Course.in_force()
    unit = week if isinstance(week, str) and week in course.units else course.require_week(week, "progress")
    return {label: each for label, each in labels_of(unit, course).items() if each}


def available_weeks() -> list[int]:
    return list(Course.in_force().weeks)


def with_exercises(course: Course) -> list[int | str]:
    """The weeks that have exercises, and then the prefixes of the extra notebooks that do."""
    return [unit for unit in course.units if unit != 0 and course.files(unit, CHECKS)]


def find(label: object, course: Course | None = None) -> Question:
    if not isinstance(label, str) or not re.fullmatch(f"{EXERCISE}|{YOUR_TURN}", label):
        # Without quotes, 4.10 would be read as 4.1.
        raise LabkitError('Give the number of the exercise first, in quotes, as in lk.check("4.3", answer).')
    course, unit = course or Course.in_force(), unit_of(label)
    if unit not in course.units:
        where = f"week {unit}" if isinstance(unit, int) else f"notebook whose labels begin with {unit!r}"
        raise LabkitError(
            f"There is no {where} in this course, so {label} has no check. Compare the label with the "
            "exercise's heading, and see that this notebook is inside your course folder."
        )
    file = CHECKS if "." in label else TASKS
    labels = labels_of(unit, course, file)
    if label not in labels:
        if live := [key for key, each in labels.items() if each]:
            raise LabkitError(f"Exercise {label} has no check or hints. These do: {listing(live, most=30)}.")
        raise LabkitError(
            f"Exercise {label} has no check or hints. They would be in {course.folder / folder_name(unit) / file}."
        )
    if not (found := labels[label]):
        raise Replaced(
            f"**{label}: this exercise has been replaced,** so your answer has not been marked. Your notebook is "
            "an older copy, and you have done nothing wrong. To get the new copy, rename this notebook, which "
            "keeps your work. Then close JupyterLab and start the course again in your usual way."
        )
    return found

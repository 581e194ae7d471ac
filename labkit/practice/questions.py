"""The register of questions. A week's file adds its own with `@question`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pkgutil import iter_modules

from labkit.page.errors import LabkitError, listing
from labkit.practice import weeks
from labkit.practice.answers import Answer


@dataclass(frozen=True)
class Question:
    label: str
    title: str
    hints: tuple[str, ...]
    work_out: Callable[[], Answer]

    @cached_property
    def answer(self) -> Answer:
        return self.work_out()


_REGISTER: dict[str, Question] = {}


def question(label: str, title: str, *hints: str) -> Callable[[Callable[[], Answer]], Question]:
    """Register a function that works out the right answer, and the usual wrong ones, from the data."""

    def register(work_out: Callable[[], Answer]) -> Question:
        _REGISTER[label] = Question(label, title, hints, work_out)
        return _REGISTER[label]

    return register


def available_weeks() -> list[int]:
    return sorted(int(module.name.removeprefix("week")) for module in iter_modules(weeks.__path__))


def require_week(week: object) -> int:
    if not re.fullmatch("[0-9]+", str(week)) or int(str(week)) not in available_weeks():
        known = listing(available_weeks(), most=20)
        raise LabkitError(f"There is no week {week!r}. Give a week's number; the course has {known}.")
    return int(str(week))


def of_week(week: int) -> dict[str, Question]:
    week = require_week(week)
    import_module(f"{weeks.__name__}.week{week:02}")
    return {label: each for label, each in _REGISTER.items() if label.startswith(f"{week}.")}


def find(label: object) -> Question:
    if not isinstance(label, str) or not re.fullmatch(r"[0-9]+\.[0-9]+", label):
        # Without quotes, 4.10 would be read as 4.1.
        raise LabkitError('Give the number of the exercise first, in quotes, as in lk.check("4.3", answer).')
    questions = of_week(int(label.split(".")[0]))
    if label not in questions:
        raise LabkitError(f"Exercise {label} has no check or hints. These do: {listing(questions, most=30)}.")
    return questions[label]

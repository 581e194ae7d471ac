"""What a kind of problem is, and which kinds a week draws on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from numpy.random import Generator

from labkit.page.errors import LabkitError
from labkit.page.tables import Block
from labkit.practice.answers import Answer
from labkit.practice.authored import run_file, running
from labkit.practice.course import Course


@dataclass(frozen=True)
class Task:
    question: Sequence[Block]
    answer: Answer
    working: Sequence[Block]


Draw = Callable[[Generator], Task | None]


@dataclass(frozen=True)
class Kind:
    """`draw` makes up the numbers. It returns None to ask for another go, if they make a poor problem."""

    name: str
    topic: str
    draw: Draw
    week: int = 0  # set when its file is read

    @property
    def item(self) -> str:
        """Its name in a student's record."""
        return f"{self.week}:{self.name}"


def kind(topic: str) -> Callable[[Draw], Kind]:
    return lambda draw: Kind(draw.__name__, topic, draw)


def kinds_for(week: int, course: Course) -> tuple[Kind, ...]:
    paths = ((each, path) for each in course.weeks_of(week) for path in course.files(each, "drills.py"))
    return tuple(each for home, path in paths for each in _kinds_in(home, path, path.stat().st_mtime_ns))


@cache
def _kinds_in(week: int, path: Path, saved: int) -> list[Kind]:
    return [_placed(each, week, path) for each in run_file(path).values() if isinstance(each, Kind)]


def _placed(written: Kind, week: int, path: Path) -> Kind:
    """The same kind, but a slip in it names its file."""

    def draw(rng: Generator) -> Task | None:
        with running(path, f"drill {written.name}"):
            task = written.draw(rng)
            if task is not None and not (isinstance(task, Task) and isinstance(task.answer, Answer)):
                raise LabkitError("It must return Task(question, answer, working), with a Number or Choice.")
            if task and (isinstance(task.question, str) or isinstance(task.working, str)):
                raise LabkitError('A Task\'s question and working are lists, as in ["Some text."].')
        return task

    return Kind(written.name, written.topic, draw, week)

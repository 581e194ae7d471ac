"""What a kind of problem is, and which kinds a week draws on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from numpy.random import Generator

from labkit.page.tables import Block
from labkit.practice import drills
from labkit.practice.answers import Answer
from labkit.practice.blocks import weeks_of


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


def kind(topic: str) -> Callable[[Draw], Kind]:
    return lambda draw: Kind(draw.__name__, topic, draw)


@cache
def kinds_for(week: int) -> tuple[Kind, ...]:
    files = {module.name for module in iter_modules(drills.__path__)}
    names = (f"week{each:02}" for each in weeks_of(week))
    modules = (import_module(f"{drills.__name__}.{name}") for name in names if name in files)
    return tuple(each for module in modules for each in vars(module).values() if isinstance(each, Kind))

"""`drill`: a new practice problem for every seed."""

import re
import secrets
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

import numpy as np

from labkit.page.calls import called_as
from labkit.page.errors import LabkitError, counted, require_whole
from labkit.page.tables import Block, Math, Note, Page, Shown, Title
from labkit.page.wording import number
from labkit.practice import record
from labkit.practice.answers import Number
from labkit.practice.course import Course
from labkit.practice.drills.hints import hints_for, shares_no_number
from labkit.practice.drills.kinds import Kind, Task, kinds_for
from labkit.practice.drills.marking import is_clear
from labkit.practice.feedback import Verdict

MOST_DRAWS = 2000
MOST_EXAMPLES = 30  # problems looked through for one whose solution gives nothing away

_hints_given: Counter[str] = Counter()


class DrillVerdict(Verdict):
    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        # No record goes into the notebook, so `labkit review` never counts a drill.
        return {}


@dataclass(frozen=True, repr=False, eq=False)
class Problem(Shown):
    week: int
    seed: int
    kind: Kind
    task: Task

    def blocks(self) -> list[Block]:
        return [
            Title(f"Week {self.week} drill: {self.kind.topic}"),
            *self.task.question,
            Note(self._how_to_answer()),
            Note(f"For a hint: `{self._call}.hint()`. For the solution: `{self._call}.working()`."),
        ]

    @property
    def _call(self) -> str:
        """Spelt out with its seed, so that an answer cannot go to some other problem left in a variable."""
        return f"lk.drill({self.week}, seed={self.seed})"

    def _how_to_answer(self) -> str:
        answer, blank = self.task.answer, "..."
        if not isinstance(answer, Number):
            form = "a letter in quotes"
        elif (size := np.size(answer.right)) == 1:
            form = f"a number with at least {counted(answer.places, 'decimal place')}"
        else:
            places = counted(answer.places, "decimal place")
            form = f"{size} numbers in that order, keeping at least {places} of any that is not whole"
            blank = ", ".join([blank] * size)
        return f"To answer, copy `{self._call}.check({blank})` into a new cell, and fill in {form}."

    def check(self, answer: Any = ..., *more: Any) -> Verdict:
        """Check your answer. A wrong one never raises an error, so try as often as you like."""
        judgement = self.task.answer.judge((answer, *more) if more else answer)
        record.note(
            "drill", f"{self.kind.item}:{self.week}_{self.seed}", judgement.verdict, judgement.mistake
        )
        if_stuck = f"For a hint: `{self._call}.hint()`. For the solution: `{self._call}.working()`."
        return DrillVerdict.of(f"Week {self.week} drill", judgement, if_stuck=if_stuck)

    def hint(self) -> Page:
        """Show the next hint, under any that you have already seen."""
        alike = islice(problems_of(self.kind, Course.in_force()), MOST_EXAMPLES)
        example = next((each._call for each in alike if shares_no_number(self.task, each.task)), None)
        hints = hints_for(self.kind, self.task, example)
        _hints_given[self._call] += 1
        blocks: list[Block] = []
        for position, (words, *more) in enumerate(hints[: _hints_given[self._call]], start=1):
            blocks += [f"**Hint {position} of {len(hints)}.** {words}", *more]
        if _hints_given[self._call] < len(hints):
            return Page(*blocks, Note("Run this cell again for the next hint."))
        return Page(*blocks, Note(f"That is every hint. For the solution: `{self._call}.working()`."))

    def working(self) -> Page:
        """Show the solution: the formula, then the numbers, then the result."""
        answer = self.task.answer
        if isinstance(answer, Number):
            parts = answer.right if isinstance(answer.right, tuple) else (answer.right,)
            result = ", ".join(number(part, 0 if isinstance(part, int) else answer.places) for part in parts)
        else:
            result = f"({answer.right})"
        formulas = (block.text() for block in self.task.working if isinstance(block, Math))
        is_rounded = any(re.search(r"\.\d{4}", formula) for formula in formulas)
        return Page(
            Title(f"Working: {self.kind.topic}"),
            *self.task.working,
            f"**Answer: {result}**",
            Note("Steps are shown to four decimal places, but carried forward in full.")
            if is_rounded
            else "",
        )


@called_as("lk.drill(4) or lk.drill(4, seed=7)")
def drill(week: int, seed: int | None = None) -> Problem:
    """Set a practice problem on one week's ideas, from a made-up study.

    Parameters
    ----------
    week : int
        The week's number. A practice or revision week draws on the weeks that it revises.
    seed : int, optional
        The same seed gives the same problem. Leave it out for a new one each time.

    Examples
    --------
    >>> problem = drill(4, seed=7)
    >>> problem.check("a")
    >>> problem.hint()
    >>> problem.working()
    """
    course = Course.in_force()
    week = course.require_week(week, "drill")
    seed = secrets.randbelow(1_000_000) if seed is None else require_whole("seed", seed, 0, 2**32 - 1)
    if not (kinds := kinds_for(week, course)):
        raise LabkitError(f"Week {week} has no drills.")
    kind = kinds[seed % len(kinds)]  # so that seeds 1, 2, 3, ... take each kind in turn
    return _problem(week, seed, kind)


def problems_of(kind: Kind, course: Course, start: int = 0) -> Iterator[Problem]:
    """One kind's problems without end, each under the seed with which `drill` sets it."""
    items = [each.item for each in kinds_for(kind.week, course)]
    seeds = count(start * len(items) + items.index(kind.item), len(items))
    return (_problem(kind.week, seed, kind) for seed in seeds)


def _problem(week: int, seed: int, kind: Kind) -> Problem:
    rng = np.random.default_rng([week, seed])
    for _ in range(MOST_DRAWS):
        task = kind.draw(rng)
        if task is not None and is_clear(task.answer):
            return Problem(week, seed, kind, task)
    raise LabkitError(f"This seed gives no clear problem. Try lk.drill({week}, seed={seed + 1}).")

"""`quiz`: conceptual questions, each explained once it has been answered."""

from dataclasses import dataclass, replace
from random import Random
from typing import Any

from labkit.page.errors import LabkitError, counted, require_whole
from labkit.page.tables import Block, Note, Shown, Title
from labkit.practice.course import Course
from labkit.practice.revision.asking import Form, as_blocks, folded_html
from labkit.practice.revision.folds import column
from labkit.practice.revision.source import Covered, QuizQuestion, content_of

FROM_EACH_WEEK_OF_A_BLOCK = 2
FROM_EACH_WEEK_OF_THE_COURSE = 1


@dataclass(frozen=True, repr=False)
class Quiz(Shown):
    covered: Covered
    seed: int
    questions: tuple[QuizQuestion, ...]

    def _title(self) -> Title:
        return Title(f"{self.covered.heading('quiz')} ({counted(len(self.questions), 'question')})")

    def _another(self) -> Note:
        other = "other questions" if self.covered.revises else "a new order"
        return Note(f"For {other}, run `lk.quiz({self.covered.week}, seed={self.seed + 1})`.")

    def blocks(self) -> list[Block]:
        return [self._title(), *as_blocks(self.questions)]

    def _repr_html_(self) -> str:
        return column(self._title().html(), folded_html(self.questions), self._another().html())

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return Form(self.questions, self._title().html(), self._another().html()).view()


def quiz(week: int | None = None, seed: int = 0) -> Quiz:
    """Test your understanding of a week. Answer each question to see why it is right or wrong, and get a score.

    Parameters
    ----------
    week : int
        The week's number. A practice or revision week also draws on the weeks that it revises.
    seed : int, optional
        Another number gives another order and, in a week that revises, another choice of questions.

    Examples
    --------
    >>> quiz(4)
    """
    course = Course.in_force()
    covered = Covered.by(week, course, "quiz")
    seed = require_whole("seed", seed, 0, 10**12)
    random = Random(f"{covered.week} {seed}")
    if not (questions := _choose(covered, course, random)):
        raise LabkitError(f"Week {covered.week} has no quiz.")
    if seed or covered.revises:
        random.shuffle(questions)
    return Quiz(covered, seed, shuffle_options(questions, random))


def _choose(covered: Covered, course: Course, random: Random) -> list[QuizQuestion]:
    """All of the week's own questions, and a few from each week that it revises."""
    few = FROM_EACH_WEEK_OF_THE_COURSE if covered.is_whole_course else FROM_EACH_WEEK_OF_A_BLOCK
    *revised, own = (content_of(week, course).questions for week in covered.weeks)
    return [*(each for pool in revised for each in random.sample(pool, min(few, len(pool)))), *own]


def shuffle_options(questions: list[QuizQuestion], random: Random) -> tuple[QuizQuestion, ...]:
    """The right option's places are dealt from a pack, since chance alone can put most under one letter."""
    packs: dict[int, list[int]] = {}
    shuffled = []
    for question in questions:
        right, *options = question.options
        size = len(question.options)
        if not packs.get(size):
            # With each place twice, one answer does not rule out that letter for the next.
            packs[size] = random.sample(2 * list(range(size)), 2 * size)
        random.shuffle(options)
        options.insert(packs[size].pop(), right)
        shuffled.append(replace(question, options=tuple(options)))
    return tuple(shuffled)

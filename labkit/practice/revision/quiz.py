"""`quiz`: conceptual questions, with an explanation folded under every option."""

from dataclasses import dataclass, replace
from random import Random

from labkit.page.errors import LabkitError, counted, require_whole
from labkit.page.tables import Block, Note, Shown, Text, Title
from labkit.practice.answers import CORRECT, NOT_YET
from labkit.practice.course import Course
from labkit.practice.feedback import SIGNS, barred
from labkit.practice.revision.folds import column, fold
from labkit.practice.revision.source import LETTERS, Covered, Option, QuizQuestion, content_of

FROM_EACH_WEEK_OF_A_BLOCK = 2
FROM_EACH_WEEK_OF_THE_COURSE = 1


@dataclass(frozen=True, repr=False)
class Quiz(Shown):
    covered: Covered
    seed: int
    questions: tuple[QuizQuestion, ...]

    def blocks(self) -> list[Block]:
        """Text cannot fold, so the answers come after all the questions."""
        asked: list[Block] = []
        answers: list[Block] = []
        for number, question in enumerate(self.questions, start=1):
            asked.append(Title(f"{number}. {question.ask}"))
            answers.append(Title(f"{number}. {_where_taught(question)}"))
            for letter, option in zip(LETTERS, question.options, strict=False):
                asked.append(f"   {letter}. {option.text}")
                answers.append(f"   {letter}. {_feedback(option)}")
        opening = f"{counted(len(self.questions), 'question')}. The answers follow the last one."
        return [Title(self.covered.heading("quiz")), opening, *asked, Title("Answers"), *answers]

    def _repr_html_(self) -> str:
        opening = (
            f"{counted(len(self.questions), 'question')}, each with one right answer. Decide first, then open "
            "your choice: click it, or Tab to it and press Enter. Afterwards, read why the others are wrong."
        )
        other = "other questions" if self.covered.revises else "a new order"
        return column(
            Title(self.covered.heading("quiz")).html(),
            Text(opening).html(),
            *(_question_html(number, each) for number, each in enumerate(self.questions, start=1)),
            Note(f"For {other}, run `lk.quiz({self.covered.week}, seed={self.seed + 1})`.").html(),
        )


def quiz(week: int | None = None, seed: int = 0) -> Quiz:
    """Test your understanding of a week. Open an option to see whether it is right, and why.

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
    return Quiz(covered, seed, _shuffle_options(questions, random))


def _choose(covered: Covered, course: Course, random: Random) -> list[QuizQuestion]:
    """All of the week's own questions, and a few from each week that it revises."""
    few = FROM_EACH_WEEK_OF_THE_COURSE if covered.is_whole_course else FROM_EACH_WEEK_OF_A_BLOCK
    *revised, own = (content_of(week, course).questions for week in covered.weeks)
    return [*(each for pool in revised for each in random.sample(pool, min(few, len(pool)))), *own]


def _shuffle_options(questions: list[QuizQuestion], random: Random) -> tuple[QuizQuestion, ...]:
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


def _verdict(option: Option) -> str:
    return CORRECT if option.correct else NOT_YET


def _feedback(option: Option) -> str:
    return f"**{SIGNS[_verdict(option)][0]} {'Right' if option.correct else 'Not this one'}.** {option.why}"


def _where_taught(question: QuizQuestion) -> str:
    if question.section is None:
        return f"See week {question.week}."
    return f"See week {question.week}, section {question.section}."


def _question_html(number: int, question: QuizQuestion) -> str:
    options = (
        fold(
            f"**{letter}.** {option.text}",
            barred(Text(f"{_feedback(option)} {_where_taught(question)}").html(), _verdict(option)),
        )
        for letter, option in zip(LETTERS, question.options, strict=False)
    )
    asked = Text(f"**Question {number}.** {question.ask}").html()
    return f'<div style="margin:22px 0">{asked}{"".join(options)}</div>'

"""Mark one go at some quiz questions. Nothing here knows how they are shown, or where answers are kept."""

from dataclasses import dataclass, field

from labkit.page.errors import counted
from labkit.practice.answers import CORRECT, NOT_YET
from labkit.practice.revision.source import Option, QuizQuestion


def verdict_on(option: Option) -> str:
    return CORRECT if option.correct else NOT_YET


@dataclass
class Sitting:
    """`chosen` holds the place of the option that was given, under the place of its question."""

    questions: tuple[QuizQuestion, ...]
    chosen: dict[int, int] = field(default_factory=dict)

    def answer(self, question: int, option: int) -> str | None:
        """The verdict, or None if the question has had its answer: only the first one counts."""
        if question in self.chosen:
            return None
        verdict = verdict_on(self.questions[question].options[option])
        self.chosen[question] = option
        return verdict

    @property
    def score(self) -> int:
        return sum(self.questions[asked].options[given].correct for asked, given in self.chosen.items())

    def standing(self) -> str:
        total, answered = len(self.questions), len(self.chosen)
        if not answered:
            return ""
        if answered < total:
            left = counted(total - answered, "question")
            return f"So far: {self.score} right out of {answered}, with {left} to go."
        if self.score == total:
            return f"**Your score: {total} out of {total}.** Well done."
        return (
            f"**Your score: {self.score} out of {total}.** A miss shows you what to reread, and "
            "`lk.revise()` will bring it back for another try."
        )

"""`check` and `hint`."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, Self

from labkit.page.tables import Block, Note, Page, Shown
from labkit.practice import questions, record
from labkit.practice.answers import CORRECT, NOT_ATTEMPTED, NOT_YET, Judgement
from labkit.practice.course import Course
from labkit.practice.saved import RECORD_FORMAT, RECORD_TYPE
from labkit.practice.standing import begin_record
from labkit.practice.unshown import leaving_record

SIGNS = {CORRECT: ("✓", "#009E73"), NOT_YET: ("✗", "#D55E00"), NOT_ATTEMPTED: ("○", "#7B8794")}

_hints_given: Counter[str] = Counter()


def barred(html: str, verdict: str) -> str:
    """With a bar down the side, in the verdict's colour."""
    return f'<div style="border-left:4px solid {SIGNS[verdict][1]};padding:1px .8em">{html}</div>'


@dataclass(frozen=True, repr=False)
class Verdict(Shown):
    question: str
    verdict: str
    mistake: str | None
    message: str

    @classmethod
    def of(cls, question: str, judgement: Judgement, *, if_stuck: str) -> Self:
        """`if_stuck` follows a wrong answer that is none of the usual mistakes."""
        message = judgement.message
        if judgement.verdict == NOT_ATTEMPTED:
            message = "Put your answer in place of the `...` and run the cell again."
        elif judgement.verdict == NOT_YET and not judgement.mistake:
            message = f"{message} {if_stuck}".strip()
        return cls(question, judgement.verdict, judgement.mistake, message)

    @property
    def correct(self) -> bool:
        return self.verdict == CORRECT

    def blocks(self) -> list[Block]:
        return [f"**{SIGNS[self.verdict][0]} {self.question}: {self.verdict}.** {self.message}".strip()]

    def _repr_html_(self) -> str:
        return barred(super()._repr_html_(), self.verdict)

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        stored = {"format": RECORD_FORMAT, "question": self.question, "verdict": self.verdict}
        return {RECORD_TYPE: stored | {"mistake": self.mistake}}


def check(question: str, answer: Any = ...) -> Verdict | Page:
    """Check your answer to an exercise. A wrong answer never raises an error, so try as often as you like.

    Examples
    --------
    >>> check("4.3", (2, 96))
    """
    try:
        found = questions.find(question)
    except questions.Replaced as notice:
        return Page(str(notice))
    judgement = found.answer.judge(answer)
    if judgement.verdict != NOT_ATTEMPTED:
        begin_record(record.own_folder(), Course.in_force())
    record.note(record.CHECK, question, judgement.verdict, judgement.mistake)
    return leaving_record(question, Verdict.of(question, judgement, if_stuck=found.hint_offer))


def hint(question: str) -> Page:
    """Show the next hint for an exercise, under any that you have already seen."""
    try:
        hints = questions.find(question).hints
    except questions.Replaced as notice:
        return Page(str(notice))
    if not hints:
        return Page(f"Exercise {question} has no hints.")
    _hints_given[question] += 1
    shown = hints[: _hints_given[question]]
    return Page(
        *(f"**Hint {position} of {len(hints)}.** {text}" for position, text in enumerate(shown, start=1)),
        Note("Run this cell again for the next hint.") if len(shown) < len(hints) else "",
    )

"""A week's counts, which the printed review and its page both show."""

from collections import Counter
from dataclasses import dataclass

from labkit.page.errors import counted
from labkit.practice import questions
from labkit.practice.answers import CORRECT, NOT_YET
from labkit.practice.cells import WRITE_UP
from labkit.practice.course import Course, unit_name
from labkit.practice.saved import Attempt, message_for

COLUMNS = RIGHT, WRONG, BLANK, UNSAVED = "right", "wrong", "blank", "no verdict"
MISTAKES_SHOWN = 3  # for each question
HARDEST_SHOWN = 5


@dataclass(frozen=True)
class Count:
    label: str
    topic: str
    counts: Counter[str]
    unnamed: int = 0

    @property
    def how_wrong(self) -> str:
        share = f"{self.counts[WRONG]} wrong of {self.counts[WRONG] + self.counts[RIGHT]} checked"
        return f"{share}, {self.unnamed} with no named mistake" if self.unnamed else share


@dataclass(frozen=True)
class Slip:
    label: str
    topic: str
    mistake: str
    students: int
    message: str


@dataclass(frozen=True)
class Week:
    heading: str
    questions: list[Count]
    slips: list[Slip]  # commonest first

    @property
    def is_blank(self) -> bool:
        return all(each.counts[BLANK] == each.counts.total() for each in self.questions)

    @property
    def hardest(self) -> list[Count]:
        missed = (each for each in self.questions if each.counts[WRONG])
        return sorted(missed, key=lambda each: (-each.counts[WRONG], each.counts[RIGHT]))[:HARDEST_SHOWN]


def column_of(attempt: Attempt | None) -> str:
    if not attempt or not attempt.is_answered:
        return BLANK
    return {CORRECT: RIGHT, NOT_YET: WRONG}.get(attempt.verdict, UNSAVED)


def tally(week: int | str, students: list[dict[str, Attempt]], course: Course) -> Week:
    counts, slips = [], []
    for label, question in questions.of_week(week, course).items():
        columns = Counter(column_of(own[label]) for own in students)
        mistakes = Counter(mistake for own in students if (mistake := own[label].mistake))
        counts.append(Count(label, question.title, columns, columns[WRONG] - mistakes.total()))
        slips += [
            Slip(label, question.title, mistake, count, message_for(question, mistake))
            for mistake, count in mistakes.most_common(MISTAKES_SHOWN)
        ]
    if any(WRITE_UP in own for own in students):
        counts.append(
            Count(WRITE_UP, "its numbers", Counter(column_of(own.get(WRITE_UP)) for own in students))
        )
    slips.sort(key=lambda slip: -slip.students)
    return Week(f"{unit_name(week)}: {counted(len(students), 'student')}", counts, slips)

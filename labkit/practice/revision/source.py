"""Read a week's quiz questions and terms."""

from dataclasses import dataclass
from typing import Any, Self

from labkit.data.entries import checked, read_toml
from labkit.page.errors import LabkitError, listing
from labkit.practice.course import Course

LETTERS = "ABCDEF"


@dataclass(frozen=True)
class Option:
    text: str
    why: str
    correct: bool


@dataclass(frozen=True)
class QuizQuestion:
    """`section` is the numbered part of that week's lesson that teaches the answer."""

    week: int
    section: int | None
    ask: str
    options: tuple[Option, ...]


@dataclass(frozen=True)
class Term:
    week: int
    name: str
    definition: str


@dataclass(frozen=True)
class Content:
    questions: tuple[QuizQuestion, ...]
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Covered:
    """The weeks that a quiz or its cards draw on. The last is the one that was asked for."""

    weeks: tuple[int, ...]
    is_whole_course: bool

    @classmethod
    def by(cls, week: object, course: Course, call: str) -> Self:
        weeks = course.weeks_of(course.require_week(week, call))
        return cls(weeks, len(weeks) == len(course.weeks) > 1)

    @property
    def week(self) -> int:
        return self.weeks[-1]

    @property
    def revises(self) -> bool:
        return len(self.weeks) > 1

    def heading(self, kind: str) -> str:
        if not self.revises:
            return f"Week {self.week} {kind}"
        if self.is_whole_course:
            return f"Week {self.week} {kind}: the whole course"
        if len(self.weeks) == self.week - self.weeks[0] + 1:
            return f"Week {self.week} {kind}: weeks {self.weeks[0]} to {self.week}"
        return f"Week {self.week} {kind}: weeks {listing(self.weeks)}"


def content_of(week: int, course: Course) -> Content:
    """The files are read afresh each time, so that an edit shows without restarting the kernel."""
    questions: list[QuizQuestion] = []
    terms: list[Term] = []
    for path in course.files(week, "quiz.toml"):
        document = checked(read_toml(path), path, {}, {"question": list[dict], "terms": dict})
        for number, entry in enumerate(document.get("question", []), start=1):
            questions.append(_question(week, entry, f"{path}, question {number}"))
        defined = document.get("terms", {})
        checked(defined, f"{path}, [terms]", dict.fromkeys(defined, str))
        terms += [Term(week, name, definition) for name, definition in defined.items()]
    return Content(tuple(questions), tuple(terms))


def _question(week: int, entry: dict[str, Any], place: str) -> QuizQuestion:
    checked(entry, place, {"ask": str, "right": dict, "wrong": list[dict]}, {"section": int})
    if not 1 <= len(entry["wrong"]) < len(LETTERS):
        raise LabkitError(f"{place}: give it from 1 to {len(LETTERS) - 1} [[question.wrong]] options.")
    right = _option(entry["right"], f"{place}, right option", correct=True)
    wrong = [
        _option(each, f"{place}, wrong option {number}", correct=False)
        for number, each in enumerate(entry["wrong"], start=1)
    ]
    return QuizQuestion(week, entry.get("section"), entry["ask"], (right, *wrong))


def _option(entry: dict[str, Any], place: str, *, correct: bool) -> Option:
    checked(entry, place, {"option": str, "why": str})
    return Option(entry["option"], entry["why"], correct)

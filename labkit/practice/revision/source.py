"""Read a week's quiz questions and terms."""

import re
from dataclasses import dataclass
from typing import Any, Self
from zlib import crc32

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
    id: str
    section: int | None
    ask: str
    options: tuple[Option, ...]

    @property
    def item(self) -> str:
        """Its name in a student's record, which outlasts a change of wording, section or order."""
        return f"{self.week}:{self.id}"


@dataclass(frozen=True)
class Term:
    week: int
    name: str
    definition: str
    example: str | None = None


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
            place = f"{path}, question {number}"
            question = _question(week, entry, place)
            if "id" in entry and any(each.id == question.id for each in questions):
                raise LabkitError(f'{place}: this week already has the id "{question.id}". Choose another.')
            questions.append(question)
        defined = document.get("terms", {})
        terms += [_term(week, name, entry, f"{path}, [terms]") for name, entry in defined.items()]
    return Content(tuple(questions), tuple(terms))


def _term(week: int, name: str, entry: Any, place: str) -> Term:
    if isinstance(entry, dict):
        checked(entry, f"{place}, {name}", {"means": str}, {"example": str})
        return Term(week, name, entry["means"], entry.get("example"))
    checked({name: entry}, place, {name: str})
    return Term(week, name, entry)


def _question(week: int, entry: dict[str, Any], place: str) -> QuizQuestion:
    checked(entry, place, {"ask": str, "right": dict, "wrong": list[dict]}, {"id": str, "section": int})
    identity = entry.get("id", f"{crc32(entry['ask'].encode()):08x}")
    if not re.fullmatch(r"\w{1,60}", identity):
        raise LabkitError(f'{place}: id must be one word of up to 60 letters, such as "lower_bic".')
    if not 1 <= len(entry["wrong"]) < len(LETTERS):
        raise LabkitError(f"{place}: give it from 1 to {len(LETTERS) - 1} [[question.wrong]] options.")
    right = _option(entry["right"], f"{place}, right option", correct=True)
    wrong = [
        _option(each, f"{place}, wrong option {number}", correct=False)
        for number, each in enumerate(entry["wrong"], start=1)
    ]
    return QuizQuestion(week, identity, entry.get("section"), entry["ask"], (right, *wrong))


def _option(entry: dict[str, Any], place: str, *, correct: bool) -> Option:
    checked(entry, place, {"option": str, "why": str})
    return Option(entry["option"], entry["why"], correct)

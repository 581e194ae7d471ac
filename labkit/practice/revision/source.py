"""Read a week's quiz questions and terms."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from labkit.page.errors import LabkitError, listing
from labkit.practice.blocks import LAST_WEEK, weeks_of

CONTENT = Path(__file__).with_name("content")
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
    section: int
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


def weeks_covered(week: object, call: str) -> range:
    """The weeks that a quiz or its cards draw on, once `week` is known to be one."""
    if not re.fullmatch("[0-9]{1,2}", str(week)) or not 1 <= int(str(week)) <= LAST_WEEK:
        problem = "Which week?" if week is None else f"There is no week {week!r}."
        raise LabkitError(f"{problem} Give a number from 1 to {LAST_WEEK}, as in lk.{call}(4).")
    return weeks_of(int(str(week)))


def heading(kind: str, weeks: range) -> str:
    """'Week 4 quiz', or 'Week 5 quiz: weeks 1 to 5'."""
    revised = f"weeks {weeks[0]} to {weeks[-1]}" if len(weeks) < LAST_WEEK else "the whole course"
    return f"Week {weeks[-1]} {kind}" + (f": {revised}" if len(weeks) > 1 else "")


def content_of(week: int) -> Content:
    """The file is read afresh each time, so that an edit shows without restarting the kernel."""
    path = CONTENT / f"week{week:02}.toml"
    if week == LAST_WEEK and not path.exists():
        return Content((), ())
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise LabkitError(
            f"{path.name} cannot be read. It must be TOML, saved as UTF-8. ({error})"
        ) from error
    document = _table({"question": [], "terms": {}} | document, path.name, question=list, terms=dict)
    terms = _table(document["terms"], f"{path.name}, [terms]", **dict.fromkeys(document["terms"], str))
    return Content(
        tuple(
            _question(week, entry, f"{path.name}, question {number}")
            for number, entry in enumerate(document["question"], start=1)
        ),
        tuple(Term(week, name, definition) for name, definition in terms.items()),
    )


def _question(week: int, entry: object, place: str) -> QuizQuestion:
    fields = _table(entry, place, section=int, ask=str, right=dict, wrong=list)
    if not 1 <= len(fields["wrong"]) < len(LETTERS):
        raise LabkitError(f"{place}: give it from 1 to {len(LETTERS) - 1} [[question.wrong]] options.")
    right = _option(fields["right"], f"{place}, right option", correct=True)
    wrong = [
        _option(each, f"{place}, wrong option {number}", correct=False)
        for number, each in enumerate(fields["wrong"], start=1)
    ]
    return QuizQuestion(week, fields["section"], fields["ask"], (right, *wrong))


def _option(entry: object, place: str, *, correct: bool) -> Option:
    fields = _table(entry, place, option=str, why=str)
    return Option(fields["option"], fields["why"], correct)


_KINDS = {
    str: "some text in quotes",
    int: "a whole number",
    dict: "a table",
    list: "a list of tables, each under a heading in [[double brackets]]",
}


def _table(entry: object, place: str, /, **kinds: type) -> dict[str, Any]:
    """`entry`, if it has exactly these keys with values of these kinds."""
    if not isinstance(entry, dict) or set(entry) != set(kinds):
        found = listing(entry) if isinstance(entry, dict) and entry else "none of them"
        raise LabkitError(f"{place}: the keys must be {listing(kinds)}, but it has {found}.")
    for key, kind in kinds.items():
        if type(entry[key]) is not kind or not str(entry[key]).strip():
            raise LabkitError(f"{place}: {key} must be {_KINDS[kind]}.")
    return entry

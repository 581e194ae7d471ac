"""`progress`: one week, or the whole course at a glance."""

import os
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import pandas as pd

from labkit.page.errors import LabkitError, counted, listing
from labkit.page.tables import Block, Note, Page, Table, Text, Title
from labkit.page.wording import as_html, as_text, name
from labkit.practice import questions, record
from labkit.practice.answers import CORRECT, NOT_ATTEMPTED, NOT_YET
from labkit.practice.course import Course, unit_name, unit_of
from labkit.practice.feedback import SIGNS
from labkit.practice.saved import message_for, printable
from labkit.practice.standing import Exercise, Place, Standing

MOST_TO_REVISIT = 10


@dataclass(frozen=True)
class Pointer(Text):
    """A sentence, then a link to a notebook, then the rest."""

    folder: Path
    place: Place
    rest: str = ""

    def _where(self) -> str:
        return name(printable(self.place.path.as_posix()))

    def html(self) -> str:
        try:
            target = Path(os.path.relpath(self.folder / self.place.path)).as_posix()
        except ValueError:  # on another drive, where Jupyter could not open it
            return Text(f"{self.sentence} {self._where()}. {self.rest}").html()
        address = quote(os.fsencode(target))
        if self.place.heading:
            address += "#" + quote(self.place.heading.replace(" ", "-"), errors="replace")
        link = f'<a href="{address}" style="text-decoration:underline">{as_html(self._where())}</a>'
        return f'<p style="margin:.4em 0">{as_html(self.sentence)} {link}. {as_html(self.rest)}</p>'

    def text(self) -> str:
        return as_text(f"{self.sentence} {self._where()}. {self.rest}").rstrip()


def progress(week: int | str | None = None, *, folder: str | Path | None = None) -> Page:
    """Show where you stand on one week's exercises, or on the whole course, and what to do next.

    Your latest answer to each exercise counts, even after you restart the kernel or clear the outputs.

    Parameters
    ----------
    week : int, optional
        Leave it out to see the whole course.
    folder : str, optional
        Your course folder, if this notebook is not in it.
    """
    if folder is not None and (week is not None or not isinstance(folder, str | Path)):
        raise LabkitError('folder= takes a name in quotes, and no week: lk.progress(folder="~/my_course").')
    course = Course.in_force()
    if week is not None and not (isinstance(week, str) and week in course.units):
        week = course.require_week(week, "progress")
    if folder is not None:
        where: Path | None = Path(folder).expanduser()
    elif week is not None:
        where = record.own_folder()
    elif not (where := record.course_folder()):
        raise LabkitError(
            "This notebook is not inside your course folder, the one that holds notebooks and exercises. "
            'Say where your work is, as in lk.progress(folder="~/my_course").'
        )
    standing = Standing(where, course)
    if where == record.own_folder():
        standing.keep_unrecorded()
    return Page(*(_whole_course(standing) if week is None else _one_week(standing, week)), *_notes(standing))


def _one_week(standing: Standing, unit: int | str) -> list[Block]:
    exercises = standing.exercises(unit)
    rows = [(each.label, each.title, f"{SIGNS[each.verdict][0]} {each.verdict}") for each in exercises]
    return [
        Title(f"{unit_name(unit)}: {_score(exercises)}"),
        Table(pd.DataFrame(rows, columns=["exercise", "topic", "verdict"]), index=False),
        *_lesson_tasks(standing, unit),
        *_to_revisit(standing, exercises),
        *_next(standing, unit),
    ]


def _whole_course(standing: Standing) -> list[Block]:
    weeks = {unit: standing.exercises(unit) for unit in standing.units()}
    rows = []
    for unit, exercises in weeks.items():
        verdicts = Counter(each.verdict for each in exercises)
        right, wrong, blank = verdicts[CORRECT], verdicts[NOT_YET], verdicts[NOT_ATTEMPTED]
        state = "✗ to revisit" if wrong else "✓ finished" if not blank else "under way" if right else ""
        rows.append((unit, right, wrong, blank, state))
    everything = [each for exercises in weeks.values() for each in exercises]
    # The furthest week tried, since a student may start at any week.
    tried = [unit_of(each.label) for each in everything if each.attempt]
    reached = [unit for unit in tried if isinstance(unit, int)][-1:] or list(weeks)[:1]
    return [
        Title(f"The course: {_score(everything)}"),
        Table(pd.DataFrame(rows, columns=["week", CORRECT, NOT_YET, NOT_ATTEMPTED, "status"]), index=False),
        *_to_revisit(standing, everything),
        *(block for unit in reached for block in _next(standing, unit)),
        "For a short practice session on what you have done so far, run `lk.revise()`." if tried else "",
    ]


def _score(exercises: list[Exercise]) -> str:
    return f"{sum(each.verdict == CORRECT for each in exercises)} of {len(exercises)} correct"


def _lesson_tasks(standing: Standing, unit: int | str) -> list[Block]:
    if not any(re.fullmatch(f"{unit}[a-z]", label) for label in standing.latest):
        return []
    tasks = [
        label for label, each in questions.labels_of(unit, standing.course, questions.TASKS).items() if each
    ]
    right = sum(standing.latest[label].verdict == CORRECT for label in tasks if label in standing.latest)
    return [
        f"In the lesson, you have {right} of {counted(len(tasks), 'task')} correct. Those are counted apart."
    ]


def _to_revisit(standing: Standing, exercises: list[Exercise]) -> list[Block]:
    wrong = [each for each in exercises if each.verdict == NOT_YET]
    if not wrong:
        return []
    blocks: list[Block] = [
        Title("To revisit"),
        "Try again as often as you like. Only your latest answer counts.",
    ]
    for each in wrong[:MOST_TO_REVISIT]:
        if each.question and each.attempt:
            advice = message_for(each.question, each.attempt.mistake) or each.question.hint_offer
        else:
            advice = "Run its cell again to see what is left to mend."
        blocks.append(_pointing(standing, f"**{each.label}**, {each.title}", each.place, advice))
    if later := wrong[MOST_TO_REVISIT:]:
        blocks.append(f"After those: {listing([each.label for each in later], most=30)}.")
    return blocks


def _next(standing: Standing, unit: int | str) -> list[Block]:
    """The exercise after the furthest one tried, or else one that was skipped, or else the next week's."""
    exercises = standing.exercises(unit)
    blocks: list[Block] = []
    if exercises and all(each.verdict == CORRECT for each in exercises):
        blocks.append(f"{unit_name(unit)} is finished. Well done.")
    later = [week for week in standing.course.weeks if isinstance(unit, int) and week > unit]
    # In the solutions, the student's other weeks are not known.
    for week in [unit, *later] if standing.folder else [unit]:
        exercises = standing.exercises(week)
        furthest = max((place for place, each in enumerate(exercises) if each.attempt), default=-1)
        if waiting := [each for each in exercises[furthest + 1 :] + exercises if not each.attempt]:
            first = waiting[0]
            blocks.append(_pointing(standing, f"**Next:** {first.label}, {first.title}", first.place))
            if furthest < 0 and standing.folder and isinstance(week, int):
                for lesson in sorted(standing.folder.glob(f"notebooks/{week:02}_*.ipynb"))[:1]:
                    place = Place(lesson.relative_to(standing.folder))
                    blocks.append(
                        _pointing(standing, "If you have not read its lesson yet, start there", place)
                    )
            break
    return blocks


def _pointing(standing: Standing, words: str, place: Place | None, rest: str = "") -> Block:
    if standing.folder and place:
        return Pointer(f"{words}, in", standing.folder, place, rest)
    return f"{words}. {rest}".rstrip()


def _notes(standing: Standing) -> list[Block]:
    if standing.folder is None:
        source = (
            "This counts only the checks run since this notebook's kernel started. The solutions, and notebooks "
            "outside your course folder, add nothing to your own progress."
        )
    elif record.is_lasting(standing.folder):
        source = (
            "Your progress is kept in your course folder, so restarting the kernel or clearing the outputs "
            "does not lose it. Save your notebook to keep the answers themselves."
        )
    else:
        source = (
            f"Your attempts are not being recorded in {name(printable(standing.folder.resolve().name))}: either it "
            "cannot be written to, or it is not a copy that `labkit start` made. So this counts only your saved "
            "notebooks, any earlier record, and the checks run since this notebook's kernel started."
        )
    return [
        Note(source),
        *(Note(f"{name(printable(path))}: {problem}.") for path, problem in standing.problems),
    ]

"""The whole course at a glance, from a student's saved notebooks."""

from collections import Counter
from pathlib import Path

import pandas as pd

from labkit.page.errors import LabkitError, counted, listing
from labkit.page.tables import Block, Note, Page, Table, Title
from labkit.page.wording import name
from labkit.practice import questions
from labkit.practice.answers import CORRECT, NOT_ATTEMPTED, NOT_YET
from labkit.practice.course import Course
from labkit.practice.saved import Attempt, is_course_folder, message_for, printable, read_folder, standing

MOST_TO_REVISIT = 10


def course_folder() -> Path:
    """The course folder that the running notebook is in."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if is_course_folder(folder):
            return folder
    raise LabkitError(
        "This notebook is not inside your course folder, the one that holds notebooks and exercises. "
        'Say where your work is, as in lk.progress(folder="~/my_course").'
    )


def overview(folder: Path, course: Course) -> Page:
    reading = read_folder(folder, course)
    weeks = standing(reading.work.values(), course)
    rows = []
    for week in questions.with_exercises(course):
        verdicts = Counter(attempt.verdict for attempt in weeks.get(week, {}).values())
        right, wrong, total = verdicts[CORRECT], verdicts[NOT_YET], len(questions.of_week(week, course))
        state = "✓ finished" if right == total else "✗ to revisit" if wrong else "under way" if right else ""
        rows.append((week, right, wrong, total - right - wrong, state))
    table = pd.DataFrame(rows, columns=["week", CORRECT, NOT_YET, NOT_ATTEMPTED, "status"])
    attempts = {label: attempt for own in weeks.values() for label, attempt in own.items()}
    return Page(
        Title(
            f"The course: {table[CORRECT].sum()} of {table[[CORRECT, NOT_YET, NOT_ATTEMPTED]].sum().sum()} correct"
        ),
        Table(table, index=False),
        *_to_revisit(attempts, course),
        *_next(attempts, course),
        Note(
            f"This counts the checks saved in {counted(len(reading.work), 'notebook')} in "
            f"{name(printable(folder.resolve().name))}, so save yours first. The solutions are not counted."
        ),
        *(Note(f"{name(printable(path))}: {problem}.") for path, problem in reading.problems),
    )


def _to_revisit(attempts: dict[str, Attempt], course: Course) -> list[Block]:
    wrong = [label for label, attempt in attempts.items() if attempt.verdict == NOT_YET]
    blocks: list[Block] = [Title("To revisit")] if wrong else []
    for label in wrong[:MOST_TO_REVISIT]:
        question, attempt = questions.find(label, course), attempts[label]
        advice = message_for(question, attempt.mistake) or question.hint_offer
        blocks.append(
            f"**{label}**, {question.title}, in {name(printable(attempt.path.as_posix()))}. {advice}"
        )
    if later := wrong[MOST_TO_REVISIT:]:
        blocks.append(f"After those: {listing(later, most=30)}.")
    return blocks


def _next(attempts: dict[str, Attempt], course: Course) -> list[Block]:
    """The exercise after the furthest one tried, since a student may skip the stretch or start at any week."""
    labels = [label for week in questions.with_exercises(course) for label in questions.of_week(week, course)]
    tried = [labels.index(label) for label, attempt in attempts.items() if attempt.verdict != NOT_ATTEMPTED]
    following = labels[max(tried, default=-1) + 1 :]
    return [f"**Next:** {label}, {questions.find(label, course).title}." for label in following[:1]]

"""The whole course at a glance, from a student's saved notebooks."""

from collections import Counter
from pathlib import Path

import pandas as pd

from labkit.page.errors import LabkitError, counted, listing
from labkit.page.tables import Block, Note, Page, Table, Title
from labkit.page.wording import name
from labkit.practice import questions
from labkit.practice.answers import CORRECT, NOT_ATTEMPTED, NOT_YET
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


def overview(folder: Path) -> Page:
    reading = read_folder(folder)
    weeks = standing(reading.work.values())
    rows = []
    for week in questions.available_weeks():
        verdicts = Counter(attempt.verdict for attempt in weeks.get(week, {}).values())
        right, wrong, total = verdicts[CORRECT], verdicts[NOT_YET], len(questions.of_week(week))
        state = "✓ finished" if right == total else "✗ to revisit" if wrong else "under way" if right else ""
        rows.append((week, right, wrong, total - right - wrong, state))
    table = pd.DataFrame(rows, columns=["week", CORRECT, NOT_YET, NOT_ATTEMPTED, "status"])
    attempts = {label: attempt for own in weeks.values() for label, attempt in own.items()}
    return Page(
        Title(
            f"The course: {table[CORRECT].sum()} of {table[[CORRECT, NOT_YET, NOT_ATTEMPTED]].sum().sum()} correct"
        ),
        Table(table, index=False),
        *_to_revisit(attempts),
        *_next(attempts),
        Note(
            f"This counts the checks saved in {counted(len(reading.work), 'notebook')} in "
            f"{name(printable(folder.resolve().name))}, so save yours first. The solutions are not counted."
        ),
        *(Note(f"{name(printable(path))}: {problem}.") for path, problem in reading.problems),
    )


def _to_revisit(attempts: dict[str, Attempt]) -> list[Block]:
    wrong = [label for label, attempt in attempts.items() if attempt.verdict == NOT_YET]
    blocks: list[Block] = [Title("To revisit")] if wrong else []
    for label in wrong[:MOST_TO_REVISIT]:
        question, attempt = questions.find(label), attempts[label]
        advice = message_for(question, attempt.mistake) or f'For a hint: `lk.hint("{label}")`.'
        blocks.append(
            f"**{label}**, {question.title}, in {name(printable(attempt.path.as_posix()))}. {advice}"
        )
    if later := wrong[MOST_TO_REVISIT:]:
        blocks.append(f"After those: {listing(later, most=30)}.")
    return blocks


def _next(attempts: dict[str, Attempt]) -> list[Block]:
    """The exercise after the furthest one tried, since a student may skip the stretch or start at any week."""
    course = [label for week in questions.available_weeks() for label in questions.of_week(week)]
    tried = [course.index(label) for label, attempt in attempts.items() if attempt.verdict != NOT_ATTEMPTED]
    following = course[max(tried, default=-1) + 1 :]
    return [f"**Next:** {label}, {questions.find(label).title}." for label in following[:1]]

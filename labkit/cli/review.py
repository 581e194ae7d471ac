"""`labkit review`: what a class got right and wrong, from their saved notebooks."""

import csv
import io
import re
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from labkit.cli.materials import FOLDERS, is_within
from labkit.cli.source import CONTENT, Source, add_course_option
from labkit.data.course_folder import using
from labkit.page.errors import LabkitError, counted, listing
from labkit.page.tables import Table
from labkit.page.wording import as_text
from labkit.practice import questions
from labkit.practice.answers import CORRECT, NOT_ATTEMPTED, NOT_YET
from labkit.practice.course import Course, unit_name
from labkit.practice.saved import (
    Attempt,
    Reading,
    is_course_folder,
    message_for,
    printable,
    read_folder,
    standing,
)

WORDS = {CORRECT: "right", NOT_YET: "wrong", NOT_ATTEMPTED: "blank"}
MISTAKES_SHOWN = 3  # for each question
WIDTH = 100


@dataclass(frozen=True)
class Review:
    course: Course
    reading: Reading
    students: dict[Path, dict[int | str, dict[str, Attempt]]]  # by student, then week, then question


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="its subfolders are read too")
    parser.add_argument(
        "--csv", type=Path, metavar="FILE", help="also write every verdict to a new spreadsheet"
    )
    parser.add_argument("--by-folder", action="store_true", help="count each folder in FOLDER as one student")
    add_course_option(parser)


def main(arguments: Namespace) -> int:
    folder = arguments.folder.expanduser()
    if arguments.csv:
        require_new_csv(arguments.csv.expanduser())
    course = reviewers_course(arguments.course, folder)
    with using(course.folder):
        found = review(folder, course, by_folder=arguments.by_folder)
        # Redirected on Windows, the output's encoding has no Greek letters.
        encoding = sys.stdout.encoding or "utf-8"
        print(summary(found).encode(encoding, "backslashreplace").decode(encoding))
        if not found.students:
            raise LabkitError(
                "There is nothing to review. Name the folder that holds the students' exercises."
            )
        if arguments.csv:
            write_csv(found, arguments.csv.expanduser())
            print(f"Wrote {arguments.csv}")
    return 0


def reviewers_course(named: Path | None, folder: Path) -> Course:
    """A course's checks are code, and students hand in their copies of them. Those must never be the ones used."""
    source = Source.chosen(named)
    if source.is_built_in:
        return source.course
    # Typed among the handed-in work, the nearest course may be a student's, even if it is above `folder`.
    is_among_the_work = is_within(Path.cwd(), folder) or any(
        is_within(folder, source.root / part) for part in FOLDERS
    )
    is_a_students = source.is_a_students_copy or is_within(source.root / CONTENT, folder)
    if is_a_students or (is_among_the_work and not named):
        raise LabkitError(
            f"The course in {printable(source.root)} may be a student's copy, so nothing in it was run. Keep the "
            "handed-in work in a folder of its own. Then type the command in your own course's folder, or name "
            "that with --course. For labkit's course, type it outside the students' folders."
        )
    return source.course


def review(folder: Path, course: Course, *, by_folder: bool = False) -> Review:
    """Read a class's notebooks. With `by_folder`, each folder directly inside `folder` is one student."""
    reading = read_folder(folder, course)
    notebooks = defaultdict(list)
    for path, attempts in reading.work.items():
        course_folders = (parent for parent in path.parents if is_course_folder(folder / parent))
        notebooks[Path(path.parts[0]) if by_folder else next(course_folders, path)].append(attempts)
    return Review(course, reading, {student: standing(own, course) for student, own in notebooks.items()})


def summary(found: Review) -> str:
    """The review as text: each week's counts and commonest mistakes, then what was left out."""
    reading = found.reading
    by_week = defaultdict(list)
    for weeks in found.students.values():
        for week, attempts in weeks.items():
            by_week[week].append(attempts)
    parts = [_week(week, by_week[week], found.course) for week in found.course.units if week in by_week]
    notes = [
        f"Read {counted(len(reading.work), 'notebook')} with checks. The course is {found.course.title}."
    ]
    if parts:
        notes.append("This is feedback, not a grade: students can edit what a notebook records.")
    if reading.solutions:
        names = listing(map(printable, reading.solutions), most=3)
        notes.append(f"Not counted, as the course's solutions or a copy of them: {names}.")
    if reading.unchecked:
        notes.append(f"Not counted, having no checks: {listing(map(printable, reading.unchecked), most=3)}.")
    notes += [f"{printable(path)}: {problem}." for path, problem in reading.problems]
    return "\n\n".join([*parts, "\n".join(notes)])


def _week(week: int | str, students: list[dict[str, Attempt]], course: Course) -> str:
    heading = f"{unit_name(week)}: {counted(len(students), 'student')}"
    if all(attempt.verdict == NOT_ATTEMPTED for own in students for attempt in own.values()):
        return f"{heading}, with every question blank."
    rows, slips = [], []
    for label, question in questions.of_week(week, course).items():
        verdicts = Counter(own[label].verdict for own in students)
        rows.append([label, question.title, *(verdicts[verdict] for verdict in WORDS)])
        mistakes = Counter(mistake for own in students if (mistake := own[label].mistake))
        slips += [(count, label, mistake) for mistake, count in mistakes.most_common(MISTAKES_SHOWN)]
    table = pd.DataFrame(rows, columns=["question", "topic", *WORDS.values()])
    lines = [heading, Table(table, index=False).text(), *(["", "Commonest mistakes"] if slips else [])]
    for count, label, mistake in sorted(slips, key=lambda slip: -slip[0]):
        lines.append(f"{label}, {mistake}: {counted(count, 'student')}")
        message = as_text(message_for(questions.find(label, course), mistake))
        lines += textwrap.wrap(message, WIDTH, initial_indent="  ", subsequent_indent="  ")
    return "\n".join(lines)


def require_new_csv(path: Path) -> None:
    if path.suffix.lower() != ".csv":
        raise LabkitError(f"The spreadsheet's name must end in .csv, and {printable(path)} does not.")
    if path.exists() or path.is_symlink():
        raise LabkitError(
            f"{printable(path)} already exists, so it was left alone. Give another name, or delete it."
        )


def write_csv(found: Review, path: Path) -> None:
    """A row for each student and question, in a new file."""
    text = io.StringIO()
    writer = csv.writer(text)
    # The week and the exercise have a column each, because a spreadsheet reads 4.10 as 4.1.
    writer.writerow(["student", "file", "week", "exercise", "topic", "verdict", "mistake", "message"])
    for student, weeks in found.students.items():
        for week, attempts in weeks.items():
            for label, question in questions.of_week(week, found.course).items():
                attempt = attempts[label]
                where = [_as_cell(student), _as_cell(attempt.path), *label.split("."), question.title]
                message = as_text(message_for(question, attempt.mistake))
                writer.writerow([*where, WORDS[attempt.verdict], attempt.mistake, message])
    try:
        with path.open("xb") as file:
            file.write(text.getvalue().encode("utf-8-sig"))  # Excel needs the mark to read accents
    except OSError as error:
        raise LabkitError(
            f"{printable(path)} could not be written ({error.strerror}). Name a new file in a folder that exists."
        ) from error


def _as_cell(path: Path) -> str:
    """With ./ in front, a name is never a formula, a number or a date. Some Excels also split at a semicolon."""
    return "./" + re.sub(r";(?=[\s\"]*[=+\-@])", ";'", printable(path.as_posix()))

"""`labkit review`: what a class got right and wrong, from their saved notebooks."""

import csv
import io
import re
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from labkit.cli.materials import FOLDERS, is_within
from labkit.cli.reviewing.counts import COLUMNS, UNSAVED, Week, column_of, tally
from labkit.cli.reviewing.files import HandedIn
from labkit.cli.reviewing.page import page
from labkit.cli.source import CONTENT, Source, add_course_option
from labkit.data.course_folder import using
from labkit.page.errors import LabkitError, counted, listing
from labkit.page.tables import Table
from labkit.page.wording import as_text
from labkit.practice import questions
from labkit.practice.cells import WRITE_UP
from labkit.practice.course import Course
from labkit.practice.saved import Attempt, Reading, latest, message_for, printable, standing

WIDTH = 100


@dataclass(frozen=True)
class Review:
    course: Course
    reading: Reading
    students: dict[Path, dict[int | str, dict[str, Attempt]]]  # by student, then week, then question
    notebooks: dict[Path, list[Path]]  # by student
    others: list[Path]

    def weeks(self) -> list[Week]:
        by_week = defaultdict(list)
        for weeks in self.students.values():
            for week, attempts in weeks.items():
                by_week[week].append(attempts)
        return [tally(week, by_week[week], self.course) for week in self.course.units if week in by_week]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, metavar="FOLDER", help="a folder, or the zip from Moodle or Canvas"
    )
    parser.add_argument(
        "--csv", type=Path, metavar="FILE", help="also write every verdict to a new spreadsheet"
    )
    parser.add_argument(
        "--html", type=Path, metavar="FILE", help="also write a new page to project, with no names on it"
    )
    parser.add_argument("--by-folder", action="store_true", help="count each folder in FOLDER as one student")
    add_course_option(parser)


def main(arguments: Namespace) -> int:
    folder = arguments.folder.expanduser()
    wanted = [
        (arguments.csv, ".csv", spreadsheet),
        (arguments.html, ".html", lambda found: page(found.weeks())),
    ]
    files = [(require_new(path.expanduser(), ending), make) for path, ending, make in wanted if path]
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
        for path, make in files:
            write_new(path, make(found))
            print(f"Wrote {printable(path)}")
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
    handed_in = HandedIn(course)
    handed_in.read(folder)
    reading, notebooks = handed_in.reading, handed_in.students(by_folder=by_folder)
    students = {}
    for student, paths in notebooks.items():
        students[student] = weeks = standing((reading.work[path] for path in paths), course)
        for week, attempts in weeks.items():
            write_ups = (reading.write_ups.get(path, {}).get(week) for path in paths)
            attempts |= latest((WRITE_UP, each) for each in write_ups if each)
    return Review(course, reading, students, notebooks, handed_in.others)


def summary(found: Review) -> str:
    """The review as text: each week's counts and what to reteach, then what was left out."""
    reading = found.reading
    parts = [_week(week) for week in found.weeks()]
    notes = [
        f"Read {counted(len(reading.work), 'notebook')} with checks. The course is {found.course.title}."
    ]
    if parts:
        notes.append("This is feedback, not a grade: students can edit what a notebook records.")
    unsaved = defaultdict(list)
    for weeks in found.students.values():
        for label, attempt in (pair for attempts in weeks.values() for pair in attempts.items()):
            if column_of(attempt) == UNSAVED:
                unsaved[attempt.path].append(label)
    if unsaved:
        lines = (f"  {printable(path)}: {listing(labels, most=30)}" for path, labels in unsaved.items())
        advice = "Answered, but no verdict saved. Ask for these to be run, saved and handed in again:"
        parts.append("\n".join([advice, *lines]))
    for student, paths in found.notebooks.items():
        if len(paths) > len(found.students[student]):
            notes.append(f"{printable(student)}: {len(paths)} notebooks were counted as one student's.")
    for reason, paths in (
        ("as the course's solutions or a copy of them", reading.solutions),
        ("having no checks", reading.unchecked),
        ("not being notebooks", found.others),
    ):
        if paths:
            notes.append(f"Not counted, {reason}: {listing(map(printable, paths), most=len(paths))}.")
    notes += [f"{printable(path)}: {problem}." for path, problem in reading.problems]
    return "\n\n".join([*parts, "\n".join(notes)])


def _week(week: Week) -> str:
    if week.is_blank:
        return f"{week.heading}, with every question blank."
    rows = [[each.label, each.topic, *(each.counts[column] for column in COLUMNS)] for each in week.questions]
    lines = [
        week.heading,
        Table(pd.DataFrame(rows, columns=["question", "topic", *COLUMNS]), index=False).text(),
    ]
    if week.hardest:
        lines += [
            "",
            "Most often wrong",
            *(f"{each.label}, {each.topic}: {each.how_wrong}" for each in week.hardest),
        ]
    if week.slips:
        lines += ["", "Commonest mistakes"]
    for slip in week.slips:
        lines.append(f"{slip.label}, {slip.mistake}: {counted(slip.students, 'student')}")
        lines += textwrap.wrap(as_text(slip.message), WIDTH, initial_indent="  ", subsequent_indent="  ")
    return "\n".join(lines)


def require_new(path: Path, ending: str) -> Path:
    if path.suffix.lower() != ending:
        raise LabkitError(f"The file's name must end in {ending}, and {printable(path)} does not.")
    if path.exists() or path.is_symlink():
        raise LabkitError(
            f"{printable(path)} already exists, so it was left alone. Give another name, or delete it."
        )
    return path


def spreadsheet(found: Review) -> str:
    """A row for each student and question."""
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
                writer.writerow([*where, column_of(attempt), attempt.mistake, message])
            if write_up := attempts.get(WRITE_UP):
                where = [_as_cell(student), _as_cell(write_up.path), str(week), WRITE_UP, WRITE_UP]
                writer.writerow([*where, column_of(write_up), "", ""])
    return "\ufeff" + text.getvalue()  # Excel needs the mark to read accents


def write_new(path: Path, text: str) -> None:
    try:
        with path.open("xb") as file:
            file.write(text.encode())
    except OSError as error:
        raise LabkitError(
            f"{printable(path)} could not be written ({error.strerror}). Name a new file in a folder that exists."
        ) from error


def _as_cell(path: Path) -> str:
    """With ./ in front, a name is never a formula, a number or a date. Some Excels also split at a semicolon."""
    return "./" + re.sub(r";(?=[\s\"]*[=+\-@])", ";'", printable(path.as_posix()))

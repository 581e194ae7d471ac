"""`labkit copy`: update the student's folder, and say what was done."""

import sqlite3
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from nbformat.sign import NotebookNotary

from labkit.cli import student_folder
from labkit.cli.materials import PACKAGED, RECORD, read_notebook
from labkit.cli.source import Source, add_course_option
from labkit.cli.student_folder import Outcome
from labkit.page.errors import LabkitError, counted, listing
from labkit.practice.standing import begin_record

DEFAULT_FOLDER = "my_course"
SENTENCES = {
    Outcome.COPIED: "Copied {count}: {names}.",
    Outcome.RESTORED: "Restored {count} that had been deleted: {names}.",
    Outcome.UPDATED: "Updated {count} that you had not changed: {names}.",
    Outcome.REMOVED: "Removed {count} that the course no longer uses: {names}.",
    Outcome.KEPT: "Kept {count} with your work: {names}.",
    Outcome.KEPT_OVER_NEWER: (
        "Kept {count} with your work, although the course now has a newer version: {names}. "
        "To get the newer version too, rename yours and start again."
    ),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, metavar="FOLDER", help=f"default: {DEFAULT_FOLDER}")
    parser.add_argument("--no-solutions", action="store_true", help="leave the solutions out")
    add_course_option(parser)


def main(arguments: Namespace) -> int:
    prepare(arguments)
    return 0


def default_folder(source: Source) -> Path:
    """One place for a course, wherever the command is typed. An installed package has the current folder's."""
    here = Path.cwd() if source.root == PACKAGED else source.root
    return here if (here / RECORD).exists() else here / DEFAULT_FOLDER


def prepare(arguments: Namespace) -> Path:
    """Update the student's folder, say what was done, and return where it is."""
    source = Source.chosen(arguments.course)
    folder = (arguments.folder or default_folder(source)).expanduser().resolve()
    try:
        if not arguments.course and (source.is_built_in or source.is_a_students_copy):
            # A copy is updated from the course that it was made from, wherever the command is typed.
            origin = student_folder.origin_of(folder) or student_folder.origin_of(source.root)
            if origin and not origin.is_dir() and (folder / RECORD).exists():
                print(
                    f"Your copy of the course is in {folder}\nIt was not updated, since the course is no longer "
                    f"in {origin}. You can carry on as usual. If the course has moved, add --course and its folder."
                )
                return folder
            source = Source.chosen(origin) if origin else source
        outcomes = student_folder.update(folder, source, solutions=not arguments.no_solutions)
    except OSError as error:
        raise LabkitError(
            f"The course could not be copied to {folder} ({error.strerror}). "
            "Name a folder that you can write to: labkit start FOLDER"
        ) from error
    print(f"Your copy of the course is in {folder}")
    print(summary(outcomes), flush=True)
    if source.unlisted:
        print(f"Left out, as the syllabus does not list the week: {listing(source.unlisted)}.", flush=True)
    if Outcome.KEPT in outcomes.values() or Outcome.KEPT_OVER_NEWER in outcomes.values():
        begin_record(folder, source.course)
    originals = [name for name in outcomes if outcomes[name] in (*student_folder.TO_WRITE, Outcome.CURRENT)]
    _trust([folder / name for name in originals if name.endswith(".ipynb")])
    return folder


def summary(outcomes: dict[str, Outcome]) -> str:
    lines = []
    for outcome, sentence in SENTENCES.items():
        if names := [name for name in outcomes if outcomes[name] is outcome]:
            most = len(names) if outcome is Outcome.KEPT_OVER_NEWER else 4
            lines.append(sentence.format(count=counted(len(names), "file"), names=listing(names, most=most)))
    return "\n".join(lines) or "Everything in it is up to date."


def _trust(notebooks: Sequence[Path]) -> None:
    """Do what `jupyter trust` does: JupyterLab strips the styling from an untrusted notebook's tables."""
    problem: Exception | None = None
    try:
        notary = NotebookNotary()
        with closing(notary.store):
            for path in notebooks:
                try:
                    notary.sign(read_notebook(path))
                except LabkitError as error:
                    problem = error
    except (OSError, sqlite3.Error) as error:
        problem = error
    if problem:
        print(
            "Jupyter could not mark every notebook as trusted, so some tables may look plain until you run "
            f"their cells. You can carry on as usual. The reason was: {problem}",
            flush=True,
        )

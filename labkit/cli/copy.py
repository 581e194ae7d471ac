"""`labkit copy`: update the student's folder, and say what was done."""

import sqlite3
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from nbformat.sign import NotebookNotary

from labkit.cli import student_folder
from labkit.cli.materials import FOLDERS, PACKAGED, course_root, read_notebook
from labkit.cli.student_folder import Outcome
from labkit.page.errors import LabkitError, counted, listing

DEFAULT_FOLDER = "my_course"
SENTENCES = {
    Outcome.COPIED: "Copied {count}: {names}.",
    Outcome.RESTORED: "Restored {count} that had been deleted: {names}.",
    Outcome.UPDATED: "Updated {count} that you had not changed: {names}.",
    Outcome.KEPT: "Kept {count} with your work: {names}.",
    Outcome.KEPT_OVER_NEWER: (
        "Kept {count} with your work, although the course now has a newer version: {names}. "
        "To get the newer version too, rename yours and start again."
    ),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", type=Path, metavar="FOLDER", help=f"default: {DEFAULT_FOLDER}")
    parser.add_argument("--no-solutions", action="store_true", help="leave the solutions out")


def main(arguments: Namespace) -> int:
    prepare(arguments.folder, solutions=not arguments.no_solutions)
    return 0


def default_folder() -> Path:
    """One place for a clone, wherever the command is typed; else the current folder's `my_course`."""
    if course_root() != PACKAGED:
        return course_root() / DEFAULT_FOLDER
    here = Path.cwd()
    return here if (here / student_folder.RECORD).exists() else here / DEFAULT_FOLDER


def prepare(folder: Path | None, *, solutions: bool) -> Path:
    """Update the student's folder, say what was done, and return where it is."""
    folder = (folder or default_folder()).expanduser().resolve()
    parts = [part for part in FOLDERS if solutions or part != "solutions"]
    try:
        outcomes = student_folder.update(folder, course_root(), parts)
    except OSError as error:
        raise LabkitError(
            f"The course could not be copied to {folder} ({error.strerror}). "
            "Name a folder that you can write to: labkit start FOLDER"
        ) from error
    print(f"Your copy of the course is in {folder}")
    print(summary(outcomes), flush=True)
    originals = [name for name in outcomes if outcomes[name] not in (Outcome.KEPT, Outcome.KEPT_OVER_NEWER)]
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

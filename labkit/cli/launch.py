"""`labkit start`: update the student's folder, say what was done, and open JupyterLab there."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from jupyter_server import serverapp
from jupyterlab.labapp import LabApp
from nbformat.sign import NotebookNotary

from labkit.cli import student_folder
from labkit.cli.materials import FOLDERS, PACKAGED, course_root, read_notebook
from labkit.cli.student_folder import Outcome
from labkit.page.errors import LabkitError, counted, listing

DEFAULT_FOLDER = "my_course"
FIRST_NOTEBOOK = "notebooks/00_start_here.ipynb"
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


def default_folder() -> Path:
    """One place for a clone, wherever the command is typed; else the current folder's `my_course`."""
    if course_root() != PACKAGED:
        return course_root() / DEFAULT_FOLDER
    here = Path.cwd()
    return here if (here / student_folder.RECORD).exists() else here / DEFAULT_FOLDER


def prepare(folder: Path, *, solutions: bool) -> None:
    """Update the student's folder and say what was done."""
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


def open_jupyterlab(folder: Path, options: Sequence[str]) -> None:
    """Run JupyterLab until it is shut down. Its token and its loopback address are left as they are."""
    # This environment's Python must win over a "python3" kernel that the student installed earlier.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    os.chdir(folder)
    defaults = {
        "--ServerApp.root_dir": str(folder),
        "--LabApp.default_url": f"/lab/tree/{FIRST_NOTEBOOK}",
        "--LabApp.check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    }
    chosen = {option.partition("=")[0] for option in options}
    print("Leave this window open while you work. To stop, press Ctrl+C here twice.", flush=True)
    LabApp.launch_instance([*(f"{key}={defaults[key]}" for key in defaults if key not in chosen), *options])


def takes_a_value(option: str) -> bool:
    """Whether the word after one of JupyterLab's options belongs to it: true of --port, not --debug."""
    is_flag = option.lstrip("-") in LabApp.flags | serverapp.flags
    return option.startswith("-") and "=" not in option and not is_flag

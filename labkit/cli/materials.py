"""Where the course's notebooks are, and how they are read and written."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from labkit.page.errors import LabkitError, listing

FOLDERS = ("notebooks", "exercises", "solutions")
RECORD = ".labkit-copied.json"  # in a student's copy
PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the three folders and the example course here. In a checkout they sit beside the package.
PACKAGED = PACKAGE / "cli" / "files"


def course_root() -> Path:
    """The folder that holds the notebooks, exercises and solutions of labkit's own course."""
    return PACKAGED if PACKAGED.is_dir() else PACKAGE.parent


def is_within(path: Path, folder: Path) -> bool:
    """samefile sees through links, and through the case of a name on macOS and Windows."""
    path = Path(os.path.realpath(path))
    for place in (path, *path.parents):
        with suppress(OSError):
            if place.samefile(folder):
                return True
    return False


def week_of(path: Path) -> int | None:
    """4 for 04_f_tests.ipynb, and None for a notebook with no number."""
    number = path.stem.partition("_")[0]
    return int(number) if number.isdecimal() else None


def select(root: Path, folders: Sequence[str], wanted: Sequence[str] = ()) -> list[Path]:
    """The notebooks in `folders` that `wanted` names by week, name or path; all if it is empty."""
    found = [path for folder in folders for path in sorted((root / folder).glob("*.ipynb"))]
    return among(found, folders, wanted)


def among(found: Sequence[Path], folders: Sequence[str], wanted: Sequence[str]) -> list[Path]:
    """`select`, for notebooks that have been found already."""
    for word in wanted:
        if not any(_is_named(path, word) for path in found):
            names = listing(sorted({path.stem for path in found}), most=30) or "none"
            raise LabkitError(
                f"No notebook in {listing(folders, last='or')} matches {word!r}. Give a week's number "
                f"or a notebook's name. The notebooks are: {names}."
            )
    return [path for path in found if not wanted or any(_is_named(path, word) for word in wanted)]


def _is_named(path: Path, word: str) -> bool:
    if word.isdecimal():
        return week_of(path) == int(word)
    given = Path(word)
    return given.name in (path.name, path.stem) and given.parent.name in ("", path.parent.name)


def label(path: Path) -> str:
    """'solutions/04_f_tests.ipynb'."""
    return f"{path.parent.name}/{path.name}"


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.v4.upgrade(nbformat.read(path, as_version=4))
    except (ValueError, nbformat.ValidationError) as error:
        raise LabkitError(
            f"{label(path)} cannot be read as a notebook. Look in it for an unfinished merge. ({error})"
        ) from error


def notebook_bytes(notebook: NotebookNode) -> bytes:
    """The file that Jupyter would save, with the same line endings on every system."""
    return (nbformat.writes(notebook) + "\n").encode()

"""From what the student typed to a file that `read` can open, or to advice on finding it."""

import os
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import Any

from labkit.data.course_folder import data_files
from labkit.data.files.grid import require_few_bytes
from labkit.page.errors import LabkitError, listing

KINDS = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt", ".dat"], "text"),
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], "spreadsheet"),
    **dict.fromkeys([".sav", ".zsav"], "SPSS"),
    ".dta": "Stata",
}
_ADVICE = {
    ".numbers": "Open it in Numbers, and export it to Excel.",
    **dict.fromkeys([".rds", ".rda", ".rdata"], 'In R, save the table with write.csv(data, "data.csv").'),
    **dict.fromkeys([".zip", ".gz"], "Unpack it, and read the file inside."),
    **dict.fromkeys([".spv", ".sps"], "This is SPSS output or syntax. The data are in a .sav file."),
}
_MOST_ENTRIES, _MOST_FOLDERS = 2000, 30


def find_file(given: Any) -> tuple[Path, str]:
    """The file, and its kind."""
    if not isinstance(given, str | os.PathLike) or not str(given).strip():
        raise LabkitError('lk.read takes the name of a file, in quotes: lk.read("my_data.csv").')
    typed = os.fsdecode(given)
    if "://" in typed:
        raise LabkitError("lk.read opens files on this computer. Download the file, then give its name.")
    if any(character < " " for character in typed):
        raise LabkitError(
            f"The name {typed[:200]!r} holds a control character, since Python reads \\t or \\n in quotes as one. "
            'Write the path with forward slashes, as in lk.read("data/trial.csv").'
        )
    path = Path(os.path.expanduser(typed))  # noqa: PTH111 (Path's own fails on Excel's ~$name.xlsx)
    if path.is_dir():
        inside = [repr(file.as_posix()) for file in _entries(path) if file.suffix.lower() in KINDS]
        advice = (
            f"Name a file in it: {listing(inside, most=6, last='or')}."
            if inside
            else "It holds no data file."
        )
        raise LabkitError(f"{typed!r} is a folder. {advice}")
    if not path.exists():
        if typed in data_files():
            raise LabkitError(f"{typed!r} comes with the course. Open it with lk.load({typed!r}).")
        raise LabkitError(f"There is no file called {typed!r}. {_nearby(path)}")
    suffix = path.suffix.lower()
    if suffix not in KINDS or not path.is_file():
        advice = _ADVICE.get(suffix, "Export the data as CSV from the program that made them.")
        raise LabkitError(f"lk.read opens {listing(KINDS)} files, but not {path.name!r}. {advice}")
    size = path.stat().st_size
    if not size:
        raise LabkitError(f"{path.name!r} is empty. Save or download it again.")
    require_few_bytes(repr(path.name), size)
    return path, KINDS[suffix]


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in islice(folder.iterdir(), _MOST_ENTRIES) if path.name[0] not in ".~")
    except OSError:
        return []


def _nearby(path: Path) -> str:
    """Looks in the nearest folder that exists, the folders inside it, and the one above."""
    folder = next((parent for parent in path.parents if parent.is_dir()), Path())
    here = _entries(folder)
    inside = islice(filter(os.path.isdir, here), _MOST_FOLDERS)
    around = [*here, *(entry for other in (*inside, folder / "..") for entry in _entries(other))]
    files = [file for file in around if file.suffix.lower() in KINDS]
    stems = get_close_matches(path.stem.casefold(), {file.stem.casefold() for file in files})
    similar = [repr(file.as_posix()) for stem in stems for file in files if file.stem.casefold() == stem]
    if similar:
        return f"Did you mean {listing(similar, most=4, last='or')}?"
    others = [repr(file.as_posix()) for file in files if file.parent == folder]
    found = f"Nearby there is {listing(others, most=6)}. " if others else ""
    return f"{found}To add your file, drag it into JupyterLab's file list, beside this notebook."

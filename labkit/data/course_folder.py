"""Which course's folder is in force, and which data sets that offers."""

import stat
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

SYLLABUS = "syllabus.toml"
BUILT_IN = Path(__file__).resolve().parents[1] / "course"

_chosen: ContextVar[Path | None] = ContextVar("course folder", default=None)


def folder_in_force() -> Path:
    """The one chosen with `using`, or else the nearest `course` above the working folder, or else labkit's own."""
    if chosen := _chosen.get():
        return chosen
    try:
        here = Path.cwd()
        for parent in (here, *here.parents):
            # A course's checks are code, and anyone can leave a folder in a sticky one such as /tmp.
            if (parent / "course" / SYLLABUS).is_file() and not parent.stat().st_mode & stat.S_ISVTX:
                return parent / "course"
    except OSError:  # the working folder was deleted, or one above it is private
        pass
    return BUILT_IN


@contextmanager
def using(folder: Path) -> Iterator[None]:
    token = _chosen.set(folder)
    try:
        yield
    finally:
        _chosen.reset(token)


def data_files() -> dict[str, Path]:
    """Each data set's file, by name. Those of labkit's own course are there in every course."""
    return {
        path.stem: path
        for folder in dict.fromkeys([folder_in_force(), BUILT_IN])
        for path in sorted((folder / "data").glob("[!.]*.[cC][sS][vV]"))
    }

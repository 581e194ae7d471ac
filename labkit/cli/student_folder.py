"""The student's own copy of the course, which is kept up to date without ever losing their work.

A record in the folder holds a fingerprint of each file as it was copied. Only a file that still matches
its fingerprint is replaced; any other is the student's. What Jupyter adds to a notebook on opening it
does not count as a change. The record of an instructor's course also has its title and folder.
"""

import json
from contextlib import suppress
from enum import Enum
from hashlib import sha256
from pathlib import Path
from typing import Any

from labkit.cli.materials import FOLDERS, PACKAGE, RECORD, is_within
from labkit.cli.refresh import METADATA, PASSING_METADATA
from labkit.cli.source import CONTENT, Source, files_in
from labkit.data.course_folder import SYLLABUS
from labkit.page.errors import LabkitError
from labkit.page.whole_file import write_whole

RECORD_FORMAT = 1


class Outcome(Enum):
    """What happened to one file."""

    COPIED = "copied"
    RESTORED = "restored"
    UPDATED = "updated"
    REMOVED = "removed"
    CURRENT = "current"
    KEPT = "kept"
    KEPT_OVER_NEWER = "kept, although the course has a newer version"


TO_WRITE = (Outcome.COPIED, Outcome.RESTORED, Outcome.UPDATED)


def update(folder: Path, source: Source, *, solutions: bool = True) -> dict[str, Outcome]:
    """Bring the course into `folder`, and say what happened to each file."""
    _refuse_the_originals(folder, source.root)
    stored = _read_record(folder)
    origin = {} if source.is_built_in else {"title": source.course.title, "folder": str(source.root)}
    _refuse_another_course(folder, stored, origin)
    record = stored.get("files", {})
    contents = {
        name: path.read_bytes()
        for name, path in source.files().items()
        if solutions or not name.startswith("solutions/")
    }
    latest = {name: sha256(content).hexdigest() for name, content in contents.items()}
    outcomes = {name: _decide(folder / name, latest[name], record.get(name)) for name in latest}
    current = {name: latest[name] for name in latest if outcomes[name] is Outcome.CURRENT}
    copying = {name: latest[name] for name in latest if outcomes[name] in TO_WRITE}
    if copying:
        # Noted beforehand, so that the files are still known as the course's after an interruption.
        _write_record(folder, course=origin, files=record | current, copying=copying)
        for name in copying:
            write_whole(folder / name, contents[name])
        _write_record(folder, course=origin, files=record | current | copying)
    elif record | current != record or origin != stored.get("course", {}):
        with suppress(OSError):  # the next start can work it out again
            _write_record(folder, course=origin, files=record | current)
    # A check or a quiz that the course has dropped would otherwise go on being used.
    for name, path in files_in(folder, CONTENT).items():
        if name not in latest and not path.is_symlink() and _matches(path, record.get(name)):
            path.unlink()
            outcomes[name] = Outcome.REMOVED
    return outcomes


def origin_of(folder: Path) -> Path | None:
    """Where the instructor's course was, if `folder` is a copy of one."""
    origin = _read_record(folder).get("course")
    return Path(origin["folder"]) if origin else None


def _decide(path: Path, latest: str, copied: str | None) -> Outcome:
    if path.is_symlink() or path.is_dir():
        return Outcome.KEPT
    if not path.exists():
        return Outcome.COPIED if copied is None else Outcome.RESTORED
    if _matches(path, latest):
        return Outcome.CURRENT
    if copied not in (latest, None) and _matches(path, copied):
        return Outcome.UPDATED
    return Outcome.KEPT if copied in (latest, None) else Outcome.KEPT_OVER_NEWER


def _matches(path: Path, fingerprint: str | None) -> bool:
    content = path.read_bytes()
    if sha256(content).hexdigest() == fingerprint:
        return True
    return path.suffix == ".ipynb" and sha256(_as_if_unopened(content)).hexdigest() == fingerprint


def _as_if_unopened(content: bytes) -> bytes:
    """A notebook in the form that the course stores, without Jupyter's notes on the kernel and the view."""
    try:
        notebook = json.loads(content)
        notebook["metadata"].update(METADATA)
        for cell in notebook["cells"]:
            for key in (*PASSING_METADATA, "jupyter"):
                cell["metadata"].pop(key, None)
        # Not through nbformat, which would repair a damaged notebook and warn about it.
        return (json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()
    except (ValueError, KeyError, TypeError, AttributeError):
        return content


def _read_record(folder: Path) -> dict[str, Any]:
    try:
        record = json.loads((folder / RECORD).read_bytes())
        if record["format"] > RECORD_FORMAT:
            raise LabkitError(
                f"{folder} was made by a newer version of the course, so it was left alone. "
                "Update the course, or name another folder: labkit start FOLDER"
            )
        files = dict(record["files"])
        for name, fingerprint in dict(record.get("copying", {})).items():
            if (folder / name).is_file() and (name not in files or _matches(folder / name, fingerprint)):
                files[name] = fingerprint
        origin = record.get("course")
        return {
            "files": files,
            "course": {key: str(origin[key]) for key in ("title", "folder")} if origin else {},
        }
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        # With no record to go by, every file that differs counts as the student's.
        return {}


def _write_record(folder: Path, **parts: dict[str, str]) -> None:
    write_whole(folder / RECORD, json.dumps({"format": RECORD_FORMAT, **parts}, indent=1).encode())


def _refuse_another_course(folder: Path, stored: dict[str, Any], origin: dict[str, str]) -> None:
    """A label means something else in another course. A course may change its title or its folder, but not both."""
    if not stored:
        is_another = not origin and (folder / CONTENT / SYLLABUS).exists()
    else:
        is_another = stored["course"] != origin and not stored["course"].items() & origin.items()
    if is_another:
        raise LabkitError(
            f"{folder} holds another course, so it was left alone. Name a new folder: labkit start FOLDER"
        )


def _refuse_the_originals(folder: Path, root: Path) -> None:
    originals = [PACKAGE, *(root / part for part in (*FOLDERS, CONTENT))]
    if any(is_within(folder / part, original) for part in FOLDERS for original in originals):
        raise LabkitError(
            f"Your copy cannot go in {folder}, among the course's own files. "
            f"Name another folder, or leave the name out: labkit start"
        )

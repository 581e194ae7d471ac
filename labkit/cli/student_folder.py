"""The student's own copy of the course, which is kept up to date without ever losing their work.

A record in the folder holds a fingerprint of each file as it was copied. Only a file that still matches
its fingerprint is replaced; any other is the student's. What Jupyter adds to a notebook on opening it
does not count as a change.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum
from hashlib import sha256
from pathlib import Path

from labkit.cli.materials import FOLDERS, PACKAGE, write_whole
from labkit.cli.refresh import METADATA, PASSING_METADATA
from labkit.page.errors import LabkitError

RECORD = ".labkit-copied.json"
RECORD_FORMAT = 1


class Outcome(Enum):
    """What happened to one file."""

    COPIED = "copied"
    RESTORED = "restored"
    UPDATED = "updated"
    CURRENT = "current"
    KEPT = "kept"
    KEPT_OVER_NEWER = "kept, although the course has a newer version"


TO_WRITE = (Outcome.COPIED, Outcome.RESTORED, Outcome.UPDATED)


def update(folder: Path, root: Path, parts: Sequence[str] = FOLDERS) -> dict[str, Outcome]:
    """Bring `parts` of the course at `root` into `folder`, and say what happened to each file."""
    _refuse_the_originals(folder, root)
    record = _read_record(folder)
    contents = {name: (root / name).read_bytes() for name in _course_files(root, parts)}
    latest = {name: sha256(content).hexdigest() for name, content in contents.items()}
    outcomes = {name: _decide(folder / name, latest[name], record.get(name)) for name in latest}
    current = {name: latest[name] for name in latest if outcomes[name] is Outcome.CURRENT}
    copying = {name: latest[name] for name in latest if outcomes[name] in TO_WRITE}
    if copying:
        # Noted beforehand, so that the files are still known as the course's after an interruption.
        _write_record(folder, files=record | current, copying=copying)
        for name in copying:
            write_whole(folder / name, contents[name])
        _write_record(folder, files=record | current | copying)
    elif record | current != record:
        with suppress(OSError):  # the next start can work it out again
            _write_record(folder, files=record | current)
    return outcomes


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


def _course_files(root: Path, parts: Sequence[str]) -> Iterator[str]:
    for part in parts:
        for path in sorted((root / part).rglob("*")):
            name = path.relative_to(root)
            if path.is_file() and not any(word.startswith((".", "__")) for word in name.parts):
                yield name.as_posix()


def _read_record(folder: Path) -> dict[str, str]:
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
        return files
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        # With no record to go by, every file that differs counts as the student's.
        return {}


def _write_record(folder: Path, **fingerprints: dict[str, str]) -> None:
    write_whole(folder / RECORD, json.dumps({"format": RECORD_FORMAT, **fingerprints}, indent=1).encode())


def _refuse_the_originals(folder: Path, root: Path) -> None:
    originals = [PACKAGE, *((root / part).resolve() for part in FOLDERS)]
    for part in FOLDERS:
        # samefile sees through links, and through the case of a name on macOS and Windows.
        target = (folder / part).resolve()
        places = [place for place in (target, *target.parents) if place.exists()]
        if any(place.samefile(original) for place in places for original in originals if original.exists()):
            raise LabkitError(
                f"Your copy cannot go in {folder}, among the course's own files. "
                f"Name another folder, or leave the name out: labkit start"
            )

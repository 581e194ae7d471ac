"""The student's own copy of the course, which is kept up to date without ever losing their work.

A record in the folder holds a fingerprint of each file as it was copied. Only a file that still matches
its fingerprint is replaced; any other is the student's, even if they merely ran it.
"""

import json
from collections.abc import Iterator, Sequence
from enum import Enum
from hashlib import sha256
from pathlib import Path

from labkit.course.materials import FOLDERS, PACKAGE, write_whole
from labkit.errors import LabkitError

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


def update(folder: Path, root: Path, parts: Sequence[str] = FOLDERS) -> dict[str, Outcome]:
    """Bring `parts` of the course at `root` into `folder`, and say what happened to each file."""
    _refuse_the_originals(folder, root)
    record = _read_record(folder)
    outcomes = {}
    for name in _course_files(root, parts):
        content = (root / name).read_bytes()
        latest = sha256(content).hexdigest()
        outcomes[name] = _decide(folder / name, latest, record.get(name))
        if outcomes[name] in (Outcome.COPIED, Outcome.RESTORED, Outcome.UPDATED):
            write_whole(folder / name, content)
        if outcomes[name] not in (Outcome.KEPT, Outcome.KEPT_OVER_NEWER):
            record[name] = latest
    write_whole(folder / RECORD, json.dumps({"format": RECORD_FORMAT, "files": record}, indent=1).encode())
    return outcomes


def _decide(path: Path, latest: str, copied: str | None) -> Outcome:
    if path.is_symlink() or path.is_dir():
        return Outcome.KEPT
    if not path.exists():
        return Outcome.COPIED if copied is None else Outcome.RESTORED
    present = sha256(path.read_bytes()).hexdigest()
    if present == latest:
        return Outcome.CURRENT
    if present == copied:
        return Outcome.UPDATED
    return Outcome.KEPT if copied in (latest, None) else Outcome.KEPT_OVER_NEWER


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
        return dict(record["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        # With no record to go by, every file that differs counts as the student's.
        return {}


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

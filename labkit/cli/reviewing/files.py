"""Read what a class handed in, zips and all, and work out whose each notebook is."""

import io
import os
import re
import zipfile
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import IO

from labkit.page.errors import LabkitError
from labkit.practice import saved
from labkit.practice.course import Course, unit_of
from labkit.practice.saved import Reading, Unreadable, printable

MOST_UNPACKED_MEGABYTES, MOST_INNER_ZIP_MEGABYTES, MOST_ZIPPED_FILES, DEEPEST_ZIP = 10_000, 500, 200_000, 4
MOST_VERSIONS = 3  # of one week's notebook, in a folder that is only guessed to be one student's

# Moodle: "Ann Lee_123_assignsubmission_file", a folder or the start of a file's name.
_MOODLE = re.compile(r"(.+_\d+)_assignsubmission_")
# Canvas: "leeann_LATE_4567_891011_name.ipynb", with the student's number and then the file's.
_CANVAS = re.compile(r"(\D+?)(?:_LATE)?_(\d+)_(\d+)_", re.IGNORECASE)
_COPY_MARK = re.compile(r"( ?\(\d{1,2}\)|-Copy\d+|( -)? copy( \d+)?)\Z", re.IGNORECASE)
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


@dataclass
class HandedIn:
    """Zips are read in memory. Nothing is written, so no name in one can lead anywhere."""

    course: Course
    reading: Reading = field(default_factory=Reading)
    others: list[Path] = field(default_factory=list)  # neither notebooks nor zips
    digests: dict[Path, bytes] = field(default_factory=dict)
    folders: set[Path] = field(default_factory=set)
    name: str = ""
    unpacked: int = 0
    zipped_files: int = 0

    def read(self, place: Path) -> None:
        self.name = place.name
        if os.path.isfile(place) and _is_zip(place):  # noqa: PTH113 (Path.is_file raises on a long name)
            try:
                self._read_zip(place, Path(), depth=1)
            except Unreadable as reason:
                raise LabkitError(
                    f"{printable(place)} was not read, because {reason}. Download it again."
                ) from None
            return
        for path in saved.files_in(place, self.reading):
            self.folders.update(path.parents)
            with self.reading.skipping(path):
                if _is_zip(path):
                    self._read_zip(place / path, path, depth=1)
                elif saved.is_notebook(path):
                    self._add(path, *saved.contents(place / path))
                else:
                    self.others.append(path)

    def _add(self, path: Path, content: bytes, time: int) -> None:
        self.reading.add(path, content, time, self.course)
        self.digests[path] = sha256(content).digest()

    def _read_zip(self, file: Path | IO[bytes], inside: Path, depth: int) -> None:
        if depth > DEEPEST_ZIP:
            raise Unreadable(f"it is a zip inside {DEEPEST_ZIP} others")
        try:
            archive = zipfile.ZipFile(file)
        except _DAMAGED:
            raise Unreadable("it is damaged, or is not a zip") from None
        with archive:
            members = [(each, inside.joinpath(*_parts(each.filename))) for each in archive.infolist()]
            self.zipped_files += len(members)
            members = [
                (each, path)
                for each, path in members
                if not each.filename.endswith(("/", "\\")) and not any(map(saved.is_hidden, path.parts))
            ]
            self.unpacked += sum(
                each.file_size for each, path in members if _is_zip(path) or saved.is_notebook(path)
            )
            if self.unpacked > MOST_UNPACKED_MEGABYTES * 10**6 or self.zipped_files > MOST_ZIPPED_FILES:
                raise LabkitError(
                    f"With {printable(inside) if inside.parts else 'this zip'}, the zips pass the limit of "
                    f"{MOST_UNPACKED_MEGABYTES:,} MB unpacked or {MOST_ZIPPED_FILES:,} files. Leave that zip "
                    "out, or review one assignment at a time."
                )
            for member, path in members:
                self.folders.update(path.parents)
                with self.reading.skipping(path):
                    if _is_zip(path):
                        content = _unpack(archive, member, MOST_INNER_ZIP_MEGABYTES)
                        self._read_zip(io.BytesIO(content), path, depth + 1)
                    elif not saved.is_notebook(path):
                        self.others.append(path)
                    elif path in self.digests:
                        raise Unreadable("the zip holds an earlier file of the same name")
                    else:
                        self._add(path, _unpack(archive, member, saved.MOST_MEGABYTES), _time(member))

    def students(self, *, by_folder: bool) -> dict[Path, list[Path]]:
        """Each student's notebooks. A second download of the same work is named and left out."""
        work = self.reading.work
        guessed = self._own_folders()
        owned = defaultdict(list)
        for path in work:
            if by_folder:
                student = Path(path.parts[0])
            else:
                course_folders = (
                    each for each in path.parents if {each / "notebooks", each / "exercises"} <= self.folders
                )
                own_folders = (each for each in reversed(path.parents) if each in guessed)
                student = (
                    _named_student(path, self.name) or next(course_folders, None) or next(own_folders, path)
                )
            owned[student].append(path)

        kept: dict[Path, list[Path]] = {}
        alike: dict[frozenset[bytes], list[Path]] = defaultdict(list)
        for student in sorted(owned, key=lambda each: (len(str(each)), each)):
            firsts: dict[bytes, Path] = {}
            for path in owned[student]:
                if (first := firsts.setdefault(self.digests[path], path)) != path:
                    self._note_copy(path, first)
            # Untouched notebooks are all alike, and so may two students' be. Their names or folders tell them apart.
            is_loose = student in work and any(each.is_answered for each in work[student].values())
            earlier = alike[frozenset(firsts)]
            if original := next((each for each in earlier if is_loose or _same_name(each, student)), None):
                self._note_copy(student, original)
            else:
                earlier.append(student)
                kept[student] = list(firsts.values())
        return dict(sorted(kept.items()))

    def _note_copy(self, copy: Path, original: Path) -> None:
        self.reading.problems.append((copy, f"not counted again, being identical to {printable(original)}"))

    def _own_folders(self) -> set[Path]:
        """Folders with one notebook a week, or a few copies of it, and their neighbours if most are like that."""
        held: dict[Path, dict[int | str, list[tuple[str, ...]]]] = defaultdict(lambda: defaultdict(list))
        for path, attempts in self.reading.work.items():
            for folder in path.parents[:-1]:
                for unit in set(map(unit_of, attempts)):
                    held[folder][unit].append(_plain(path))
        small = {each for each in held if max(map(len, held[each].values())) <= MOST_VERSIONS}
        single = {each for each in small if all(len(set(names)) == 1 for names in held[each].values())}
        votes = Counter[Path]()
        for folder in held:
            votes[folder.parent] += 1 if folder in single else -1
        return single | {each for each in small if votes[each.parent] > 0}


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _parts(name: str) -> list[str]:
    return [part for part in re.split(r"[/\\:]", name) if part not in ("", ".", "..")]


def _time(member: zipfile.ZipInfo) -> int:
    """Nanoseconds since 1970, like a file's."""
    try:
        return int(datetime(*member.date_time).timestamp()) * 10**9
    except ValueError:
        return 0


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, most_megabytes: int) -> bytes:
    if member.file_size > most_megabytes * 10**6:
        raise Unreadable(f"it is larger than {most_megabytes} MB")
    if member.flag_bits & 1:
        raise Unreadable("it needs a password")
    # zipfile unpacks the other methods without a bound, whatever size the zip declares.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Unreadable("it is compressed in an unusual way, so unzip it yourself")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size)
    except _DAMAGED:
        raise Unreadable("it is damaged") from None


def _named_student(path: Path, top: str) -> Path | None:
    """The student whom Moodle or Canvas named in the path."""
    for above, part in zip((top, *path.parts), path.parts, strict=False):
        if moodle := _MOODLE.match(part):
            return Path(moodle[1])
        # Short numbers may be a student's own, as in "psy_201_2026_ann".
        if (canvas := _CANVAS.match(part)) and (
            above.startswith("submissions") or (len(canvas[2]) >= 4 and len(canvas[3]) >= 5)
        ):
            return Path(f"{canvas[1]}_{canvas[2]}")
    return None


def _plain(path: Path) -> tuple[str, ...]:
    """Without endings, or the marks that a second copy gets."""
    stems = (re.sub(r"\.(zip|ipynb(\.json|\.txt)?)\Z", "", part.lower()) for part in path.parts)
    return tuple(_COPY_MARK.sub("", stem) for stem in stems)


def _same_name(first: Path, second: Path) -> bool:
    return all(a == b for a, b in zip(_plain(first)[::-1], _plain(second)[::-1], strict=False))

"""Which course a command works on, and which files that course is made of."""

import json
from argparse import ArgumentParser
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from labkit.cli.materials import FOLDERS, PACKAGED, RECORD, course_root, week_of
from labkit.data.course_folder import BUILT_IN, SYLLABUS, folder_in_force
from labkit.page.errors import LabkitError
from labkit.practice.course import Course

CONTENT = "course"  # the folder of the syllabus, checks and data
LAB_PLAN = "plan.md"  # the instructor's alone


def add_course_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--course", type=Path, metavar="FOLDER", help="default: the course that you are in, or else labkit's"
    )


@dataclass(frozen=True)
class Source:
    """`root` holds a course's notebooks, exercises and solutions. Making one runs none of the course's code."""

    root: Path
    is_built_in: bool = False

    @classmethod
    def built_in(cls) -> Self:
        return cls(course_root(), is_built_in=True)

    @classmethod
    def chosen(cls, named: Path | None) -> Self:
        """The course that was named, or else the nearest above the working folder, or else labkit's own."""
        root = named.expanduser().resolve() if named else folder_in_force().parent
        if root in (BUILT_IN.parent, course_root()):
            return cls.built_in()
        if not (root / CONTENT / SYLLABUS).is_file():
            raise LabkitError(
                f"{root} is not a course, as it has no {CONTENT}/{SYLLABUS}. "
                "Name the folder that holds those, or make one: labkit new FOLDER"
            )
        return cls(root)

    @cached_property
    def course(self) -> Course:
        return Course.built_in() if self.is_built_in else Course.at(self.root / CONTENT)

    @property
    def is_a_students_copy(self) -> bool:
        return (self.root / RECORD).exists()

    def to_change(self) -> Path:
        """The root, for the commands that write in it."""
        if self.root == PACKAGED:
            raise LabkitError(
                "This command changes a course, and this folder is not in one. Type it in your own course's "
                "folder, which `labkit new FOLDER` makes. To change labkit's own course, it needs a clone."
            )
        if self.is_a_students_copy:
            raise LabkitError(
                f"{self.root} is a student's copy, and this command would write over the work in it. "
                "Type it in the folder of the course itself."
            )
        self.course  # noqa: B018 (a slip in the syllabus is told before anything is written)
        return self.root

    def files(self) -> dict[str, Path]:
        """What a student gets, by its name in their folder. A file of the course's own replaces a borrowed one."""
        if self.is_built_in:
            return files_in(self.root, *FOLDERS)
        own = files_in(self.root, *FOLDERS, CONTENT)
        return self._borrowed() | {
            name: path for name, path in own.items() if path.name != LAB_PLAN and name not in self.unlisted
        }

    @cached_property
    def unlisted(self) -> list[str]:
        """Notebooks of weeks that the syllabus does not have, such as one that is still being written."""
        extras = {extra.notebook for extra in self.course.extras}
        return [
            name
            for name, path in files_in(self.root, *FOLDERS).items()
            if path.suffix == ".ipynb"
            and week_of(path) not in (None, 0, *self.course.weeks)
            and path.stem not in extras
        ]

    def _borrowed(self) -> dict[str, Path]:
        """labkit's notebooks that the syllabus asks for, and the files beside them that they name."""
        weeks = {week.number for week in self.course.weeks.values() if week.borrowed}
        extras = {extra.notebook for extra in self.course.extras if extra.borrowed}
        ours = self.built_in().files()
        notebooks = {
            name: path
            for name, path in ours.items()
            if path.suffix == ".ipynb" and (week_of(path) in weeks or path.stem in extras)
        }
        cells = (cell for path in notebooks.values() for cell in json.loads(path.read_bytes())["cells"])
        text = "".join("".join(cell["source"]) for cell in cells)
        return notebooks | {
            name: path for name, path in ours.items() if path.suffix != ".ipynb" and path.name in text
        }


def files_in(root: Path, *parts: str) -> dict[str, Path]:
    """By their names within `root`, without hidden files and caches."""
    names = (path.relative_to(root) for part in parts for path in sorted((root / part).rglob("*")))
    return {
        name.as_posix(): root / name
        for name in names
        if (root / name).is_file() and not any(word.startswith((".", "__")) for word in name.parts)
    }

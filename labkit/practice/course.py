"""A course: what its syllabus lists, and where each week's files are."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from labkit.data.course_folder import BUILT_IN, SYLLABUS, folder_in_force
from labkit.data.entries import checked, read_toml
from labkit.page.errors import LabkitError, listing

WORD = "[a-z][a-z_]{0,29}"  # the prefix of an extra notebook's labels
LAST_NUMBER = 99


@dataclass(frozen=True)
class Week:
    """A `borrowed` week is labkit's own week of that number, plus whatever this course's folder adds to it."""

    number: int
    title: str
    revises: tuple[int, ...] = ()
    borrowed: bool = False
    write_up: str | None = None  # the label of the exercise that `check_report` marks
    before_tests: bool = False  # its write-up needs no test or interval


@dataclass(frozen=True)
class Extra:
    """A notebook outside the weeks. Its labels begin with `prefix`, if it has any."""

    notebook: str
    title: str
    prefix: str | None = None
    borrowed: bool = False


@dataclass(frozen=True)
class CourseBlock:
    title: str
    weeks: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Course:
    folder: Path
    title: str
    weeks: dict[int, Week]
    blocks: tuple[CourseBlock, ...]
    extras: tuple[Extra, ...]

    @classmethod
    def at(cls, folder: Path) -> Self:
        """The course whose syllabus is in `folder`. Nothing is run until a question or a drill is asked for."""
        path = folder.resolve() / SYLLABUS
        lists = dict.fromkeys(["week", "block", "extra"], list[dict])
        syllabus = checked(read_toml(path), path, {}, {"title": str, **lists})

        def entries(key: str) -> list[tuple[dict[str, Any], str]]:
            return [(each, f"{path}, [[{key}]] {n}") for n, each in enumerate(syllabus.get(key, []), start=1)]

        ours = None if path.parent == BUILT_IN else cls.built_in()
        listed = [_week(*each, ours) for each in entries("week")]
        extras = tuple(_extra(*each, ours) for each in entries("extra"))
        _require_once(path, "the week", [week.number for week in listed])
        _require_once(path, "the notebook", [extra.notebook for extra in extras])
        _require_once(path, "the prefix", [extra.prefix for extra in extras if extra.prefix])
        weeks = {week.number: week for week in sorted(listed, key=lambda week: week.number)}
        if not weeks:
            raise LabkitError(
                f"{path} lists no week. Add [[week]], with its number and title on the next lines."
            )
        for entry, place in entries("week"):
            if wrong := [n for n in entry.get("revises", []) if n not in weeks or n >= entry["number"]]:
                raise LabkitError(
                    f"{place}: it revises {wrong[0]}, which is not an earlier week of this course."
                )
        blocks = tuple(_block(*each, weeks) for each in entries("block"))
        return cls(path.parent, syllabus.get("title", path.parents[1].name), weeks, blocks, extras)

    @classmethod
    def built_in(cls) -> Self:
        return cls.at(BUILT_IN)

    @classmethod
    def in_force(cls) -> Self:
        """A notebook's course. A command is told its course, so that it never runs what it finds lying about."""
        return cls.at(folder_in_force())

    @property
    def units(self) -> dict[int | str, Week | Extra]:
        """Whatever can have checks, by the start of its labels: 4 for "4.3", and "scales" for "scales.1"."""
        extras = {unit_of(extra.prefix): extra for extra in self.extras if extra.prefix}
        return {key: each for group in (self.weeks, extras) for key, each in group.items()}

    def require_week(self, week: object, call: str) -> int:
        """`week` as a number, if the course has it. `call` is the function that was asked."""
        if re.fullmatch("[0-9]{1,9}", str(week)) and int(str(week)) in self.weeks:
            return int(str(week))
        problem = "Which week?" if week is None else f"There is no week {week!r}."
        first, last = min(self.weeks), max(self.weeks)
        if len(self.weeks) == last - first + 1 > 2:
            choice = f"a number from {first} to {last}"
        else:
            choice = listing(self.weeks, most=LAST_NUMBER, last="or")
        raise LabkitError(f"{problem} Give {choice}, as in lk.{call}({4 if 4 in self.weeks else first}).")

    def weeks_of(self, week: int) -> tuple[int, ...]:
        """The weeks that a week's drills, quiz and cards draw on. It ends with `week` itself."""
        return (*(each for each in self.weeks[week].revises if each in self.weeks), week)

    def files(self, unit: int | str, name: str) -> list[Path]:
        """Those that exist of a week's files of this name: labkit's if the week is borrowed, then this course's."""
        folders = [BUILT_IN, self.folder] if self.units[unit].borrowed else [self.folder]
        paths = (folder / folder_name(unit) / name for folder in folders)
        return [path for path in paths if path.is_file()]


def unit_of(label: str) -> int | str:
    """4 for "4.3" and "4a", and "scales" for "scales.1"."""
    number = re.match("[0-9]+", label)
    return int(number[0]) if number else label.partition(".")[0]


def folder_name(unit: int | str) -> str:
    return f"week{unit:02}" if isinstance(unit, int) else unit


def unit_name(unit: int | str) -> str:
    """'Week 4', or 'Scales'."""
    return f"Week {unit}" if str(unit).isdecimal() else str(unit).capitalize()


def _week(entry: dict[str, Any], place: str, ours: Course | None) -> Week:
    checked(
        entry,
        place,
        {"number": int},
        {"title": str, "revises": list[int], "borrowed": bool, "write_up": str, "before_tests": bool},
    )
    number = entry["number"]
    if not 1 <= number <= LAST_NUMBER:
        raise LabkitError(f"{place}: number must be from 1 to {LAST_NUMBER}.")
    if entry.get("borrowed"):
        if not ours or number not in ours.weeks:
            raise LabkitError(
                f"{place}: labkit has no week {number} to borrow. A borrowed week keeps its number."
            )
        entry = vars(ours.weeks[number]) | entry
    elif "title" not in entry:
        raise LabkitError(
            f"{place}: give it a title or, to take labkit's week {number}, add borrowed = true."
        )
    revises = tuple(sorted(set(entry.get("revises", ()))))
    write_up = entry.get("write_up")
    if write_up is not None and not re.fullmatch(rf"{number}\.[0-9]{{1,3}}", write_up):
        raise LabkitError(f'{place}: write_up is the label of one of its exercises, such as "{number}.12".')
    return Week(
        number,
        entry["title"],
        revises,
        entry.get("borrowed", False),
        write_up,
        entry.get("before_tests", False),
    )


def _extra(entry: dict[str, Any], place: str, ours: Course | None) -> Extra:
    checked(entry, place, {"notebook": str}, {"title": str, "prefix": str, "borrowed": bool})
    entry = entry | {"notebook": Path(entry["notebook"]).name.removesuffix(".ipynb")}
    if not re.fullmatch(f"0|{WORD}", entry.get("prefix", "0")):
        raise LabkitError(f'{place}: prefix must be one word in small letters, such as "scales".')
    if entry.get("borrowed"):
        offered = {extra.notebook: extra for extra in ours.extras} if ours else {}
        if entry["notebook"] not in offered:
            raise LabkitError(f"{place}: labkit has no such notebook to borrow. It has {listing(offered)}.")
        original = offered[entry["notebook"]]
        return Extra(original.notebook, entry.get("title", original.title), original.prefix, borrowed=True)
    return Extra(**{"title": entry["notebook"]} | entry)


def _block(entry: dict[str, Any], place: str, weeks: dict[int, Week]) -> CourseBlock:
    checked(entry, place, {"title": str, "weeks": list[int]})
    if unknown := [number for number in entry["weeks"] if number not in weeks]:
        raise LabkitError(f"{place}: no [[week]] has the number {unknown[0]}.")
    return CourseBlock(entry["title"], tuple(entry["weeks"]))


def _require_once(path: Path, kind: str, values: list[Any]) -> None:
    if twice := [value for value in values if values.count(value) > 1]:
        raise LabkitError(f"{path} lists {kind} {twice[0]!r} twice.")

"""Numbers as people write them: 1,234.5 or 1.234,5 or −1 234,5 or 45%."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from labkit.data.files.dates import are_dates
from labkit.page.errors import LabkitError

UNITS = "%£$€"
MISSING_AMONG_NUMBERS = {"na", "n/a", "nan", "<na>", "nat", "null", "."}
_SPACES, _MINUSES = " \u00a0\u202f\u2009", "−–"
_BOX = re.compile(r"[12]?[0-9]")
_ONES = str.maketrans("23456789", "1" * 8)


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}([{thousands}'’{_SPACES}])[0-9]{{3}}(?:\1[0-9]{{3}})*"
    sign, unit = f"[-+{_MINUSES}]?", f"(?:[{_SPACES}]?[{UNITS}][{_SPACES}]?)?"
    digits = rf"(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE]{sign}[0-9]+)?"
    return re.compile(rf"(?:{sign}{unit}|{unit}{sign}){digits}{unit}|{sign}[Ii]nf")


NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def is_number(cell: str) -> bool:
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def mostly_numbers(cells: list[str]) -> bool:
    return 2 * sum(map(is_number, cells)) > sum(map(bool, cells))


def is_value(cell: str) -> bool:
    return is_number(cell) or are_dates([cell])


def is_text(cell: str) -> bool:
    return bool(cell) and not is_value(cell) and cell.casefold() not in MISSING_AMONG_NUMBERS


def is_word(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and is_text(cell)


def outline(cell: str) -> str:
    """What P7 and P12 have in common."""
    return re.sub(r"\d+", "1", cell)


def shapes_of(cells: np.ndarray) -> list[str]:
    """Each cell with its digits 2 to 9 written as 1. A million numbers have few shapes, which are quick to check."""
    return "\0".join(cells.tolist()).translate(_ONES).split("\0")


def first_with(cells: np.ndarray, shapes: Iterable[str]) -> int:
    """The position of the first cell that has one of these shapes."""
    wanted = set(shapes)
    return next(position for position, shape in enumerate(shapes_of(cells)) if shape in wanted)


def numbers_among(cells: np.ndarray, marks: str = ".,") -> np.ndarray:
    """A first look at a column, with NaN for whatever is not a number."""
    shapes, numbers = shapes_of(cells), np.full(len(cells), np.nan)
    fitting = {mark: set(filter(NUMBER[mark].fullmatch, set(shapes))) for mark in marks}
    mark = max(marks, key=lambda mark: len(fitting[mark]))
    found = np.array(list(map(fitting[mark].__contains__, shapes)), dtype=bool)
    plain = str.maketrans(mark + _MINUSES, ".--", ("," if mark == "." else ".") + "'’" + _SPACES + UNITS)
    numbers[found] = np.array(
        "\0".join(cells[found].tolist()).translate(plain).split("\0")[: found.sum()], float
    )
    return numbers


def _could_be_ticks(cells: np.ndarray, separator: str | None) -> bool:
    """A survey writes 1,3 for the first and third boxes. It never writes 1,05 or 2,2 or 48,5."""
    lists = [cell.split(",") for cell in set(cells.tolist()) if "," in cell]
    if not all(len(set(boxes)) == len(boxes) and all(map(_BOX.fullmatch, boxes)) for boxes in lists):
        return False
    # Decimal commas are usual between semicolons or tabs, so 3,1 or 0,4 or nothing but halves is enough there.
    return separator in (",", None) or (
        all(0 < int(boxes[0]) < int(boxes[1]) for boxes in lists)
        and any(boxes[1:] != ["5"] for boxes in lists)
    )


def decimal_mark(
    columns: Iterable[tuple[str, np.ndarray, Counter[str]]], rows: np.ndarray, separator: str | None
) -> str:
    """The one mark that the file's numbers allow. A sheet has no `separator`."""
    found: dict[str, tuple[str, np.ndarray, str]] = {}
    for column, cells, shapes in columns:
        marks = {shape: "".join(mark for mark in NUMBER if NUMBER[mark].fullmatch(shape)) for shape in shapes}
        numbers = sum(count for shape, count in shapes.items() if marks[shape])
        if 2 * numbers <= shapes.total() - shapes[""]:
            continue
        if "," in marks.values() and _could_be_ticks(cells, separator):
            continue
        for shape, allowed in marks.items():
            # Between commas, 1.234 is a decimal: programs that write 1.234 for a thousand use semicolons.
            if len(allowed) == 1 or (allowed and ("," in shape or ("." in shape and separator != ","))):
                found.setdefault(allowed, (column, cells, shape))

    def example(allowed: str) -> str:
        column, cells, shape = found[allowed]
        position = first_with(cells, [shape])
        return f"{cells[position]!r} in column {column!r}, row {rows[position]:,} of the file"

    if "." in found and "," in found:
        raise LabkitError(
            f"The file has both decimal points ({example('.')}) and decimal commas ({example(',')}). "
            "Say which it means with decimal='.' or decimal=','. A column that has the other stays as text."
        )
    if list(found) == [".,"]:
        mark, other = (",", ".") if "," in found[".,"][2] else (".", ",")
        raise LabkitError(
            f"Is the {mark!r} of {example('.,')} a decimal mark, or does it mark thousands? No other number "
            f"settles it. Add decimal={mark!r} if it is a decimal mark, or decimal={other!r} if it marks thousands."
        )
    return "," if "," in found else "."

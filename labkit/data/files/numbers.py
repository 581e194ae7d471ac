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
_ONES = str.maketrans("23456789", "1" * 8)


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}([{thousands}'’{_SPACES}])[0-9]{{3}}(?:\1[0-9]{{3}})*"
    sign, unit = f"[-+{_MINUSES}]?", f"(?:[{_SPACES}]?[{UNITS}][{_SPACES}]?)?"
    digits = rf"(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE]{sign}[0-9]+)?"
    return re.compile(rf"(?:{sign}{unit}|{unit}{sign}){digits}{unit}|{sign}[Ii]nf")


NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def is_number(cell: str) -> bool:
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def is_value(cell: str) -> bool:
    return is_number(cell) or are_dates([cell])


def is_word(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not is_value(cell) and cell.casefold() not in MISSING_AMONG_NUMBERS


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


def as_floats(cells: np.ndarray, shapes: list[str], decimal: str) -> np.ndarray:
    """Cells that are all numbers with this decimal mark."""
    thousands = "," if decimal == "." else "."
    plain = str.maketrans(decimal + _MINUSES, ".--", thousands + "'’" + _SPACES + UNITS)
    if all(shape.translate(plain) == shape for shape in shapes):
        return cells.astype(float)
    return np.array("\0".join(cells.tolist()).translate(plain).split("\0"), dtype=float)


def numbers_among(cells: np.ndarray) -> np.ndarray:
    """A first look at a column, with NaN for whatever is not a number."""
    shapes, numbers = shapes_of(cells), np.full(len(cells), np.nan)
    fitting = {mark: set(filter(NUMBER[mark].fullmatch, set(shapes))) for mark in NUMBER}
    mark = max(NUMBER, key=lambda mark: len(fitting[mark]))
    found = np.array(list(map(fitting[mark].__contains__, shapes)), dtype=bool)
    numbers[found] = as_floats(cells[found], list(fitting[mark]), mark)
    return numbers


def _could_be_ticks(cell: str) -> bool:
    """A survey writes 1,3 for the first and third boxes. It never writes 1,05 or 2,2 or 48,5."""
    boxes = cell.split(",")
    return len(set(boxes)) == len(boxes) and all(re.fullmatch(r"[12]?[0-9]", box) for box in boxes)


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
        in_text = separator in (",", None) and "," in marks.values()  # a quoted cell, or a sheet's text
        if in_text and all(_could_be_ticks(cell) for cell in set(cells.tolist()) if "," in cell):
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

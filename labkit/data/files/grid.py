"""A file's cells as text, in the rows and columns that a spreadsheet would show, and the limits on them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import chain, islice

import numpy as np

from labkit.data.files.numbers import numbers_among
from labkit.page.errors import LabkitError

MOST_BYTES = 2_000_000_000
MOST_CELLS = 100_000_000
MOST_COLUMNS = 20_000
TEXT = np.dtypes.StringDType()  # a quarter of the memory of Python's own strings
_ROWS_AT_ONCE = 500
_SMALLER = "Save a copy with only the rows and columns that you need, and read that."


@dataclass(frozen=True, eq=False)
class Grid:
    """`cells` is padded to a rectangle, and `widths` says how many cells each row really had."""

    cells: np.ndarray
    widths: np.ndarray
    source: str  # how it was read, for the summary
    separator: str | None = None  # a sheet has none
    na: str | None = None  # "missing" or "group", where R's quotation marks show what NA means
    # In the `middle` rows of a long file, columns of plain numbers are `parsed` already, and have no text.
    middle: range = range(0)
    parsed: dict[int, np.ndarray] = field(default_factory=dict)
    decimal: str = "."  # that they were parsed with

    def filled(self) -> np.ndarray:
        filled = np.empty(self.cells.shape, dtype=bool, order="F")
        for place in range(filled.shape[1]):
            filled[:, place] = self._whole(place, lambda cells: cells != "", np.isfinite)
        return filled

    def numbers(self, place: int) -> np.ndarray:
        return self._whole(place, numbers_among, np.asarray)

    def _whole(self, place: int, of_text: Callable, of_numbers: Callable) -> np.ndarray:
        cells = self.cells[:, place]
        if place not in self.parsed:
            return of_text(cells)
        above, below = of_text(cells[: self.middle.start]), of_text(cells[self.middle.stop :])
        return np.concatenate([above, of_numbers(self.parsed[place]), below])


@dataclass(frozen=True, eq=False)
class Layout:
    """The table that was found in a grid."""

    columns: dict[str, np.ndarray]
    rows: np.ndarray  # each row's number in the file
    is_qualtrics: bool
    parsed: dict[str, np.ndarray]  # numbers that belong in these columns, after their first `cut` cells
    cut: int


class NeedsEveryCell(Exception):  # noqa: N818 (it is no error)
    """A long file is too untidy in its middle for the quick way."""


def require_few_bytes(what: str, size: int) -> None:
    if size > MOST_BYTES:
        raise LabkitError(
            f"{what} takes {size / 1e9:,.2f} GB, and lk.read stops at {MOST_BYTES / 1e9:g} GB. {_SMALLER}"
        )


def require_few_cells(rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS or columns > MOST_COLUMNS:
        raise LabkitError(
            f"The file reaches {rows:,} rows by {columns:,} columns, and lk.read stops at {MOST_CELLS:,} "
            f"cells or {MOST_COLUMNS:,} columns. {_SMALLER}"
        )


def gather(rows: Iterable[list[str]]) -> tuple[np.ndarray, np.ndarray]:
    """The cells without their surrounding spaces, and each row's width."""
    rows, blocks, widest = iter(rows), [], 0
    widths: list[int] = []
    while block := list(islice(rows, _ROWS_AT_ONCE)):
        widths.extend(map(len, block))
        widest = max(widest, *widths[-len(block) :])
        require_few_cells(len(widths), max(widest, 1))
        padded = [row if len(row) == widest else row + [""] * (widest - len(row)) for row in block]
        stripped = list(map(str.strip, chain.from_iterable(padded)))
        blocks.append(np.array(stripped, dtype=TEXT).reshape(len(block), widest))
    cells = np.zeros((len(widths), widest), dtype=TEXT, order="F")  # the rest works a column at a time
    while blocks:
        last = blocks.pop()
        start = len(blocks) * _ROWS_AT_ONCE
        cells[start : start + len(last), : last.shape[1]] = last
    return cells, np.array(widths)

"""A file's cells as text, in the rows and columns that a spreadsheet would show, and the limits on them."""

from collections.abc import Iterable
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
    # A long file's columns of plain numbers are `parsed` already, and have no text in its `middle` rows.
    middle: range = range(0)
    parsed: dict[int, np.ndarray] = field(default_factory=dict)
    decimal: str = "."  # that they were parsed with

    def filled(self) -> np.ndarray:
        filled = np.empty(self.cells.shape, dtype=bool, order="F")
        for place, cells in enumerate(self.cells.T):
            filled[:, place] = np.isfinite(self.parsed[place]) if place in self.parsed else cells != ""
        for edge in (slice(self.middle.start), slice(self.middle.stop, None)) if self.parsed else ():
            filled[edge] = self.cells[edge] != ""
        return filled

    def numbers(self, place: int) -> np.ndarray:
        return self.parsed[place] if place in self.parsed else numbers_among(self.cells[:, place])


@dataclass(frozen=True, eq=False)
class Layout:
    """The table that was found in a grid."""

    columns: dict[str, np.ndarray]
    rows: np.ndarray  # each row's number in the file
    is_qualtrics: bool
    parsed: dict[str, np.ndarray]  # all the numbers of columns that hold only the text of the file's two ends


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

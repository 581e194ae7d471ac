"""A file's cells as text, in the rows and columns that a spreadsheet would show, and the limits on them."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from labkit.errors import LabkitError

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

"""Opens a student's own file, and says what it read."""

import codecs
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import display

from labkit.data.files.columns import Converter, Missing, require_columns
from labkit.data.files.excel import read_excel
from labkit.data.files.grid import MOST_CELLS, Grid, NeedsEveryCell
from labkit.data.files.labelled import read_labelled
from labkit.data.files.layout import find_table
from labkit.data.files.path import find_file
from labkit.data.files.text import read_text
from labkit.data.missing_codes import code_notes
from labkit.page.errors import LabkitError, counted, listing, require_whole
from labkit.page.tables import Note, Page
from labkit.page.wording import name

Codes = float | str | Sequence[float | str]
MOST_NOTES = 15
_ONLY_FOR = {
    "text": ("encoding", "separator", "decimal", "header", "skip", "keep", "text", "dates"),
    "spreadsheet": ("sheet", "decimal", "header", "skip", "keep", "text", "dates"),
    "SPSS": ("encoding", "labels"),
    "Stata": ("encoding", "labels"),
}


def read(
    path: str | PathLike[str],
    *,
    sheet: str | None = None,
    missing: Codes | Mapping[str, Codes] | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    separator: str | None = None,
    header: int | bool | None = None,
    skip: int | Sequence[int] | None = None,
    keep: int | Sequence[int] | None = None,
    text: str | Sequence[str] | None = None,
    dates: str | None = None,
    labels: bool | None = None,
    quiet: bool = False,
) -> pd.DataFrame:
    """Open a CSV, text, spreadsheet (.xlsx, .xls, .ods), SPSS (.sav) or Stata (.dta) file, and say what was read.

    Start with the path alone. Where the file is ambiguous, the message names the argument to add.

    Parameters
    ----------
    path
        The file's name, such as ``"my_data.csv"`` for a file beside the notebook.
    sheet
        The name of an Excel sheet. It is needed when several sheets are in use.
    missing
        Codes for a missing value: ``[-99, "?"]`` in every column, or ``{"age": [999]}`` in some.
    encoding
        Any encoding other than UTF-8, UTF-16 and Windows-1252, such as ``"cp1250"``.
    decimal
        The decimal mark, ``"."`` or ``","``. The other one may then mark thousands.
    separator
        The character between columns, such as ``";"``.
    header
        The row of column names, counting from 1 as a spreadsheet does, or False if there is none.
    skip
        Rows to leave out, numbered in the same way.
    keep
        Rows that are data, although they look like a summary, a note or a header.
    text
        Columns to keep as text, whatever they look like.
    dates
        ``"dmy"`` if 01/02/2024 is in February, or ``"mdy"`` if it is in January.
    labels
        False keeps an SPSS or Stata file's codes instead of their value labels.
    quiet
        True shows no summary.

    Returns
    -------
    pandas.DataFrame
    """
    _require_options(encoding, decimal, separator, dates)
    if header is not None and header is not False:
        header = require_whole("header", int(header) if header is True else header, 1, MOST_CELLS)
    skipped = [require_whole("skip", row, 1, MOST_CELLS) for row in _as_list(skip)]
    kept = [require_whole("keep", row, 1, MOST_CELLS) for row in _as_list(keep)]
    codes, notes = Missing(missing), list[str]()

    def from_cells(grid: Grid) -> tuple[pd.DataFrame, str]:
        table = find_table(grid, header, skipped, kept, notes)
        codes.require_columns(table.columns)
        require_columns("text", _as_list(text), table.columns)
        # In a Qualtrics export, 1,3 lists the boxes that someone ticked.
        mark = decimal or ("." if table.is_qualtrics and grid.separator != ";" else None)
        converter = Converter(grid, table, codes, _as_list(text), mark, dates, notes)
        return converter.frame(), grid.source + (", with decimal commas" if converter.decimal == "," else "")

    try:
        file, kind = find_file(path)
        _require_fitting(file, kind, sheet=sheet, encoding=encoding, decimal=decimal, separator=separator)
        _require_fitting(
            file, kind, header=header, skip=skip, keep=keep, text=text, dates=dates, labels=labels
        )
        if kind in ("SPSS", "Stata"):
            data, source = read_labelled(file, kind, encoding, codes, labels is None or labels, notes)
        elif kind == "spreadsheet":
            data, source = from_cells(read_excel(file, sheet, decimal, notes))
        else:
            try:
                data, source = from_cells(read_text(file, encoding, separator, quick=True))
            except NeedsEveryCell:
                notes.clear()
                data, source = from_cells(read_text(file, encoding, separator, quick=False))
    except OSError as error:
        raise LabkitError(
            f"{str(path)[:200]!r} cannot be opened ({error.strerror}). If another program has it open, close "
            "that. Otherwise, copy the file into the notebook's folder and read the copy."
        ) from error
    if not quiet:
        display(_summary(file, source, data, notes + code_notes(data)))
    return data


def _as_list(value: Any) -> list[Any]:
    return list(value) if pd.api.types.is_list_like(value) else [] if value is None else [value]


def _require_options(encoding: Any, decimal: Any, separator: Any, dates: Any) -> None:
    if decimal not in (None, ".", ","):
        raise LabkitError(f"decimal must be '.' or ',', but it is {decimal!r}.")
    if dates not in (None, "dmy", "mdy"):
        raise LabkitError(f"dates must be 'dmy' (day first) or 'mdy' (month first), but it is {dates!r}.")
    if separator is not None and not (
        isinstance(separator, str) and len(separator) == 1 and separator not in '"\r\n'
    ):
        raise LabkitError(f"separator must be one character, such as ';' or '\\t', but it is {separator!r}.")
    try:
        codecs.lookup("utf-8" if encoding is None else encoding)
    except (LookupError, TypeError, ValueError) as error:
        raise LabkitError(
            f"There is no encoding called {encoding!r}. An example is encoding='cp1250'."
        ) from error


def _require_fitting(file: Path, kind: str, **given: object) -> None:
    for argument, value in given.items():
        if value is not None and argument not in _ONLY_FOR[kind]:
            raise LabkitError(
                f"{argument}= does not apply to {kind} files such as {file.name!r}. Leave it out."
            )


def _summary(file: Path, source: str, data: pd.DataFrame, notes: list[str]) -> Page:
    size = f"{counted(len(data), 'row')} and {counted(data.shape[1], 'column')}"
    gaps = [f"{count:,} in {name(column)}" for column, count in data.isna().sum().items() if count]
    notes = sorted(notes, key=lambda note: not note.startswith("**"))  # what needs a decision comes first
    if len(notes) > MOST_NOTES:
        notes = [
            *notes[: MOST_NOTES - 1],
            f"There are {len(notes) - MOST_NOTES + 1:,} more notes like these.",
        ]
    return Page(
        f"Read {size} from {name(file.name)} ({source}).",
        Note(f"Missing values: {listing(gaps, most=8) or 'none'}."),
        *map(Note, notes),
    )

"""Excel workbooks: from one sheet to cells."""

import warnings
import zlib
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from labkit.data.files.grid import Grid, gather, require_few_bytes
from labkit.errors import LabkitError, did_you_mean, listing
from labkit.wording import name

# XML that is cut short raises a kind of SyntaxError.
_DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, OSError, SyntaxError, TypeError, ValueError)


def read_excel(path: Path, sheet: str | None, decimal: str | None, notes: list[str]) -> Grid:
    import openpyxl  # slow to import, and most lessons never need it

    with path.open("rb") as file, warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", module="openpyxl"
        )  # about styles and other things that are not data
        try:
            unpacked = sum(part.file_size for part in ZipFile(file).infolist())
            require_few_bytes(f"Unpacked, {path.name!r}", unpacked)
            with closing(
                openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            ) as book:
                chosen = _choose(book.worksheets, sheet, notes)
                cells, widths = gather(_rows(chosen, decimal or "."))
        except _DAMAGE as error:
            raise LabkitError(
                f"{path.name!r} cannot be opened as an Excel workbook. It may be damaged, have a password, or "
                "be another kind of file renamed. Open it in Excel, and save a copy as .xlsx with no password."
            ) from error
    return Grid(cells, widths, f"Excel, sheet {name(chosen.title)}")


def _choose(sheets: list[Any], wanted: str | None, notes: list[str]) -> Any:
    named = {sheet.title: sheet for sheet in sheets}
    if wanted is not None:
        if str(wanted) not in named:
            raise LabkitError(
                f"The workbook has no sheet called {str(wanted)!r}.{did_you_mean(wanted, named)} "
                f"Give sheet= one of these names: {listing(map(repr, named), last='or')}."
            )
        return named[str(wanted)]
    used = [sheet for sheet in sheets if sheet.sheet_state == "visible" and any(_rows(sheet, "."))]
    tables = list(filter(_has_columns, used)) or used
    if len(tables) > 1:
        raise LabkitError(
            f"The workbook has the sheets {listing(repr(sheet.title) for sheet in used)}. "
            f"Say which one holds the data, as in sheet={tables[0].title!r}."
        )
    if others := [name(sheet.title) for sheet in used if sheet not in tables]:
        notes.append(f"Passed over {listing(others)}, with only one column. `sheet=` chooses another sheet.")
    return (tables or sheets)[0]


def _has_columns(sheet: Any) -> bool:
    """A page of instructions has one cell to a row."""
    return any(sum(map(bool, row)) > 1 for row in islice(filter(None, _rows(sheet, ".")), 100))


def _rows(sheet: Any, decimal: str) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs state the sheet's size wrongly
    for values in sheet.iter_rows(values_only=True):
        row = ["" if value is None else _written(value, decimal) for value in values]
        while row and not row[-1]:  # cells that have a colour or a border, but no value
            row.pop()
        yield row


def _written(value: object, decimal: str) -> str:
    if not isinstance(value, float):
        return str(value)
    text = repr(value).removesuffix(".0")
    # A cell stored as the number 1.234 is not ambiguous, and neither is 1.2340.
    return (text + "0" if text[-4:-3] == "." and "e" not in text else text).replace(".", decimal)

"""Workbooks from Excel and LibreOffice: from one sheet to cells."""

import zlib
from collections.abc import Iterator
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError, iterparse
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from labkit.data.files.grid import Grid, gather, require_few_bytes, require_few_cells
from labkit.page.errors import LabkitError, counted, did_you_mean, listing
from labkit.page.wording import name

Merge = tuple[int, int, int]  # its first row, last row and first column, from 0
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def read_excel(path: Path, sheet: str | None, decimal: str | None, notes: list[str]) -> Grid:
    with path.open("rb") as file:
        try:
            parts = ZipFile(file).infolist() if is_zipfile(file) else []
            require_few_bytes(f"Unpacked, {path.name!r}", sum(part.file_size for part in parts))
            is_ods = any(part.filename == "content.xml" for part in parts)
            file.seek(0)
            chosen = _choose(CalamineWorkbook.from_filelike(file), sheet, not is_ods, notes)
            merges = (
                list(_ods_merges(ZipFile(file), chosen.name))
                if is_ods
                else [(top, bottom, left) for (top, left), (bottom, _) in chosen.merged_cell_ranges]
            )
        except (CalamineError, BadZipFile, zlib.error, ParseError) as error:
            if "limit exceeded" in str(error):
                raise LabkitError(
                    f"A sheet of {path.name!r} spreads over more cells than lk.read can hold. A stray entry far "
                    "from the table does that: press Ctrl+End to find it. Or copy the table to a new workbook."
                ) from error
            raise LabkitError(
                f"{path.name!r} cannot be opened as a workbook. It may be damaged, have a password, or be "
                "another kind of file renamed. Open it in Excel or LibreOffice, and save it as .xlsx with no password."
            ) from error
    last_row, last_column = chosen.end or (0, 0)
    require_few_cells(last_row + 1, last_column + 1)
    rows: list[Any] = chosen.to_python(skip_empty_area=False, preserve_errors=True)
    # A row with nothing else in it is part of a tall title or note, and not a person.
    in_use = [any(cell != "" for cell in row) for row in rows] if merges else []
    filled = 0
    for top, bottom, left in merges:
        for row in range(top + 1, min(bottom, last_row) + 1):
            if in_use[row] and left <= last_column and rows[top][left] != "":
                rows[row][left] = rows[top][left]
                filled += 1
    if filled:
        notes.append(
            f"Merged cells were copied to every row that they span, filling {counted(filled, 'cell')}."
        )
    cells, widths = gather([_written(cell, decimal or ".") for cell in row] for row in rows)
    return Grid(cells, widths, f"{'OpenDocument' if is_ods else 'Excel'}, sheet {name(chosen.name)}")


def _choose(book: CalamineWorkbook, wanted: str | None, merges: bool, notes: list[str]) -> CalamineSheet:
    shown = {each.name: each.visible for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet}
    if wanted is not None:
        if str(wanted) not in shown:
            raise LabkitError(
                f"The workbook has no sheet called {str(wanted)!r}.{did_you_mean(wanted, shown)} "
                f"Give sheet= one of these names: {listing(map(repr, shown), last='or')}."
            )
        return book.get_sheet_by_name(str(wanted), load_merged_cells=merges)
    visible = (title for title in shown if shown[title] == SheetVisibleEnum.Visible)
    sheets = (book.get_sheet_by_name(title, load_merged_cells=merges) for title in visible)
    used = [sheet for sheet in sheets if sheet.end]
    if not used:
        raise LabkitError(
            "The workbook is empty. Save it again, and check that the data are on a visible sheet."
        )
    tables = list(filter(_has_columns, used)) or used
    if len(tables) > 1:
        raise LabkitError(
            f"The workbook has the sheets {listing(repr(sheet.name) for sheet in used)}. "
            f"Say which one holds the data, as in sheet={tables[0].name!r}."
        )
    if others := [name(sheet.name) for sheet in used if sheet is not tables[0]]:
        notes.append(f"Passed over {listing(others)}, with only one column. `sheet=` chooses another sheet.")
    return tables[0]


def _has_columns(sheet: CalamineSheet) -> bool:
    """A page of instructions has one cell to a row."""
    counts = (len(row) - row.count("") for row in sheet.iter_rows())
    return any(count > 1 for count in islice(filter(None, counts), 100))


def _ods_merges(archive: ZipFile, sheet: str) -> Iterator[Merge]:
    """calamine does not read the merged cells of this format."""
    title, row, column = None, 0, 0
    for event, element in iterparse(archive.open("content.xml"), ("start", "end")):
        tag = element.tag.removeprefix(_ODS)
        if event == "start" and tag == "table":
            title, row = element.get(f"{_ODS}name"), 0
        elif event == "end" and tag in ("table-cell", "covered-table-cell"):
            if title == sheet and (span := int(element.get(f"{_ODS}number-rows-spanned", 1))) > 1:
                yield row, row + span - 1, column
            column += int(element.get(f"{_ODS}number-columns-repeated", 1))
        elif event == "end" and tag == "table-row":
            row, column = row + int(element.get(f"{_ODS}number-rows-repeated", 1)), 0
            element.clear()


def _written(value: object, decimal: str) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # A cell stored as the number 1.234 is not ambiguous, and neither is 1.2340.
        return (text + "0" if text[-4:-3] == "." and "e" not in text else text).replace(".", decimal)
    if isinstance(value, timedelta):  # 26:30:00, and not "1 day, 2:30:00"
        hours, rest = divmod(abs(value), timedelta(hours=1))
        return f"{'-' if value.days < 0 else ''}{hours:02}{str(rest)[1:]}"
    return value.value if isinstance(value, CellError) else str(value)

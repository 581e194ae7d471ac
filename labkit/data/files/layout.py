"""Finds the table among a file's cells: its header, its rows and its columns.

Rows are positions from 0 here, and are numbered from 1 in messages, as a spreadsheet numbers them.
"""

import re
from dataclasses import dataclass

import numpy as np

from labkit.data.files.columns import MISSING_AMONG_NUMBERS, some_names, tidy
from labkit.data.files.dates import are_dates
from labkit.data.files.grid import Grid
from labkit.data.files.numbers import is_number
from labkit.errors import LabkitError, counted, listing
from labkit.wording import name

_ROWS_EXAMINED = 100
_NOTE = re.compile(r"(notes?|sources?|n\.?b)\b[.:]|[*#†]+ ?[^\W\d]+ ", re.IGNORECASE)
_RULE = re.compile(r"[-=_*`~]{3,}")
_UNIT_SIGNS = ("-", "%")  # in a row of units
_SUMMARY = re.compile(r"((grand )?totals?|sum|means?|average|median|sd|st(d|\.)? ?dev):?", re.IGNORECASE)
_QUALTRICS = {"StartDate": "Start Date", "ResponseId": "Response ID", "RecordedDate": "Recorded Date"}


@dataclass(frozen=True, eq=False)
class Layout:
    columns: dict[str, np.ndarray]
    rows: np.ndarray  # each row's number in the file
    is_qualtrics: bool


def find_table(grid: Grid, header: int | bool | None, skip: list[int], notes: list[str]) -> Layout:
    """`header` is a row's number, False if there is none, or None to look for it."""
    cells, filled = grid.cells, grid.cells != ""
    if beyond := [row for row in (header or 0, *skip) if row > len(cells)]:
        raise LabkitError(f"The file has {counted(len(cells), 'row')}, so it has no row {beyond[0]:,}.")
    filled[[row - 1 for row in skip]] = False
    counts = filled.sum(axis=1)
    used = np.flatnonzero(counts)
    if not len(used):
        raise LabkitError("The file is empty. Save or export the data again, and check that they are in it.")
    if header is False:
        top, names = -1, [""] * cells.shape[1]
    else:
        top = header - 1 if header else _header(cells, used[:_ROWS_EXAMINED], counts)
        names = [" ".join(tidy(cell).split()) for cell in cells[top].tolist()]
    _note_skipped(cells, used[used < top], "above the header", notes)
    body = used[used > top]
    extra = _qualtrics_rows(cells, names, body)
    _note_skipped(cells, body[:extra], "added by Qualtrics", notes)
    body = body[extra:]
    end = _end(cells, body, counts)
    _note_skipped(cells, body[end:], "under the table", notes)
    body = body[:end]
    if top >= 0 and len(body):
        first = int(filled[top].argmax())
        again = [
            row for row in body[cells[body, first] == cells[top, first]] if (cells[row] == cells[top]).all()
        ]
        _note_skipped(cells, np.array(again, dtype=int), "repeating the header", notes)
        body = body[~np.isin(body, again)]
    if not len(body):
        raise LabkitError(
            f"The file has no data under its header, row {top + 1}. Export it again or, if the column names "
            "are in another row, give that row's number, as in header=1."
        )
    if header is None:
        _require_one_header(cells, top, body)
    if top >= 0 and grid.separator:
        names = _match_widths(grid, names, top, body, filled, notes)
    if gaps := (counts[body[0] : body[-1]] == 0).sum() - sum(body[0] < row <= body[-1] for row in set(skip)):
        notes.append(f"Skipped {counted(gaps, 'empty row')} inside the table.")
    rows = (
        slice(body[0], body[-1] + 1) if body[-1] - body[0] + 1 == len(body) else body
    )  # a slice copies nothing
    kept = [place for place, label in enumerate(names) if label or filled[rows, place].any()]
    if header is not False and not names[kept[0]] and _are_row_numbers(cells[rows, kept[0]]):
        notes.append("Skipped the first column, which has no name and only numbers the rows.")
        kept = kept[1:]
    labels = _distinct({place: names[place] for place in kept}, notes)
    return Layout({label: cells[rows, place] for place, label in labels.items()}, body + 1, extra > 0)


def _note_skipped(cells: np.ndarray, rows: np.ndarray, where: str, notes: list[str]) -> None:
    if len(rows):
        start = " ".join(next(filter(None, cells[rows[0]].tolist())).split())
        quoted = name(start if len(start) <= 70 else start[:70].rsplit(" ", 1)[0] + " …")
        numbers = f"{'row' if len(rows) == 1 else 'rows'} {listing(rows + 1, most=4)}"
        notes.append(f"Skipped {numbers}, {where}, beginning {quoted}.")


def _is_value(cell: str) -> bool:
    return is_number(cell) or are_dates([cell])


def _is_word(cell: str) -> bool:
    return (
        any(map(str.isalpha, cell)) and not _is_value(cell) and cell.casefold() not in MISSING_AMONG_NUMBERS
    )


def _words_over_numbers(cells: np.ndarray, row: int, below: np.ndarray) -> list[bool]:
    """For each column that holds mostly numbers below this row, whether the row has a word in it."""
    found = []
    for cell, column in zip(cells[row].tolist(), cells[below[:20]].T.tolist(), strict=True):
        if 2 * sum(map(is_number, column)) > sum(map(bool, column)):
            found.append(_is_word(cell) or (cell in _UNIT_SIGNS and not cells[row, 0]))
    return found


def _header(cells: np.ndarray, head: np.ndarray, counts: np.ndarray) -> int:
    """The fullest row before the numbers begin. A title fills fewer cells."""
    usual = np.sort(counts[head[len(head) // 2 :]])[(len(head) - len(head) // 2) // 2]
    start = next(
        (row for row in head if counts[row] >= usual and any(map(_is_value, cells[row].tolist()))), None
    )
    if start is None:  # all words; R leaves the first name empty
        return int(next(row for row in head if counts[row] + (cells[row, 0] == "") >= usual))
    above = [row for row in head[head < start] if 2 * counts[row] + (cells[row, 0] == "") > usual]
    worded = [row for row in above if not any(map(_is_value, cells[row].tolist()))] or above
    heads_numbers = _words_over_numbers(cells, start, head[head > start])
    fullest = max((counts[row] for row in worded), default=0)
    if any(heads_numbers) and (
        not worded or counts[start] > fullest + 1
    ):  # some names are numbers: id, 2023, 2024
        return int(start)
    if not worded:
        raise LabkitError(
            f"Row {start + 1} of the file holds {next(filter(_is_value, cells[start].tolist()))!r}, so it may be "
            f"data and not column names. If it has the names, add header={start + 1}. If the file has no "
            "names, add header=False."
        )
    best = [row for row in worded if counts[row] == fullest]
    row = best[-1]
    while row - 1 in best:  # a title that is as wide as the header has a gap under it
        row -= 1
    return int(row)


def _require_one_header(cells: np.ndarray, top: int, body: np.ndarray) -> None:
    words = _words_over_numbers(cells, body[0], body[1:])
    if sum(words) > 1 and not any(map(is_number, cells[body[0]].tolist())):
        raise LabkitError(
            f"Rows {top + 1} and {body[0] + 1} of the file both look like headers. If the names are in row "
            f"{top + 1}, add skip=[{body[0] + 1}]. If they are in row {body[0] + 1}, add header={body[0] + 1}. "
            f"If row {body[0] + 1} is data, add header={top + 1}."
        )


def _qualtrics_rows(cells: np.ndarray, names: list[str], body: np.ndarray) -> int:
    """Under the names come the questions' wording and, in CSV, a row of import codes."""
    rows = cells[body[:2]].tolist()
    for count, row in enumerate(rows, start=1):
        if any(re.match(r"""\{["']ImportId""", cell) for cell in row):
            return count
    return int(any(pair in _QUALTRICS.items() for row in rows[:1] for pair in zip(names, row, strict=True)))


def _end(cells: np.ndarray, body: np.ndarray, counts: np.ndarray) -> int:
    """How many rows come before any notes and totals. A last participant with few answers is not a note."""
    usual = np.median(counts[body[:_ROWS_EXAMINED]]) if len(body) else 0
    gaps = np.flatnonzero(np.diff(body) > 1)
    end = len(body)
    while end > max(1, len(body) - _ROWS_EXAMINED):
        row = cells[body[end - 1]].tolist()
        place = next(place for place, cell in enumerate(row) if cell)
        first, above = row[place], cells[body[: end - 1], place]
        if not (_is_word(first) or _RULE.fullmatch(first)) or (above == first).any():
            break
        sample = list(filter(None, above[:_ROWS_EXAMINED].tolist()))
        # Prose is out of place under numbers or short labels, though not under other prose.
        usual_words = np.median([len(cell.split()) for cell in sample or [""]])
        set_apart = len(gaps) > 0 and 0 < len(body) - 1 - gaps[-1] <= 10 and end - 1 > gaps[-1]
        is_prose = len(first.split()) > usual_words + (0 if set_apart else 1) or first.endswith(":")
        alone = counts[body[end - 1]] == 1 and usual > 1
        no_values = not any(map(is_number, row))
        if not (
            _SUMMARY.fullmatch(first)
            or _NOTE.match(first)
            or (alone and _RULE.fullmatch(first))
            or (alone and (is_prose or all(map(is_number, sample))))
            or (set_apart and is_prose and (no_values or first.endswith(":")))
        ):
            break
        end -= 1
    return end


def _match_widths(
    grid: Grid, names: list[str], top: int, body: np.ndarray, filled: np.ndarray, notes: list[str]
) -> list[str]:
    """A row with more cells than the header cannot be lined up with it, unless R wrote row names."""
    width, widths = grid.widths[top], grid.widths[body]
    too_long = body[filled[body, width:].any(axis=1)]
    if len(too_long):
        could_be_r = (grid.na or grid.separator != ",") and (widths == width + 1).all()
        if could_be_r and len(set(grid.cells[body, 0].tolist())) == len(body):
            return ["", *names[:-1]]
        raise LabkitError(
            f"Row {too_long[0] + 1:,} of the file has {grid.widths[too_long[0]]} cells, but the header (row "
            f"{top + 1}) has {width}. A {grid.separator!r} inside a number or a label does that: put quotation "
            f"marks round that cell, or leave the row out with skip=[{too_long[0] + 1}]. If the header or the "
            "separator is wrong, give the right one, as in header=2 or separator=';'."
        )
    named = max((place + 1 for place, label in enumerate(names) if label), default=0)
    if len(short := body[widths < named]):
        notes.append(
            f"**Check {'row' if len(short) == 1 else 'rows'} {listing(short + 1, most=4)} of the file,** with "
            "fewer cells than the header. The last columns were taken to be the missing ones."
        )
    return names


def _are_row_numbers(cells: np.ndarray) -> bool:
    return cells[0] in ("0", "1") and bool(
        (cells == (np.arange(len(cells)) + int(cells[0])).astype(str)).all()
    )


def _distinct(names: dict[int, str], notes: list[str]) -> dict[int, str]:
    taken, labels = set(names.values()), {}
    copies: dict[str, int] = {}
    for place, given in names.items():
        label = stem = given or f"column_{place + 1}"
        if not given or given in copies:
            while label in taken:
                copies[stem] = copies.get(stem, 1) + 1
                label = f"{stem}_{copies[stem]}"
        copies.setdefault(stem, 1)
        taken.add(label)
        labels[place] = label
    if unnamed := [labels[place] for place, given in names.items() if not given]:
        notes.append(f"Columns with no name were named by their position: {some_names(unnamed)}.")
    if twins := [
        f"{name(names[at])} became {name(label)}"
        for at, label in labels.items()
        if names[at] not in ("", label)
    ]:
        notes.append(f"**Some columns share a name.** After its first use, {listing(twins, most=4)}.")
    return labels

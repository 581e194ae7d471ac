"""Decides whether each column of cells holds numbers, dates, truth values or text, and what is missing."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from labkit.data.files.dates import are_dates, are_durations, as_dates, as_durations
from labkit.data.files.grid import TEXT, Grid, Layout, NeedsEveryCell
from labkit.data.files.numbers import (
    MISSING_AMONG_NUMBERS,
    NUMBER,
    UNITS,
    decimal_mark,
    first_with,
    is_number,
    numbers_among,
    shapes_of,
)
from labkit.page.errors import LabkitError, counted, did_you_mean, listing
from labkit.page.wording import literal, name

EXCEL_ERRORS = {"#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#SPILL!", "#CALC!"}
_MOST_EXACT_DIGITS = 15


def some_names(columns: Iterable[object]) -> str:
    return listing(map(name, columns), most=6)


def require_columns(argument: str, wanted: Iterable[object], columns: Iterable[str]) -> None:
    columns = list(columns)
    for column in wanted:
        if column not in columns:
            advice = did_you_mean(column, columns) or f" Its columns are {listing(columns, most=20)}."
            raise LabkitError(f"{argument}= names {column!r}, but the file has no such column.{advice}")


class Missing:
    """The codes that the student declared, for every column or column by column."""

    def __init__(self, declared: Any) -> None:
        self._codes: dict[str | None, list[Any]] = {}
        for column, codes in declared.items() if isinstance(declared, Mapping) else [(None, declared)]:
            several = pd.api.types.is_list_like(codes)
            self._codes[column] = list(codes) if several else [] if codes is None else [codes]
            if not all(isinstance(code, str | Real) for code in self._codes[column]):
                raise LabkitError(
                    "missing= takes numbers or text, as in missing=[-99, '?'] or missing={'age': [999]}."
                )

    def require_columns(self, columns: Iterable[str]) -> None:
        require_columns("missing", (column for column in self._codes if column is not None), columns)

    def words(self, column: str) -> list[str]:
        return [str(code).strip() for code in self._codes.get(column, self._codes.get(None, []))]

    def numbers(self, column: str) -> list[float]:
        return [float(word) for word in self.words(column) if re.fullmatch(r"-?\d+(\.\d+)?(e[-+]\d+)?", word)]


def whole_if_possible(numbers: np.ndarray) -> np.ndarray:
    exact = (np.abs(numbers) < 10**_MOST_EXACT_DIGITS).all() and (numbers == np.round(numbers)).all()
    return numbers.astype(np.int64) if exact else numbers


@dataclass
class Converter:
    """Turns cells into columns, and says in `notes` what it did."""

    grid: Grid
    table: Layout
    missing: Missing
    text: list[str]
    decimal: str | None
    dates: str | None
    notes: list[str]
    _emptied: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def frame(self) -> pd.DataFrame:
        """Missing values are emptied in place, and then each column is converted."""
        columns, self.rows = self.table.columns, self.table.rows
        shapes = {column: self._empty_missing(column, cells) for column, cells in columns.items()}
        free = [
            (column, cells, shapes[column]) for column, cells in columns.items() if column not in self.text
        ]
        self.decimal = self.decimal or decimal_mark(free, self.rows, self.grid.separator)
        self.na = "missing" if "NA" in self._emptied else self.grid.na
        converted = {
            column: self._convert(column, cells, shapes[column]) for column, cells in columns.items()
        }
        cut_short = any(len(column) < len(self.rows) for column in converted.values())  # it is text after all
        if cut_short or (self.table.parsed and self.decimal != self.grid.decimal):
            raise NeedsEveryCell
        for word, where in self._emptied.items():
            self.notes.append(f"{name(word)} was read as missing in {some_names(where)}.")
        return pd.DataFrame(converted, copy=False)

    def _empty(self, column: str, cells: np.ndarray, word: str) -> int:
        found = cells == word
        if found.any():
            cells[found] = ""
            self._emptied[word].append(column)
        return int(found.sum())

    def _empty_missing(self, column: str, cells: np.ndarray) -> Counter[str]:
        """Returns the shapes of the cells that remain."""
        for word in filter(None, self.missing.words(column)):
            self._empty(column, cells, word)
        shapes = Counter(shapes_of(cells))
        if column in self.text:
            return shapes
        words = [shape for shape in shapes if shape.casefold() in MISSING_AMONG_NUMBERS]
        errors = sorted(EXCEL_ERRORS & set(shapes))
        others = [shape for shape in shapes if shape not in ("", *words, *errors)]
        # Among labels, NA may be a label too.
        has_labels = words and any(map(_is_label, others))
        for word in errors if has_labels and not _mostly_numbers(shapes, others) else errors + words:
            shapes[""] += self._empty(column, cells, word)
            del shapes[word]
        return shapes

    def _convert(self, column: str, cells: np.ndarray, shapes: Counter[str]) -> Any:
        filled = [shape for shape in shapes if shape]
        if column in self.text:
            return _as_text(cells)
        strays = [shape for shape in filled if not NUMBER[str(self.decimal)].fullmatch(shape)]
        if not strays:
            return self._numbers(column, cells, filled)
        if all(shape.casefold() in ("true", "false") for shape in filled):
            truth = np.strings.lower(cells.astype(TEXT)) == "true"
            return pd.arrays.BooleanArray(truth, cells == "") if shapes[""] else truth
        if are_dates(filled):
            dates = as_dates(column, cells, self.dates, self.notes)
            return _as_text(cells) if dates is None else dates
        if are_durations(filled):
            return as_durations(column, cells, self.notes)
        count = sum(shapes[shape] for shape in strays)
        if all(re.fullmatch(r"\d+:[01]\d", shape) for shape in filled):
            step = f"pd.to_timedelta(data[{column!r}] + ':00') / pd.Timedelta(hours=1)"
            self.notes.append(
                f"**{name(column)} stays as text:** 7:30 could be hours and minutes, minutes and seconds, or a time "
                f"of day. To turn 7:30 into the number 7.5, use {name(f'data[{column!r}] = {step}')}."
            )
        elif self.decimal == "." and all(re.fullmatch(r"\d+(,\d+)+", shape) for shape in strays):
            self.notes.append(
                f"**{name(column)} stays as text:** {name(_short(cells[first_with(cells, strays)]))} may list "
                "the boxes that someone ticked. If the comma is a decimal mark, add `decimal=','`."
            )
        elif 2 * count <= len(cells) - shapes[""] or _mostly_numbers(shapes, filled):
            position = first_with(cells, strays)
            more = f" ({count:,} cells are not numbers)" if count > 1 else ""
            self.notes.append(
                f"**{name(column)} stays as text:** row {self.rows[position]:,} of the file has "
                f"{name(_short(cells[position]))} among numbers{more}. Correct it there or, if it means "
                f"a missing value, add {name(f'missing=[{_short(cells[position])!r}]')}."
            )
        elif "NA" in shapes and self.na == "missing":
            self._empty(column, cells, "NA")
            self.notes.append(
                f"If NA is a group in {name(column)}, keep it with {name(f'text=[{column!r}]')}."
            )
        elif "NA" in shapes:
            self.notes.append(
                f"{name(column)} has NA in {counted(shapes['NA'], 'row')}, which was kept as a group. "
                "If it means a missing value, add `missing=['NA']`."
            )
        return _as_text(cells)

    def _numbers(self, column: str, cells: np.ndarray, shapes: list[str]) -> Any:
        if all(map(str.isdecimal, shapes)):
            padded = any(len(shape) > 1 and shape[0] == "0" for shape in shapes)
            if padded or any(len(shape) > _MOST_EXACT_DIGITS for shape in shapes):
                kept = "its leading zeros" if padded else "all its digits"
                self.notes.append(f"{name(column)} stays as text, to keep {kept}.")
                return _as_text(cells)
        units = sorted(set(UNITS) & set("".join(shapes)))
        # 0.5 beside 50% might be a half, or half of one per cent.
        if len(units) > 1 or (units == ["%"] and not all("%" in shape for shape in shapes)):
            self.notes.append(
                f"**{name(column)} stays as text:** only some of its numbers have {literal(units[0])}. "
                "Give them all the same unit in the file."
            )
            return _as_text(cells)
        if units:
            self.notes.append(f"{name(column)} is in {literal(units[0])}, and the sign was removed.")
        if units and column in self.table.parsed:
            raise NeedsEveryCell
        numbers = self.table.parsed.get(column)
        numbers = numbers_among(cells, str(self.decimal)) if numbers is None else numbers
        if re.search(r"(?i)(^|[_ .])(date|day|dob)", column) and shapes and _are_day_counts(numbers):
            convert = f"pd.to_datetime(data[{column!r}], unit='D', origin='1899-12-30')"
            self.notes.append(f"{name(column)} may hold Excel's day numbers. For dates, use {name(convert)}.")
        for code in self.missing.numbers(column):  # -99 also matches -99.00
            if (found := numbers == code).any():
                numbers[found] = np.nan
                if column not in (where := self._emptied[f"{code:.15g}"]):
                    where.append(column)
        return numbers if any(str(self.decimal) in shape for shape in shapes) else whole_if_possible(numbers)


def _are_day_counts(numbers: np.ndarray) -> bool:
    return not ((numbers <= 10_000) | (numbers >= 60_000)).any()  # 1927 to 2064


def _is_label(shape: str) -> bool:
    return not (
        is_number(shape)
        or shape.casefold() in ("true", "false")
        or are_dates([shape])
        or re.match(r"-?\d+(:\d\d| ?h| ?min)", shape)
    )


def _mostly_numbers(shapes: Counter[str], among: list[str]) -> bool:
    return 2 * sum(shapes[shape] for shape in filter(is_number, among)) > sum(
        shapes[shape] for shape in among
    )


def _short(cell: str) -> str:
    return cell if len(cell) <= 40 else cell[:39] + "…"


def tidy(text: str) -> str:
    """Text that looks the same is the same: one kind of space, of line end and of accented letter."""
    text = text.replace("\u00a0", " ").replace("\u200b", "").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text).strip()


def _as_text(cells: np.ndarray) -> pd.Series:
    codes, written = pd.factorize(cells.astype(object))
    return pd.Series(np.array([tidy(text) or np.nan for text in written], dtype=object)[codes])

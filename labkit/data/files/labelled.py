"""SPSS and Stata files, with their value labels, missing values and dates."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from labkit.data.files.columns import Missing, some_names, whole_if_possible
from labkit.data.files.grid import require_few_cells
from labkit.page.errors import LabkitError, counted, listing
from labkit.page.labels import carry_labels
from labkit.page.wording import literal, name

# Both programs store a date as a count from a day of their own. For each format: that day, and milliseconds a count.
_CLOCKS = {
    r"([AEJS]?DATE|DATETIME|YMDHMS|QYR|MOYR|WKYR)[\d.]*": ("1582-10-14", 1000),
    r"[DM]?TIME[\d.]*": (None, 1000),
    r"%-?t?d.*": ("1960-01-01", 86_400_000),
    r"%-?t[cC].*": ("1960-01-01", 1),
}
_LONGEST = 8000 * 365 * 86_400_000  # Python's dates end with the year 9999


def read_labelled(
    path: Path, kind: str, encoding: str | None, missing: Missing, labels: bool, notes: list[str]
) -> tuple[pd.DataFrame, str]:
    """The data, and how they were read."""
    import pyreadstat  # slow to import, and most lessons never need it

    parse: Any = pyreadstat.read_sav if kind == "SPSS" else pyreadstat.read_dta
    try:
        _, about = parse(path, metadataonly=True, user_missing=True, encoding=encoding)
        require_few_cells(about.number_rows or 0, len(about.column_names))
        data, _ = parse(path, encoding=encoding, disable_datetime_conversion=True)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError) as error:
        raise LabkitError(
            f"{path.name!r} cannot be opened as a data file from {kind} ({error}). Open it in {kind} and save a "
            "copy with no password or, if the trouble is its letters, add encoding='windows-1252'."
        ) from error
    missing.require_columns(data.columns)
    grouped, partly = [], []
    for column in data.columns:
        values = data[column]
        if about.readstat_variable_types[column] == "string":
            values = values.map(lambda value: value.strip() or None, na_action="ignore")
        else:
            values = values.astype(float)
        values = values.mask(values.isin([*missing.numbers(column), *missing.words(column)]))
        style = about.original_variable_types[column] or ""
        if clock := next((clock for pattern, clock in _CLOCKS.items() if re.fullmatch(pattern, style)), None):
            data[column] = _times(column, values.to_numpy(), *clock, notes)
            continue
        named = about.variable_value_labels.get(column, {}) if labels else {}
        present = set(values.dropna().unique()) if named else set()
        used = {code: named[code] for code in sorted(present & set(named))}
        if used and len(used) == len(present):
            data[column] = _groups(values, used)
            grouped.append(column)
            continue
        data[column] = whole_if_possible(values.to_numpy()) if values.dtype.kind == "f" else values
        if used:
            pairs = listing((literal(f"{_code(code)} = {label}") for code, label in used.items()), most=3)
            partly.append(f"{name(column)} ({pairs})")
    if about.missing_ranges:
        notes.append(f"SPSS's user-missing values became missing in {some_names(about.missing_ranges)}.")
    if grouped:
        notes.append(
            f"Value labels became groups in {some_names(grouped)}. For the codes, add `labels=False`."
        )
    if partly:
        notes.append(f"Only some values have labels, so the codes were kept in {listing(partly, most=4)}.")
    data.attrs["labelled"] = grouped  # so that a model which needs numbers can say how to get them
    carry_labels(data, _variable_labels(about.column_names_to_labels))
    return data, f"{kind}, {literal(about.file_encoding)}" if about.file_encoding else kind


def _variable_labels(labels: dict[str, str | None]) -> dict[str, str]:
    """Those that tell their column from every other."""
    tidy = {column: " ".join((label or "").split()) for column, label in labels.items()}
    uses = Counter(tidy.values())
    return {column: label for column, label in tidy.items() if label and uses[label] == 1}


def _times(column: str, counts: np.ndarray, origin: str | None, step: int, notes: list[str]) -> np.ndarray:
    """Dates or, with no origin, lengths of time."""
    impossible = np.abs(counts) > _LONGEST / step
    if impossible.any():
        notes.append(
            f"**{name(column)} has an impossible date or time** in {counted(impossible.sum(), 'row')}, first in "
            f"row {impossible.argmax() + 1:,} of the file, which became missing. Correct it in the file."
        )
    lengths = (np.where(impossible, np.nan, counts) * step).round().astype("timedelta64[ms]")
    return np.datetime64(origin) + lengths if origin else lengths


def _code(code: Any) -> str:
    return str(code).removesuffix(".0")


def _groups(values: pd.Series, labels: dict[Any, str]) -> pd.Categorical:
    """In the order of their codes. Two codes that share a label stay two groups."""
    uses = Counter(label.strip() for label in labels.values())
    levels = [
        label.strip() if uses[label.strip()] == 1 and label.strip() else f"{label} ({_code(code)})".strip()
        for code, label in labels.items()
    ]
    return pd.Categorical(values, categories=list(labels)).rename_categories(levels)

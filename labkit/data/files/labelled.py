"""SPSS files, with their value labels and user-missing values."""

from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from labkit.data.files.columns import Missing, some_names, whole_if_possible
from labkit.data.files.grid import require_few_cells
from labkit.errors import LabkitError, listing
from labkit.wording import literal, name


def read_labelled(
    path: Path, kind: str, encoding: str | None, missing: Missing, labels: bool, notes: list[str]
) -> tuple[pd.DataFrame, str]:
    """The data, and how they were read."""
    import pyreadstat  # slow to import, and most lessons never need it

    try:
        _, about = pyreadstat.read_sav(path, metadataonly=True, user_missing=True, encoding=encoding)
        require_few_cells(about.number_rows or 0, len(about.column_names))
        data, _ = pyreadstat.read_sav(path, encoding=encoding, dates_as_pandas_datetime=True)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise LabkitError(
            f"{path.name!r} cannot be opened as an SPSS data file ({error}). Open it in SPSS and save a copy "
            "as .sav with no password or, if the trouble is its letters, add encoding='windows-1252'."
        ) from error
    data = pd.DataFrame(data)
    missing.require_columns(data.columns)
    grouped, partly = [], []
    for column in data.columns:
        values = data[column]
        if values.dtype.kind == "O":
            values = values.map(lambda value: value.strip() or None if isinstance(value, str) else value)
        values = values.mask(values.isin([*missing.numbers(column), *missing.words(column)]))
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
    return data, f"SPSS, {literal(about.file_encoding)}"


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

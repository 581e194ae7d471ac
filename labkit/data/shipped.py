"""The data sets that come with the course."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from labkit.page.errors import LabkitError, did_you_mean, listing
from labkit.page.tables import Note, Page, Table, Title

SETS = Path(__file__).with_name("sets")


@cache
def catalogue() -> dict[str, Any]:
    return tomllib.loads((SETS / "catalogue.toml").read_text(encoding="utf-8"))


def shipped_columns() -> set[str]:
    return {column for entry in catalogue().values() for column in entry["columns"]}


def load(name: str) -> pd.DataFrame:
    """Load one of the course's data sets.

    Parameters
    ----------
    name
        Such as ``"big_five"``. ``lk.about()`` lists them all.

    Returns
    -------
    pandas.DataFrame
        A fresh copy, with categories in their natural order.
    """
    if not isinstance(name, str):
        raise LabkitError('lk.load takes the name of a data set, in quotes: lk.load("big_five").')
    if name not in catalogue():
        raise LabkitError(
            f"The course has no data set called {name!r}.{did_you_mean(name, catalogue())} "
            f"It has {listing(catalogue(), most=20)}."
        )
    levels = catalogue()[name].get("levels", {})
    categories = {column: pd.CategoricalDtype(order) for column, order in levels.items()}
    return pd.read_csv(SETS / f"{name}.csv", dtype=categories, keep_default_na=False, na_values=[""])


def about(name: str | None = None) -> Page:
    """Show a data set's columns and citation or, with no name, list all the sets."""
    if name is None:
        sets = [(key, len(load(key)), entry["title"]) for key, entry in catalogue().items()]
        table = Table(pd.DataFrame(sets, columns=["name", "rows", "about"]), index=False)
        return Page(table, Note('For one set\'s columns and citation: `lk.about("big_five")`.'))
    data, entry = load(name), catalogue()[name]
    columns = pd.DataFrame(
        [
            (column, entry["columns"][column], _values(data[column]), data[column].isna().sum())
            for column in data
        ],
        columns=["column", "meaning", "values", "missing"],
    )
    return Page(
        Title(f"{name}: {entry['title']}"),
        f"{entry['story']} There are {len(data):,} rows.",
        Table(columns, index=False),
        Note(f"Cite as: {entry['citation']}"),
        Note(f"From {entry['source']}. Licence: {entry['licence']}."),
        Note(f"Changes, besides renamed columns: {entry['changes']}"),
    )


def _values(column: pd.Series) -> str:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return ", ".join(column.cat.categories)
    return f"{column.min():g} to {column.max():g}"

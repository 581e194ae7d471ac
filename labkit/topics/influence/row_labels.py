"""Rows by the data's own labels, so that `data.drop(label)` removes the person who was meant."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from labkit.models.model import Model
from labkit.page.errors import LabkitError, listing
from labkit.page.wording import literal

RESET = "data = data.reset_index(drop=True)"


def unique_labels(model: Model) -> pd.Index:
    """A label for every row of the data, used or not.

    A label that several rows share becomes '7 (1 of 2)', '7 (2 of 2)', which `data.drop` refuses. Given
    plain 7, it would drop them all without a word.
    """
    index = model.design_info.data.index
    if index.is_unique:
        return index
    codes = pd.factorize(index.to_flat_index(), use_na_sentinel=False)[0]
    turns, totals = pd.Series(codes).groupby(codes).cumcount() + 1, np.bincount(codes)[codes]
    labels = [
        label if total == 1 else f"{label} ({turn} of {total})"
        for label, turn, total in zip(index, turns, totals.tolist(), strict=True)
    ]
    return pd.Index(labels, dtype=object, name=index.name, tupleize_cols=False)


def case_labels(model: Model) -> pd.Index:
    """Those labels, for the rows that the model used."""
    return unique_labels(model)[model.design_info.used]


def rows_in_words(labels: Iterable[object], most: int = 6) -> str:
    """'row 11' or 'rows 11, 20 and 29', in the markup of `labkit.page.wording`."""
    labels = list(labels)
    return f"{'row' if len(labels) == 1 else 'rows'} {literal(listing(labels, most=most))}"


def as_typed(label: object) -> str:
    """A label as a student would type it."""
    if isinstance(label, tuple):
        return f"({', '.join(map(as_typed, label))})"
    if isinstance(label, int | float | np.number):
        return str(label)
    return repr(str(label))


def find_rows(model: Model, wanted: Any) -> np.ndarray:
    """The positions in the model's data of these labels, each of which must name one row that it used."""
    labels, index = unique_labels(model), model.design_info.data.index
    asked = _as_labels(wanted, index)
    positions = labels.get_indexer(asked)

    def named(which: np.ndarray) -> str:
        return listing(map(as_typed, asked[which]), most=6)

    if (unknown := positions < 0).any():
        if not index.is_unique and (shared := unknown & asked.isin(index.to_flat_index())).any():
            raise LabkitError(
                f"More than one row is labelled {named(shared)}, so it is not clear who is meant. Use the label "
                f"that lk.influence(model) shows, or type {RESET} and fit the model again."
            )
        examples = listing(map(as_typed, labels[model.design_info.used][:3]))
        raise LabkitError(
            f"The model's data have no row labelled {named(unknown)}. Give labels such as {examples}, as "
            "lk.influence(model) shows them. If you have already dropped a row, fit the model to the full data."
        )
    if (dropped := ~model.design_info.used[positions]).any():
        raise LabkitError(
            f"The model already leaves out {'row' if dropped.sum() == 1 else 'rows'} {named(dropped)}, because of "
            "missing values. In without=, give only rows that it used, as lk.influence(model) labels them."
        )
    return np.unique(positions)


def _as_labels(wanted: Any, index: pd.Index) -> pd.Index:
    if isinstance(wanted, pd.DataFrame):
        wanted = wanted.index
    elif isinstance(wanted, pd.Series):
        if wanted.dtype.kind != "b":
            raise LabkitError(
                "without= was given a column of values. For the labels of its rows, add .index; if the values "
                "are themselves labels, add .tolist()."
            )
        wanted = wanted.index[wanted.fillna(False).to_numpy(dtype=bool)]
    is_one_tuple = (
        isinstance(wanted, tuple) and index.nlevels > 1 and not isinstance(wanted[:1] and wanted[0], tuple)
    )
    if is_one_tuple or not pd.api.types.is_list_like(wanted) or getattr(wanted, "ndim", 1) == 0:
        wanted = [wanted]
    labels = list(wanted)
    if not labels:
        raise LabkitError("without= names no rows. Give at least one row's label, as in without=[11].")
    # True equals 1, so a list of truths would pass for rows 0 and 1.
    if not all(map(_could_be_label, labels)):
        raise LabkitError(
            "without= takes row labels, as in without=[11, 20], or a condition on a column, as in "
            "without=data['age'] > 90."
        )
    return pd.Index(labels, tupleize_cols=False)


def _could_be_label(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(pd.api.types.is_scalar, value))
    return pd.api.types.is_scalar(value) and not isinstance(value, bool | np.bool_)

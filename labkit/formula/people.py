"""Finds the column, if any, that shows the same person on several rows. The formula need not mention it."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from labkit.formula.terms import Formula

_SUFFIX = r"(id|no|nr|num|number|code|name)"
_PERSON = re.compile(
    rf"(participant|subject|subj|sub|respondent|person|ppt|pp|prolific)p?{_SUFFIX}?|[ps]?id"
    rf"|(student|patient|child|pupil|client|user|worker|instructor|teacher|rater){_SUFFIX}"
)
_ROLE = re.compile(
    "student|patient|child|pupil|client|user|worker|instructor|teacher|rater"
)  # or a count, or a rating
FEWEST_NAMED, FEWEST_UNNAMED, FEWEST_IN_ROLE = 3, 6, 10  # people; any fewer may as well be groups
MOST_OCCASIONS = 12  # a person, where only the layout says who is who
LEAST_SHARE = 0.25  # of rows that share a person; any fewer is a stray duplicate, not a design
_GLANCE = 1200  # rows
_LARGE = 10_000  # rows; above this a sample is looked at first


def find_person(data: pd.DataFrame, formula: Formula, factor_columns: set[str]) -> pd.Series | None:
    """A number for each row's person, under that column's name; None if there is one row a person."""
    columns = dict(_labels(data))
    amounts = set(formula.columns) - factor_columns
    named, unnamed, has_own_row = [], [], False
    sample = _sample(len(data))
    for label, column in columns.items():
        word = re.sub(r"[\W_]", "", label.casefold())
        is_person, is_role = bool(_PERSON.fullmatch(word)), bool(_ROLE.fullmatch(word))
        if label in amounts or not (is_person or is_role or _may_repeat(column)):
            continue
        if sample is not None:
            copies = column.iloc[sample].dropna().duplicated().sum()
            if not copies:
                has_own_row |= is_person and word != "id"
                continue
            if copies > 400 * (MOST_OCCASIONS - 1) and not (
                is_person or is_role
            ):  # twice what people would give
                continue
        codes, values = _numbered(column)
        sizes = np.bincount(codes)
        if values.dtype.kind == "f" and (values != np.round(values)).any():
            continue
        if sizes[sizes > 1].sum() < LEAST_SHARE * len(codes):
            has_own_row |= is_person and word != "id"  # a plain id may only number the rows
            continue
        is_code = any(character.isdigit() for character in str(values[0]))
        if is_person and is_code:
            is_named = len(values) >= FEWEST_NAMED
        else:  # a subject in words is more often maths or history
            is_named = (is_person or is_role) and word != "subject" and len(values) >= FEWEST_IN_ROLE
        if is_named:
            named.append(pd.Series(codes, name=label))
        elif _is_laid_out_by_person(label, codes, columns, formula):
            unnamed.append(pd.Series(codes, name=label))
    found = named or ([] if has_own_row else unnamed)
    groups = [columns[label] for label in factor_columns if label in columns]
    found = [
        codes
        for codes in found
        if codes.name in formula.columns or not _is_numbered_by_group(codes, groups, columns)
    ]
    return max(found, key=lambda codes: codes.max(), default=None)


def is_constant_within(codes: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each column of values, whether it is the same on all of each person's rows."""
    one_row = np.zeros(codes.max() + 1, dtype=int)
    one_row[codes] = np.arange(len(codes))
    return np.asarray((values == values[one_row[codes]]).all(axis=0))


def _sample(rows: int) -> np.ndarray | None:
    """20√n rows: they hold about 200 repeats if everyone has two rows, and 50 at the least share that counts."""
    if rows <= _LARGE:
        return None
    return np.sort(np.random.default_rng(0).choice(rows, int(20 * rows**0.5), replace=False))


def _is_numbered_by_group(codes: pd.Series, groups: list[pd.Series], columns: dict[str, pd.Series]) -> bool:
    """Whether each number comes once a group, and sex or age shows that those who share it are different people."""
    traits = {label.casefold().strip(): column for label, column in columns.items()}
    traits = {word: traits[word] for word in ("sex", "gender", "age") if word in traits}
    for group in groups if traits else ():
        index = pd.MultiIndex.from_arrays([codes.to_numpy(), pd.factorize(group)[0]])
        if not index.is_unique:
            continue
        for word, trait in traits.items():
            by_number = trait.set_axis(index).sort_index().groupby(level=0)
            if word != "age":
                if (by_number.nunique() > 1).mean() >= LEAST_SHARE:
                    return True
            elif trait.dtype.kind in "iuf":  # over occasions, people all age in one direction
                steps = trait.astype(float).set_axis(index).sort_index().groupby(level=0).diff().dropna()
                shares = pd.DataFrame({"older": steps >= 2, "younger": steps <= -2}).groupby(level=1).mean()
                if (shares.min(axis=1) >= LEAST_SHARE / 2).any():
                    return True
    return False


def _labels(data: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    for level, label in enumerate(data.index.names):
        if label is not None:
            yield str(label), pd.Series(data.index.get_level_values(level))
    for label, column in data.items():
        if column.dtype != object or pd.api.types.infer_dtype(column) not in ("mixed", "unknown-array"):
            yield str(label), column


def _numbered(column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """A row with no label counts as a person of its own."""
    codes, values = pd.factorize(column)
    return np.where(codes < 0, len(values) + np.cumsum(codes < 0) - 1, codes), np.asarray(values)


def _may_repeat(column: pd.Series) -> bool:
    """A quick look, which spares a large table the full search."""
    if column.dtype.kind not in "iuO":
        return False
    top = column.iloc[:_GLANCE]
    return top.nunique() >= max(FEWEST_UNNAMED, len(top) / MOST_OCCASIONS)


def _is_laid_out_by_person(
    label: str, codes: np.ndarray, columns: dict[str, pd.Series], formula: Formula
) -> bool:
    """Whether nearly every value comes once on each of a few occasions, which another column names."""
    sizes = np.bincount(codes)
    occasions, people = sizes.max(), len(sizes)
    if (
        people < FEWEST_UNNAMED
        or occasions > min(MOST_OCCASIONS, people)
        or np.mean(sizes == occasions) < 0.7
    ):
        return False
    is_crossed, groupings = False, set()
    for other in columns.keys() - {label, *formula.outcome.columns}:
        levels, values = pd.factorize(columns[other], use_na_sentinel=False)
        if len(values) == occasions and len(np.unique(codes * occasions + levels)) == len(codes):
            is_crossed = True
        elif 2 <= len(values) <= people / 3 and is_constant_within(codes, levels):
            groupings.add(other)
    if label in formula.columns:  # or it is an ordinary factor, with one row a cell
        return is_crossed and bool(groupings & set(formula.columns))
    # Plain numbers may only count the rows of each group, unless they also sort people into groups.
    return is_crossed and (columns[label].dtype.kind == "O" or bool(groupings))

"""From long data to a row of scores for each person. Which factors are within people is found from the data."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from labkit.data.frames import column_names, find_column, require_frame
from labkit.formula.columns import Groups, read_column
from labkit.formula.inputs import formula_and_data
from labkit.formula.people import is_constant_within
from labkit.formula.syntax import quoted
from labkit.formula.terms import Formula
from labkit.formula.variables import Variables
from labkit.page.errors import LabkitError, counted, listing
from labkit.topics.repeated.reshaping import averaging, refuse_if_wide

MOST_CELLS = 400
LEAST_SHARE = 0.25  # of people who meet a factor's several levels; any fewer is a slip in the data


@dataclass(frozen=True, eq=False)
class Layout:
    """`scores` has a row a person and a column a condition. In conditions and groups, the last factor is fastest."""

    formula: Formula
    id: str
    between: dict[str, tuple[str, ...]]  # each factor's levels
    within: dict[str, tuple[str, ...]]
    scores: np.ndarray
    group: np.ndarray
    dropped: tuple[str, ...]  # the people who lack a condition

    @property
    def levels(self) -> dict[str, tuple[str, ...]]:
        return self.between | self.within

    @property
    def terms(self) -> list[tuple[str, ...]]:
        """In the columns' names, so that factor(time) is time."""
        variables = self.formula.variables
        return [tuple(variables[label].columns[0] for label in term) for term in self.formula.terms]


def read_layout(text: Any, data: Any, id: Any) -> Layout:
    try:
        formula, own = formula_and_data(text, data, "repeated")
    except LabkitError:
        refuse_if_wide(text, data, id)
        raise
    data = require_frame(data)
    refuse_if_wide(text, data, id)
    people = _people(data, id, formula)
    variables = Variables(own)
    y, factors = variables.numbers(formula.outcome), _factors(formula, variables)
    if (nameless := (people.codes < 0) & ~np.isnan(y)).any():
        raise LabkitError(
            f"{id} is blank in {counted(int(nameless.sum()), 'row')} with a score; the first is row "
            f"{data.index[nameless][0]}. Fill in whose score each one is, or remove those rows."
        )
    used = ~np.isnan(y) & np.all([each.codes >= 0 for each in factors.values()], axis=0)
    if not used.any():
        raise LabkitError(f"No row has a value for all of {listing(formula.columns)}. Check those columns.")
    everyone, people = people.rows(people.codes >= 0).levels, people.rows(used)
    factors = {column: each.rows(used) for column, each in factors.items()}
    within = {column: each for column, each in factors.items() if _is_within(column, each, people, id)}
    if not within:
        raise LabkitError(
            f"Nobody has a score at more than one level of {listing(factors, last='or')}, so nothing here is "
            "repeated. Add the column that says which occasion or condition each row is, as in "
            f"{formula.text + ' * time'!r}. If each person was measured only once, use lk.lm."
        )
    between = {column: each for column, each in factors.items() if column not in within}
    _require_groups(formula, own, between)
    if (cells := math.prod(len(each.levels) for each in factors.values())) > MOST_CELLS:
        raise LabkitError(
            f"{listing(factors)} have {cells:,} combinations, and the limit is {MOST_CELLS}. Each predictor must "
            "name a few groups or conditions. Leave out any that is a measurement or a trial number."
        )

    condition, conditions = _crossed(within, len(people.codes))
    if (is_again := pd.Series(people.codes * conditions + condition).duplicated().to_numpy()).any():
        row = is_again.argmax()
        cell = listing(f"{column} = {each.levels[each.codes[row]]}" for column, each in within.items())
        raise averaging(formula, id, f"{id} {people.levels[people.codes[row]]} has several rows for {cell}")
    is_complete = np.bincount(people.codes) == conditions
    kept = is_complete[people.codes]
    if not kept.any():
        raise LabkitError(
            f"Nobody has a score in all {conditions} conditions of {listing(within)}. Check how the levels are "
            "spelt, and leave out any level or factor that was not given to everyone."
        )
    complete = people.rows(kept)
    scores, group = np.empty((len(complete.levels), conditions)), np.empty(len(complete.levels), dtype=int)
    scores[complete.codes, condition[kept]] = y[used][kept]
    group[complete.codes] = _crossed(between, len(kept))[0][kept]
    _require_people(between, group)
    analysed = set(complete.levels)
    levels = [{column: each.levels for column, each in part.items()} for part in (between, within)]
    dropped = tuple(person for person in everyone if person not in analysed)
    return Layout(formula, id, levels[0], levels[1], scores, group, dropped)


def _people(data: pd.DataFrame, id: Any, formula: Formula) -> Groups:
    if isinstance(id, str) and id in data.index.names and id not in column_names(data):
        data = data.reset_index(id)
    if not isinstance(id, str) or id not in column_names(data):
        raise LabkitError(
            f"id= must name the column that says who each row belongs to, and the data have no column {id!r}. "
            f"Their columns are {listing(map(repr, column_names(data)))}."
        )
    if id in formula.columns:
        raise LabkitError(f"Leave {id} out of the formula: id={id!r} already says who is who.")
    people = read_column(id, data.iloc[:, find_column(data, id)], declared=True)
    assert isinstance(people, Groups)
    return people


def _factors(formula: Formula, variables: Variables) -> dict[str, Groups]:
    columns = formula.predictor_columns
    are_plain = all(
        each.kind == "column" or (each.value == "factor" and each.parts[0].kind == "column")
        for each in formula.variables.values()
    )
    is_crossed = len(formula.variables) == len(columns) and len(formula.terms) == 2 ** len(columns) - 1
    if not (columns and are_plain and is_crossed and formula.intercept):
        crossed = f"{formula.outcome.text} ~ {' * '.join(map(quoted, columns)) or 'condition'}"
        raise LabkitError(
            "lk.repeated tests every factor and all their interactions. After the ~, name the factors' columns, "
            f"with * between them: {crossed!r}."
        )
    return {column: variables.column(column, declared=True) for column in columns}  # type: ignore[misc]


def _is_within(column: str, factor: Groups, people: Groups, id: str) -> bool:
    if len(factor.levels) < 2:
        raise LabkitError(f"{column} is always {factor.levels[0]}, so leave it out of the formula.")
    if is_constant_within(people.codes, factor.codes):
        return False
    varies = np.flatnonzero(pd.Series(factor.codes).groupby(people.codes).nunique() > 1)
    if len(varies) < LEAST_SHARE * len(people.levels):
        raise LabkitError(
            f"Most people have one level of {column}, but it changes for {id} "
            f"{listing(people.levels[each] for each in varies)}. If {column} is a group, correct those rows, and "
            f"check that no two people share one {id}. If it is repeated, keep only the people who finished."
        )
    return True


def _require_groups(formula: Formula, data: pd.DataFrame, between: dict[str, Groups]) -> None:
    for column, factor in between.items():
        is_number = column in formula.variables and data[column].dtype.kind in "iuf"
        if is_number and len(factor.levels) > 2:
            raise LabkitError(
                f"{column} is a number that differs between people, and lk.repeated takes only groups and "
                f"conditions. If its values are codes for groups, write factor({quoted(column)}). If it is a "
                "measurement, leave it out."
            )


def _crossed(factors: dict[str, Groups], rows: int) -> tuple[np.ndarray, int]:
    """Each row's combination of levels, and how many combinations there are."""
    codes, count = np.zeros(rows, dtype=int), 1
    for factor in factors.values():
        codes, count = codes * len(factor.levels) + factor.codes, count * len(factor.levels)
    return codes, count


def _require_people(between: dict[str, Groups], group: np.ndarray) -> None:
    shape = [len(each.levels) for each in between.values()]
    sizes = np.bincount(group, minlength=math.prod(shape))
    if not sizes.all():
        place = zip(between.items(), np.unravel_index(sizes.argmin(), shape), strict=True)
        empty = listing(f"{column} = {factor.levels[code]}" for (column, factor), code in place)
        raise LabkitError(
            f"Nobody with {empty} has a score in every condition, so that group cannot be compared. Remove a "
            "level's rows from the data, or leave a factor out of the formula."
        )
    if len(group) == len(sizes):
        raise LabkitError(
            "Each group has only one person with a score in every condition, so there is no way to tell how "
            "much people differ. Check that id= names the column that says who is who."
        )

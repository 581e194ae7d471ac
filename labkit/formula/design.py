"""From a formula and data to the design matrix: one column of numbers for each coefficient."""

import itertools
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from labkit.data.frames import column_names, require_frame
from labkit.formula.coding import Factor, code_factors, needs_every_level, require_level
from labkit.formula.columns import Groups, Values, is_missing, require_not_identifier
from labkit.formula.functions import is_centred, width_of
from labkit.formula.handmade import Handmade, find_handmade
from labkit.formula.inputs import formula_and_data, own_copy
from labkit.formula.people import find_person
from labkit.formula.syntax import Expression
from labkit.formula.terms import Formula, Term
from labkit.formula.variables import Variables
from labkit.page.errors import LabkitError, counted, listing

MOST_COEFFICIENTS = 2000
MOST_CELLS = 200_000_000  # 1.6 GB


@dataclass(frozen=True, eq=False)
class Design:
    """A model's numbers before fitting, and all that is needed to code new rows in the same way."""

    formula: Formula
    data: pd.DataFrame  # the model's own copy of the columns that it reads, with every row
    used: np.ndarray  # which of those rows are complete
    y: np.ndarray
    matrix: np.ndarray
    names: tuple[str, ...]
    term_of_column: tuple[Term, ...]  # the intercept's term is ()
    factors: dict[str, Factor]
    values: dict[str, Values]  # each variable, on the rows used
    learnt: dict[str, Any]
    set_aside: int = 0  # rows that `same_rows` took out of `data`
    person: pd.Series | None = None  # who each row of `data` is, if people have several

    @cached_property
    def missing(self) -> dict[str, int]:
        """For each column with gaps, how many of the dropped rows lack it."""
        return _count_gaps(self.data[~self.used])

    @cached_property
    def lacking(self) -> dict[Term, list[Term]]:
        """Each product that is in the model without all the terms one order below it, and those that it lacks."""
        plain = {label: _plain(variable) for label, variable in self.formula.variables.items()}
        present = {frozenset(map(plain.__getitem__, term)) for term in self.formula.terms}
        lacking: dict[Term, list[Term]] = {}
        for term in self.formula.terms:
            for lower in itertools.combinations(term, len(term) - 1):
                if lower and frozenset(map(plain.__getitem__, lower)) not in present:
                    lacking.setdefault(term, []).append(lower)
        return lacking

    @cached_property
    def handmade(self) -> list[Handmade]:
        """The predictors that were worked out from others before the fit."""
        return find_handmade(self.formula, self.values, len(self.y))

    def handmade_with(self, columns: Iterable[str]) -> Handmade | None:
        """The first of those that involves one of these columns of the data."""
        wanted = set(columns)
        return next((made for made in self.handmade if made.columns & wanted), None)

    @cached_property
    def off_centre(self) -> dict[str, float]:
        """The centre of each centred variable whose mean moved when incomplete rows were dropped."""
        return {
            label: float(self.learnt[variable.text][0])
            for label, variable in self.formula.variables.items()
            if is_centred(variable)
            and not self.used.all()
            and abs((values := np.asarray(self.values[label])).mean()) > 1e-6 * values.std()
        }

    @property
    def labels(self) -> pd.Index:
        """The data's own labels for the rows used."""
        return self.data.index[self.used]

    @property
    def rows(self) -> pd.DataFrame:
        """The rows used."""
        return self.data[self.used]

    def encode(self, new: Any) -> np.ndarray:
        """The design matrix for new rows. A row with a missing predictor is all NaN."""
        new = require_frame(new)
        needed = self.formula.predictor_columns
        if absent := [column for column in needed if column not in column_names(new)]:
            raise LabkitError(f"The new data need a value for every predictor, and lack {listing(absent)}.")
        values = self.evaluate(own_copy(new, needed), self.formula.variables)
        matrix = build_matrix(self.formula, self.factors, values, len(new))[0]
        for its_values in values.values():
            matrix[is_missing(its_values)] = np.nan
        return matrix

    def evaluate(self, new: pd.DataFrame, labels: Iterable[str]) -> dict[str, Values]:
        """Some of the formula's variables, worked out for new rows as they were for the fitted ones."""
        variables = Variables(new, dict(self.learnt))
        values: dict[str, Values] = {}
        for label in labels:
            variable = self.formula.variables[label]
            if label in self.factors:
                values[label] = _on_fitted_levels(label, variables.values(variable), self.factors[label])
            else:
                is_several = variable.kind == "call" and np.ndim(self.values[label]) > 1  # type: ignore[arg-type]
                values[label] = variables.values(variable) if is_several else variables.numbers(variable)
        return values

    def sum_coded_matrix(self) -> np.ndarray:
        """The design matrix as it would be with every factor sum-coded."""
        factors = {label: replace(factor, coding="sum") for label, factor in self.factors.items()}
        return build_matrix(self.formula, factors, self.values, len(self.y))[0]

    def width_of(self, label: str) -> int:
        """How many columns a numeric variable makes: one, unless it is a polynomial."""
        return np.asarray(self.values[label]).size // len(self.y)

    def columns_of(self, term: Term) -> slice:
        """Where a term's columns are in the design matrix."""
        start = self.term_of_column.index(term)
        return slice(start, start + self.term_of_column.count(term))


def _plain(variable: Expression) -> str:
    """x for center(x), scale(x) or poly(x, 2), any of which gives the model a slope for x."""
    if variable.kind == "call" and variable.value in ("center", "scale", "poly"):
        return _plain(variable.parts[0])
    return variable.text


def build_design(
    text: Any,
    data: Any,
    read_outcome: Callable[[Variables, Expression], np.ndarray],
    coding: Any = None,
    reference: Any = None,
    call: str = "lm",
) -> Design:
    """`call` is the function that the student typed, for the advice in a refusal."""
    whole = data
    formula, data = formula_and_data(text, whole, call)
    # Refuse before any work if the numeric terms alone are too many. Levels are counted later.
    widths = {label: width_of(variable) for label, variable in formula.variables.items()}
    _require_size(
        len(data), {term: math.prod(map(widths.__getitem__, term)) for term in _with_intercept(formula)}
    )
    # These functions learn from dropped rows too, and & and | can give an answer despite a gap.
    uses_every_row = re.search(r"(center|scale|poly)\s*\(|[&|]", formula.text)
    variables = Variables(data, complete_only=not uses_every_row)
    y = read_outcome(variables, formula.outcome)
    values = {label: variables.values(variable) for label, variable in formula.variables.items()}
    for label, variable in formula.variables.items():
        if variable.kind == "column":
            require_not_identifier(label, data[label], values[label])

    used = ~np.logical_or.reduce([np.isnan(y), *map(is_missing, values.values())])
    if not used.any():
        gaps = listing(f"{column} lacks {count:,}" for column, count in _count_gaps(data).items())
        raise LabkitError(
            f"None of the {len(data):,} rows is complete: {gaps}. Leave out the emptiest column."
        )
    values = {
        label: each.rows(used) if isinstance(each, Groups) else each[used] for label, each in values.items()
    }
    for label, each in {formula.outcome.label: y[used], **values}.items():
        _require_variation(label, each, is_outcome=label not in values)

    levels = {label: each.levels for label, each in values.items() if isinstance(each, Groups)}
    factors = code_factors(formula, levels, coding, reference)
    matrix, names, terms = build_matrix(formula, factors, values, int(used.sum()))
    design = Design(formula, data, used, y[used], matrix, names, terms, factors, values, variables.learnt)
    grouped = {column for label in factors for column in formula.variables[label].columns}
    return replace(design, person=find_person(require_frame(whole), formula, grouped))


def gaps_in(column: pd.Series) -> np.ndarray:
    """Which cells are missing or hold only spaces."""
    if column.dtype.kind in "fiub":
        return column.isna().to_numpy()
    codes, values = pd.factorize(column)
    return np.array([*(not str(value).strip() for value in values), True])[codes]


def _count_gaps(dropped: pd.DataFrame) -> dict[str, int]:
    return {str(name): int(count) for name, column in dropped.items() if (count := gaps_in(column).sum())}


def _require_variation(label: str, values: Values, is_outcome: bool) -> None:
    rows = len(values.codes if isinstance(values, Groups) else values)
    if isinstance(values, Groups):
        only = repr(values.levels[0]) if len(values.levels) == 1 else ""
    else:
        only = f"{values.flat[0]:g}" if (values == values[0]).all() else ""
    if only:
        advice = "there is nothing to predict" if is_outcome else "it cannot predict anything. Leave it out"
        raise LabkitError(
            f"{label} is always {only} in the {counted(rows, 'complete row')}, so {advice}, "
            "or check how the rows were filtered."
        )


def _on_fitted_levels(label: str, values: Values, factor: Factor) -> Groups:
    if not isinstance(values, Groups):  # 0 and 1 given for False and True
        if not np.isin(values[~np.isnan(values)], (0, 1)).all():
            raise LabkitError(f"{label} must be one of {listing(factor.levels, last='or')}.")
        values = Groups.from_truth(values)
    for level in values.rows(values.codes >= 0).levels:
        require_level(label, level, factor.levels)
    places = [factor.levels.index(level) if level in factor.levels else -1 for level in values.levels]
    return Groups(np.array([*places, -1])[values.codes], factor.levels)


def _with_intercept(formula: Formula) -> list[Term]:
    return [(), *formula.terms] if formula.intercept else list(formula.terms)


def build_matrix(
    formula: Formula, factors: Mapping[str, Factor], values: Mapping[str, Values], n: int
) -> tuple[np.ndarray, tuple[str, ...], tuple[Term, ...]]:
    every_level = needs_every_level(formula, factors)
    terms = _with_intercept(formula)

    def part_names(term: Term, label: str) -> list[str]:
        its_values = values[label]
        if isinstance(its_values, Groups):
            levels = its_values.levels if (term, label) in every_level else factors[label].coded_levels
            return [f"{label}[{level}]" for level in levels]
        width = part_width(term, label)
        return [label] if width == 1 else [f"{label}[{degree + 1}]" for degree in range(width)]

    def part_column(term: Term, label: str, position: int) -> np.ndarray:
        its_values = values[label]
        if not isinstance(its_values, Groups):
            return its_values.reshape(n, -1)[:, position]
        if (term, label) in every_level:
            return its_values.codes == position
        return codings[label][:, position][its_values.codes]

    def part_width(term: Term, label: str) -> int:
        if isinstance(its_values := values[label], Groups):
            return len(its_values.levels) - ((term, label) not in every_level)
        return its_values.size // n

    _require_size(n, {term: math.prod(part_width(term, label) for label in term) for term in terms})
    parts = {term: [part_names(term, label) for label in term] for term in terms}
    codings = {label: factor.matrix for label, factor in factors.items()}
    # As in R, the first variable of an interaction changes fastest.
    columns = [
        (term, positions[::-1])
        for term in terms
        for positions in itertools.product(*(range(len(names)) for names in reversed(parts[term])))
    ]
    matrix = np.ones((n, len(columns)), order="F")
    for column, (term, positions) in zip(matrix.T, columns, strict=True):
        for label, position in zip(term, positions, strict=True):
            with np.errstate(over="ignore", invalid="ignore"):  # the solver refuses an overflow
                column *= part_column(term, label, position)
    names = [
        ":".join(map(list.__getitem__, parts[term], positions)) or "Intercept" for term, positions in columns
    ]
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise LabkitError(f"Two coefficients would both be called {twice!r}. Rename that column of the data.")
    return matrix, tuple(names), tuple(term for term, _ in columns)


def _require_size(n: int, widths: Mapping[Term, int]) -> None:
    total, widest = sum(widths.values()), max(widths, key=widths.__getitem__)
    if total > MOST_COEFFICIENTS or n * total > MOST_CELLS:
        raise LabkitError(
            f"This model needs at least {total:,} coefficients ({widths[widest]:,} for "
            f"{':'.join(widest) or 'the intercept'}) on {n:,} rows. The limits are {MOST_COEFFICIENTS:,} "
            f"coefficients and {MOST_CELLS:,} rows × coefficients. Use fewer terms or levels, or a sample of "
            "the rows."
        )

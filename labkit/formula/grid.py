"""The one mechanism behind means, contrasts and slopes: a grid of predictor values, and weights on the coefficients.

A cell's mean is the model's prediction there, averaged equally over the levels of the other factors, with the
other numbers at their means. That is a weighted sum of the coefficients, and so is any contrast of such means,
and the slope of such a mean along a numeric predictor.
"""

import itertools
import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from labkit.formula.caveats import require_free_to_vary
from labkit.formula.coding import needs_every_level
from labkit.formula.columns import Groups
from labkit.formula.derivatives import derivative
from labkit.formula.design import Design
from labkit.formula.predictors import Predictor, around_mean, find_predictor, predictors_of
from labkit.formula.syntax import Expression
from labkit.formula.variables import Variables
from labkit.page.errors import LabkitError, listing
from labkit.page.wording import literal, name

MOST_CELLS = 5000
CANCELLED = 1e-10  # a sum this small beside its parts is rounding error


@dataclass(frozen=True, eq=False)
class Grid:
    """A cell for each combination of the `focal` predictors, at each level of `by` in turn."""

    design: Design
    predictors: dict[str, Predictor]
    focal: tuple[str, ...]
    by: tuple[str, ...]

    def combinations(self, labels: tuple[str, ...]) -> list[tuple[str, ...]]:
        """These predictors' levels in every combination, the last changing fastest."""
        return list(itertools.product(*(self.predictors[label].levels for label in labels)))

    @property
    def cells(self) -> pd.Index:
        return labelled(self.combinations(self.by + self.focal), self.by + self.focal)

    @property
    def others(self) -> list[Predictor]:
        """The predictors that are averaged over or held still."""
        return [each for label, each in self.predictors.items() if label not in self.by + self.focal]

    @cached_property
    def weights(self) -> np.ndarray:
        """A row a cell and a column a coefficient: the cell's average row of the design matrix."""
        moved = (each for each in self.predictors.values() if not each.is_at_mean)
        require_free_to_vary(self.design, (column for each in moved for column in each.values))
        return self._average_rows()

    def slope_weights(self, x: Expression) -> np.ndarray:
        """How fast `weights` changes with x. By the product rule, each variable made from x adds its share."""
        design = self.design
        users = [
            label
            for label, variable in design.formula.variables.items()
            if x.columns[0] in variable.columns and label not in design.factors
        ]
        partners = (self.predictors[label] for label in self.partners((x.columns[0],)))
        require_free_to_vary(design, [*x.columns, *(column for each in partners for column in each.values)])
        weights = np.zeros((len(self.combinations(self.by + self.focal)), len(design.names)))
        with np.errstate(all="ignore"):
            for label in users:
                is_in_term = [label in term for term in design.term_of_column]
                weights[:, is_in_term] += self._average_rows((label, x))[:, is_in_term]
        if not np.isfinite(weights).all():
            raise LabkitError(
                f"The fit has no slope at that value of {x.columns[0]}. Choose another with at=."
            )
        return weights

    def _average_rows(self, changing: tuple[str, Expression] | None = None) -> np.ndarray:
        """Each cell's average row. `changing` puts one variable's derivative in that variable's place.

        Unrelated predictors vary independently in the grid, so the average of their product is the product of
        their averages. The full grid, which doubles or worse with each factor, is never built.
        """
        design, cells = self.design, self._codes(self.by + self.focal)
        every_level = needs_every_level(design.formula, design.factors)
        weights = np.ones((len(cells), len(design.names)))
        for family, variables in self._families():
            codes = self._codes(family)
            rows = [self.predictors[each].values.iloc[codes[each]].reset_index(drop=True) for each in family]
            values = design.evaluate(new := pd.concat(rows, axis=1), variables)
            if changing and changing[0] in values:
                variable, known = design.formula.variables[changing[0]], Variables(new, dict(design.learnt))
                values[changing[0]] = derivative(variable, changing[1], known)
            is_in_cell = np.ones((len(cells), len(codes)), dtype=bool)
            for label in cells.columns.intersection(family):
                is_in_cell &= np.equal.outer(cells[label].to_numpy(), codes[label].to_numpy())
            shares = is_in_cell / is_in_cell.sum(axis=1, keepdims=True)

            for term in (term for term in design.formula.terms if values.keys() & term):
                place = design.columns_of(term)
                position, product = np.arange(place.stop - place.start), np.ones((len(codes), 1))
                for label in term:  # the first variable changes fastest
                    if factor := design.factors.get(label):
                        coding = np.eye(len(factor.levels)) if (term, label) in every_level else factor.matrix
                    width = coding.shape[1] if factor else design.width_of(label)
                    position, own = np.divmod(position, width)
                    if (its := values.get(label)) is not None:
                        part = coding[its.codes] if isinstance(its, Groups) else its.reshape(len(codes), -1)
                        product = product * part[:, own]
                weights[:, place] *= combined(shares, product)
        return weights

    def contrasted(self, contrasts: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """From weights on the focal cells to weights on the coefficients, at each level of `by` in turn."""
        parts = np.split(self.weights if weights is None else weights, len(self.combinations(self.by)))
        return np.vstack([combined(contrasts, part) for part in parts])

    def _codes(self, labels: tuple[str, ...]) -> pd.DataFrame:
        sizes = [len(self.predictors[label].levels) for label in labels]
        if math.prod(sizes) > MOST_CELLS:
            raise LabkitError(
                f"{listing(labels)} have {math.prod(sizes):,} combinations, and the limit is {MOST_CELLS:,}. "
                "Use fewer predictors at once."
            )
        return pd.DataFrame(list(itertools.product(*map(range, sizes))), columns=list(labels))

    def _families(self) -> Iterator[tuple[tuple[str, ...], list[str]]]:
        """The sets of predictors that a variable such as I(x * z) ties together, with their variables."""
        owner = {column: label for label, each in self.predictors.items() for column in each.values}
        variables = self.design.formula.variables
        family = {label: frozenset([label]) for label in self.predictors}
        for variable in variables.values():
            merged = frozenset().union(*(family[owner[column]] for column in variable.columns))
            family |= dict.fromkeys(merged, merged)
        members: dict[frozenset[str], list[str]] = {}
        for label, variable in variables.items():
            members.setdefault(family[owner[variable.columns[0]]], []).append(label)
        return ((tuple(sorted(labels)), its) for labels, its in members.items())

    def conditions(self, quote: Callable[[object], str] = name, only: Collection[str] | None = None) -> str:
        """What was done with the other predictors, or `only` some, as a phrase; nothing if there are none."""
        others = [each for each in self.others if only is None or each.label in only]
        averaged = [
            quote(each.label) + f" ({listing(map(literal, each.levels), most=4)})"
            for each in others
            if len(each.levels) > 1
        ]
        held = [
            f"{quote(each.label)} at "
            + ("its mean ({})" if each.is_at_mean else "{}").format(literal(each.levels[0]))
            for each in others
            if len(each.levels) == 1
        ]
        phrases = [f"averaged equally over the levels of {listing(averaged)}"] if averaged else []
        if held:
            phrases.append(f"with {listing(held)}")
        return ", ".join(phrases)

    def moderators(self) -> list[str]:
        """The other predictors that interact with a focal one."""
        return [label for label in self.partners(self.focal) if label not in self.by]

    def partners(self, labels: tuple[str, ...]) -> list[str]:
        """The predictors that share a term with one of these."""
        formula = self.design.formula
        focal = {column for label in labels for column in self.predictors[label].values}
        terms = [
            {each for label in term for each in formula.variables[label].columns} for term in formula.terms
        ]
        sharing = set().union(*(columns for columns in terms if columns & focal))
        return [
            label
            for label, each in self.predictors.items()
            if label not in labels and sharing & set(each.values)
        ]

    def _beyond(self) -> Iterator[tuple[str, pd.Series, np.ndarray]]:
        """Each number with a chosen value outside the data: its label, its data and which values those are."""
        for label, predictor in self.predictors.items():
            if predictor.codes is None and not predictor.is_at_mean:
                seen = self.design.rows[label].astype(float)
                if not (is_inside := predictor.values[label].between(seen.min(), seen.max())).all():
                    yield label, seen, ~is_inside.to_numpy()

    def is_outside(self) -> np.ndarray:
        """For each cell, whether it rests on a value beyond those in the data."""
        cells = self._codes(self.by + self.focal)
        result = np.zeros(len(cells), dtype=bool)
        for label, _, is_beyond in self._beyond():
            result |= is_beyond[cells[label]] if label in cells else True
        return result

    def extrapolations(self, quote: Callable[[object], str] = name) -> list[str]:
        return [
            f"In the data {quote(label)} runs from {seen.min():g} to {seen.max():g}; a value beyond that is an "
            "extrapolation."
            for label, seen, _ in self._beyond()
        ]


def build_grid(design: Design, focal: Any, by: Any = None, at: Any = None, needs_focal: bool = True) -> Grid:
    """The grid that a student asked for. `focal` and `by` are each a name or a list of names."""
    if isinstance(by, str) and at is not None and not isinstance(at, Mapping):
        at = {by: at}
    predictors = predictors_of(design, at)

    def labels(wanted: Any) -> tuple[str, ...]:
        names = wanted if isinstance(wanted, list | tuple) and wanted else [wanted]
        return tuple(find_predictor(design, predictors, each) for each in names)

    compared, separate = labels(focal) if needs_focal else (), () if by is None else labels(by)
    predictors |= {label: around_mean(design, label) for label in separate if predictors[label].is_at_mean}
    grid = Grid(design, predictors, compared, separate)
    for label in (named := grid.by + grid.focal):
        if named.count(label) > 1:
            raise LabkitError(f"{label} is named twice. Name it once: either to compare, or in by=.")
        if predictors[label].is_at_mean:
            ends = ", ".join(f"{end:g}" for end in design.rows[label].astype(float).quantile([0, 1]))
            raise LabkitError(
                f"{label} is a number in this model, so it has no levels. If its values are codes for groups, "
                f"fit the model with factor({label}). Otherwise choose values, as in at={{{label!r}: [{ends}]}}, "
                f"or ask for its slope with lk.slopes(model, {label!r})."
            )
    grid._codes(named)  # refuses too many cells before any are listed
    return grid


def combined(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Weighted sums of rows, in which what cancels is exactly zero."""
    sums = weights @ rows
    return np.where(np.abs(sums) <= CANCELLED * (np.abs(weights) @ np.abs(rows)), 0.0, sums)


def labelled(rows: list[tuple[str, ...]], names: tuple[str, ...]) -> pd.Index:
    """Row labels for a table, in the order given."""
    if len(names) == 1:
        return pd.Index([row[0] for row in rows], name=names[0])
    # Levels listed as they come keep the codes sorted, which pandas needs to look up a partial label.
    codes, levels = zip(*(pd.factorize(pd.Index(part)) for part in zip(*rows, strict=True)), strict=True)
    return pd.MultiIndex(levels, codes, names=names)

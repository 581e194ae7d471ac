"""Simple slopes: one predictor's slope at chosen values of those that it interacts with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from labkit.formula.derivatives import degrees
from labkit.formula.grid import Grid, build_grid
from labkit.formula.predictors import find_predictor, predictors_of
from labkit.formula.syntax import Expression
from labkit.models.model import Model, require_models
from labkit.page.calls import called_as
from labkit.page.errors import LabkitError
from labkit.page.tables import Shown
from labkit.topics.comparing.f_test import require_noise
from labkit.topics.contrasts.contrast_weights import pair_weights
from labkit.topics.contrasts.multiplicity import Correction, correction_for, read_method
from labkit.topics.means.scales import Scale, read_scale


@dataclass(frozen=True, repr=False, eq=False)
class SlopeResult(Shown):
    """The slope of `x`, which is a column or a transform of one, in each cell of `grid`."""

    model: Model
    grid: Grid
    x: Expression
    scale: Scale

    @property
    def column(self) -> str:
        return self.x.columns[0]

    @property
    def is_straight(self) -> bool:
        degree = max(degrees(self.model.design_info.formula, self.x).values())
        return degree == 1 and not self.scale.needs_delta_method

    @property
    def depends_on(self) -> list[str]:
        """The predictors that change the slope. On a curve, x is one of them."""
        if self.scale.needs_delta_method:
            return list(self.grid.predictors)
        partners = self.grid.partners((self.column,))
        return partners if self.is_straight else [*partners, self.column]


@dataclass(frozen=True, repr=False, eq=False)
class Slopes(SlopeResult):
    """`table` has a row a slope, and `weights` the weights on the coefficients that give it."""

    weights: np.ndarray
    table: pd.DataFrame
    adjust: str

    @property
    def additive(self) -> "Slopes":
        """The same slopes, with odds ratios put back in log-odds."""
        if not self.scale.is_ratio:
            return self
        table = self.model.estimate_sums(self.weights).set_axis(self.table.index)
        return replace(self, table=table, scale=self.scale.additive)

    @property
    def outside(self) -> pd.Series:
        """For each slope, whether it is at a value beyond those in the data."""
        return pd.Series(self.grid.is_outside(), self.table.index, name="outside")

    @cached_property
    def _gaps(self) -> tuple[pd.DataFrame, np.ndarray]:
        if len(self.table) < 2:
            raise LabkitError("There is only one slope here, so there are no differences. Add by=.")
        pairs = pair_weights(self.grid, "/" if self.scale.is_ratio else "-")
        return pairs, self.grid.contrasted(pairs.to_numpy(), self.weights)

    @cached_property
    def is_one_test(self) -> bool:
        """Whether every difference is a multiple of the first, as they are along a straight-line moderator."""
        gaps = self._gaps[1] / self.model.solution.lengths
        sizes = np.linalg.norm(gaps, axis=1, keepdims=True)
        return bool(sizes.all() and np.linalg.matrix_rank(gaps / sizes, tol=1e-8) == 1)

    @cached_property
    def correction(self) -> Correction:
        pairs, estimates = self._gaps[0], self.table["estimate"].to_numpy()
        table = self.scale.differences(pairs.to_numpy(), estimates, self.weights).set_axis(pairs.index)
        method = "none" if self.is_one_test else self.adjust
        return correction_for(table, pairs.to_numpy(), (), self.model.test_df, method, "all")

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Each slope minus each later one, with its test."""
        return self.scale.as_ratios(self.correction.table())

    @property
    def can_differ(self) -> bool:
        return len(self.table) > 1 and bool(set(self.grid.focal) & set(self.depends_on))


def numeric_predictor(model: Model, wanted: Any) -> Expression:
    """What a slope is per unit of: a column, or a variable of the formula such as log(x)."""
    design = model.design_info
    variables, label = design.formula.variables, find_predictor(design, predictors_of(design), wanted)
    users = [each for each, variable in variables.items() if label in variable.columns]
    is_text = (
        design.learnt.get(f"text in {label}") or design.rows.dtypes.get(label, np.dtype(bool)).kind == "b"
    )
    if is_text or wanted in design.factors or set(users) <= set(design.factors):
        raise LabkitError(
            f"{wanted} holds groups, so it has no slope. Name the number first and the groups in by=, or compare "
            f"the groups with lk.pairwise(model, {wanted!r}, by=...)."
        )
    if wanted in variables and design.width_of(wanted) == 1:
        return variables[wanted]
    return Expression("column", label)


@called_as('lk.slopes(model, "age", by="sex")')
def slopes(
    model: Model,
    predictor: str,
    *,
    by: str | Sequence[str] | None = None,
    at: Mapping[str, Any] | Sequence[Any] | None = None,
    adjust: str = "tukey",
    scale: str | None = None,
) -> Slopes:
    """Estimate and test a numeric predictor's slope at each level or value of another predictor.

    Parameters
    ----------
    predictor
        ``"x"`` gives slopes per unit of the column, whatever the formula does to it. ``"scale(x)"`` or
        ``"log(x)"``, as in the formula, gives them per unit of that.
    by
        A factor, for each of its levels, or a number, for its mean and one SD either side. On a curve it can
        be the predictor itself.
    at
        Other values: a list for `by`, or a dictionary such as ``{"age": [20, 40]}``.
    adjust
        The correction for `differences`, as in `pairwise`. The slopes' own tests are not adjusted.
    scale
        For a logistic model: ``"log_odds"`` (the default), ``"odds"`` for the odds ratio per unit, or
        ``"probability"`` for the steepness of the curve of probabilities.

    Examples
    --------
    >>> model = lm("conformity ~ authoritarianism * partner_status", load("conformity"))
    >>> slopes(model, "authoritarianism", by="partner_status").differences
    """
    require_models("slopes", (model,))
    require_noise(model)
    x, design = numeric_predictor(model, predictor), model.design_info
    grid = build_grid(design, None, by, at, needs_focal=False)
    # Several values of a number ask for a slope at each, not for their average.
    listed = tuple(each.label for each in grid.others if each.codes is None and len(each.levels) > 1)
    grid = replace(grid, focal=grid.by + listed, by=())
    shown = read_scale(model, scale)
    table, weights = shown.slopes(grid, x)
    table = shown.as_ratios(table).set_axis(grid.cells if grid.focal else [x.label])
    return Slopes(model, grid, x, shown, weights, table, read_method(adjust))

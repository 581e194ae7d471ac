"""Estimated marginal means: what a model predicts for each group, with its other predictors made alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from labkit.formula.grid import Grid, build_grid
from labkit.models.model import Model, require_models
from labkit.page.calls import called_as
from labkit.page.tables import Shown
from labkit.topics.means.scales import Scale, read_scale
from labkit.topics.repeated.follow_ups import after_repeated, repeated_means


@dataclass(frozen=True, repr=False, eq=False)
class Means(Shown):
    """A row of `table` for each cell of the grid."""

    model: Model
    grid: Grid
    table: pd.DataFrame
    scale: Scale


@called_as('lk.means(model, "film", by="study")')
@after_repeated(repeated_means)
def means(
    model: Model,
    factor: str | Sequence[str],
    *,
    by: str | Sequence[str] | None = None,
    at: Mapping[str, Any] | Sequence[Any] | None = None,
    scale: str | None = None,
) -> Means:
    """Estimate each group's mean, with numeric predictors at their means and other factors weighted equally.

    Parameters
    ----------
    factor
        A categorical predictor, or a list of them for every combination of their levels.
    by
        Give the means separately at each level of this predictor; for a number, at its mean and one SD
        either side.
    at
        Other values for some predictors, such as ``{"age": 30}``. A plain list gives values of `by`.
    scale
        For a logistic model: ``"log_odds"`` (the default), ``"odds"`` or ``"probability"``.

    Examples
    --------
    >>> means(lm("tension_post ~ tension_pre + film", load("film_mood")), "film").table
    """
    require_models("means", (model,))
    grid = build_grid(model.design_info, factor, by, at)
    shown = read_scale(model, scale)
    table = shown.predictions(grid.weights).set_axis(grid.cells)
    return Means(model, grid, table.drop(columns=["statistic", "p"]), shown)

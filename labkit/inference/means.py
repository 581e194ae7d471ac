"""Estimated marginal means: what a model predicts for each group, with its other predictors made alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from labkit.errors import listing
from labkit.models.grid import Grid, build_grid
from labkit.models.model import Model, require_models
from labkit.models.slips import called_as
from labkit.tables import Block, Note, Shown, Table, Title
from labkit.wording import name


@dataclass(frozen=True, repr=False, eq=False)
class Means(Shown):
    """A row of `table` for each cell of the grid."""

    model: Model
    grid: Grid
    table: pd.DataFrame

    def blocks(self) -> list[Block]:
        return [
            Title(f"Estimated marginal means of {name(self.model.scale_name)}"),
            Table(self.table),
            Note(" ".join(grid_notes(self.model, self.grid, self.table))),
        ]


@called_as('lk.means(model, "film", by="study")')
def means(
    model: Model,
    factor: str | Sequence[str],
    *,
    by: str | Sequence[str] | None = None,
    at: Mapping[str, Any] | Sequence[Any] | None = None,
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

    Examples
    --------
    >>> means(lm("tension_post ~ tension_pre + film", load("film_mood")), "film").table
    """
    require_models("means", (model,))
    grid = build_grid(model.layout, factor, by, at)
    table = model.estimate_sums(grid.weights).set_axis(grid.cells)
    return Means(model, grid, table.drop(columns=["statistic", "p"]))


def statistic_name(model: Model) -> str:
    return "*z*" if np.isinf(model.test_df) else f"*t*({model.test_df:.0f})"


def grid_notes(model: Model, grid: Grid, table: pd.DataFrame) -> list[str]:
    """The small print for any table of estimates from a grid."""
    conditions = grid.conditions()
    notes = [f"The means are the model's predictions, {conditions}."] * bool(conditions)
    notes.append(f"Intervals are 95%, and rest on {statistic_name(model)}.")
    if moderators := grid.moderators():
        notes.append(
            f"The model lets the differences between groups depend on {listing(map(name, moderators))}, which "
            "this table does not show: see `by=`."
        )
    return notes + grid.extrapolations() + estimability_notes(model, table)


def estimability_notes(model: Model, table: pd.DataFrame) -> list[str]:
    if table["estimate"].notna().all():
        return []
    return ["A blank row is not estimable from these data.", *model.not_estimable_notes()[:3]]

"""Estimated marginal means: what a model predicts for each group, with its other predictors made alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from labkit.formula.grid import Grid, build_grid
from labkit.models.model import Model, require_models
from labkit.page.calls import called_as
from labkit.page.errors import listing
from labkit.page.tables import Block, Note, Shown, Table, Title
from labkit.page.wording import name
from labkit.topics.means.scales import Scale, read_scale


@dataclass(frozen=True, repr=False, eq=False)
class Means(Shown):
    """A row of `table` for each cell of the grid."""

    model: Model
    grid: Grid
    table: pd.DataFrame
    scale: Scale

    def blocks(self) -> list[Block]:
        scale, notes = self.scale, grid_notes(self.model, self.grid, self.table)
        if scale.is_curved:
            notes.append("Each is worked out in log-odds, with its interval, and then converted.")
        elif scale.is_logistic:
            notes.append('For probabilities, add `scale="probability"`.')
        return [
            Title(f"{'Predicted' if scale.is_logistic else 'Estimated marginal means of'} {scale.words()}"),
            Table(self.table),
            Note(" ".join(notes)),
        ]


@called_as('lk.means(model, "film", by="study")')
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


def statistic_name(model: Model) -> str:
    return "*z*" if np.isinf(model.test_df) else f"*t*({model.test_df:.0f})"


def grid_notes(model: Model, grid: Grid, table: pd.DataFrame) -> list[str]:
    """The small print for any table of estimates from a grid."""
    conditions = grid.conditions()
    subject = "These rest on" if np.isinf(model.test_df) else "The means are"
    notes = [f"{subject} the model's predictions, {conditions}."] * bool(conditions)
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

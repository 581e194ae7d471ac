"""Every pair of groups compared on the model's own error term: with `by`, the simple effects."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from labkit.formula.grid import build_grid, labelled
from labkit.models.family import SMALLEST_P
from labkit.models.model import Model, require_models
from labkit.page.calls import called_as
from labkit.page.errors import LabkitError, listing
from labkit.topics.comparing.f_test import require_noise
from labkit.topics.contrasts.contrast import Contrasts, tested
from labkit.topics.contrasts.contrast_weights import pair_weights
from labkit.topics.contrasts.multiplicity import read_method
from labkit.topics.means.scales import read_scale


@dataclass(frozen=True, repr=False, eq=False)
class Pairwise(Contrasts):
    """Contrasts of one level minus another."""

    @property
    def joint(self) -> pd.DataFrame:
        """At each level of `by`, one unadjusted F-test that all the means are equal."""
        grid, df, rows = self.grid, self.model.test_df, []
        levels = grid.combinations(grid.by)
        all_t = self.table["statistic"].to_numpy().reshape(len(levels), -1)
        for directions, t in zip(self.directions(), all_t, strict=True):
            # The pairs overlap. Turn them into uncorrelated t's; F is the mean of their squares.
            known = ~np.isnan(t)
            separate, _, rank, _ = np.linalg.lstsq(directions[known], t[known], rcond=1e-9)
            f = separate @ separate / rank if rank else np.nan
            p = stats.chi2.sf(f * rank, rank) if np.isinf(df) else stats.f.sf(f, rank, df)
            rows.append((f, rank, df, np.maximum(p, SMALLEST_P)))
        labels = labelled(levels, grid.by) if grid.by else [", ".join(grid.focal)]
        return pd.DataFrame(rows, labels, ["f", "df_num", "df_den", "p"])


@called_as('lk.pairwise(model, "film", by="study", adjust="tukey")')
def pairwise(
    model: Model,
    factor: str | Sequence[str],
    *,
    by: str | Sequence[str] | None = None,
    at: Mapping[str, Any] | Sequence[Any] | None = None,
    adjust: str = "tukey",
    family: str = "by",
    scale: str | None = None,
) -> Pairwise:
    """Compare each pair of the means that `means` gives, first minus second.

    Parameters
    ----------
    factor, by, at
        As in `means`.
    adjust
        ``"tukey"``, ``"holm"``, ``"bonferroni"``, ``"sidak"`` or ``"none"``. Intervals are adjusted too.
    family
        ``"by"`` corrects within each level of `by`, and ``"all"`` for all the comparisons together. Tukey's
        method cannot span several sets of means, so Šidák's then takes its place.
    scale
        For a logistic model: ``"log_odds"`` (the default), ``"odds"`` for odds ratios, or ``"probability"``
        for differences in probability.

    Examples
    --------
    >>> model = lm("conformity ~ partner_status * auth_group", load("conformity"))
    >>> pairwise(model, "partner_status", by="auth_group", adjust="holm", family="all")
    """
    require_models("pairwise", (model,))
    require_noise(model)
    grid = build_grid(model.design_info, factor, by, at)
    if len(grid.combinations(grid.focal)) < 2:
        raise LabkitError(f"A comparison needs two levels of {listing(grid.focal)}, and at= leaves only one.")
    shown = read_scale(model, scale)
    weights = pair_weights(grid, "/" if shown.is_ratio else "-")
    correction = tested(shown, grid, weights, read_method(adjust), family)
    return Pairwise(model, grid, weights, shown.as_ratios(correction.table()), correction, shown)

"""The same model with and without some cases: does the conclusion depend on them?"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from labkit.models.least_squares import solve
from labkit.models.model import Model, require_models
from labkit.page.calls import called_as
from labkit.page.errors import LabkitError
from labkit.page.tables import Shown
from labkit.page.wording import as_text
from labkit.topics.comparing.f_test import require_noise
from labkit.topics.influence.estimable import comparable_estimates, estimable_columns, estimable_names
from labkit.topics.influence.row_labels import find_rows, rows_in_words, unique_labels

ALPHA = 0.05


@dataclass(frozen=True, repr=False, eq=False)
class Sensitivity(Shown):
    """`model` is the fit to every row, and `refitted` the fit without the rows in `labels`."""

    model: Model
    refitted: Model
    labels: pd.Index
    incomparable: list[str]  # coefficients that the remaining rows cannot give with the same meaning

    @property
    def coefficients_without(self) -> pd.DataFrame:
        """The refitted coefficients that mean what the first ones do, in the same order."""
        return self._comparable(self.refitted.coefficients)

    def _comparable(self, table: pd.DataFrame) -> pd.DataFrame:
        same = [each for each in estimable_names(self.model) if each not in self.incomparable]
        return table.reindex(same).reindex(list(self.model.design_info.names))

    @cached_property
    def table(self) -> pd.DataFrame:
        """Both fits. `change` is without minus with, and `change_in_se` divides it by the first fit's `se`."""
        columns = ["estimate", "se", "p"]
        table = self.model.tests[columns].join(
            self._comparable(self.refitted.tests)[columns].add_suffix("_without")
        )
        change = table["estimate_without"] - table["estimate"]
        return table.assign(change=change, change_in_se=change / table["se"])

    @property
    def slopes(self) -> pd.DataFrame:
        """The comparable rows of the table, less the intercept unless it is the whole model."""
        formula = self.model.design_info.formula
        return self.table.iloc[int(formula.intercept and bool(formula.terms)) :].dropna(subset="change")

    @property
    def crossed(self) -> list[str]:
        """The slopes whose p is below .05 in just one of the fits."""
        tested = self.slopes.dropna(subset="p_without")
        return list(tested.index[(tested["p"] < ALPHA) != (tested["p_without"] < ALPHA)])


@called_as("lk.sensitivity(model, without=[11, 20])", too_many="Put the labels in one list.")
def sensitivity(model: Model, without: Any) -> Sensitivity:
    """Fit the model again without some rows, and set the two fits side by side.

    Parameters
    ----------
    model
        A fitted model.
    without
        One row label or a list of them, as `influence` shows them. Rows of a DataFrame, or a condition such
        as ``data["age"] > 90``, also work.

    Returns
    -------
    Sensitivity
        ``.table`` has both fits' coefficients, and ``.refitted`` is the second model.

    Examples
    --------
    >>> sensitivity(model, without=[11])
    """
    require_models("sensitivity", (model,))
    require_noise(model)
    positions, labels, design = find_rows(model, without), unique_labels(model), model.design_info
    stays = np.ones(len(labels), dtype=bool)
    stays[positions] = False
    # Under the unique labels, or a shared label could come to look like one row's own.
    relabelled = replace(model, design_info=replace(design, data=design.data.set_axis(labels)))
    try:
        if not stays[design.used].any():
            raise LabkitError("No rows are left.")
        refitted = relabelled.refit(np.flatnonzero(stays))
    except LabkitError as error:
        raise LabkitError(
            f"Without {as_text(rows_in_words(labels[positions]))}, the model cannot be fitted at all, so the result "
            f"depends entirely on what was left out. {error}"
        ) from None
    rest = stays[design.used]
    same_meaning = comparable_estimates(solve(estimable_columns(model)[rest], design.y[rest]))
    incomparable = [each for each, b in zip(estimable_names(model), same_meaning, strict=True) if np.isnan(b)]
    return Sensitivity(model, refitted, labels[positions], incomparable)

"""Variance inflation: how much precision a term loses by overlapping with the other terms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from labkit.models.least_squares import triangular_factor, without_robust_note
from labkit.models.model import Model, require_models
from labkit.page.calls import called_as
from labkit.page.errors import LabkitError
from labkit.page.tables import Shown
from labkit.page.wording import as_text

RULES_OF_THUMB = (5, 10)


@dataclass(frozen=True, repr=False, eq=False)
class Inflation(Shown):
    """`table` has a row a term: `gvif`, its `df` (columns), and `adjusted`, which is gvif ** (1 / (2 df))."""

    model: Model
    table: pd.DataFrame

    def reservations(self) -> list[str]:
        return without_robust_note(
            self.model.reservations(),
            "A VIF describes ordinary standard errors, and does not use the model's robust ones.",
        )

    @property
    def high(self) -> list[str]:
        """The terms past the lower rule of thumb, allowing for their size."""
        return list(self.table.index[self.table["adjusted"] ** 2 > RULES_OF_THUMB[0]])


def _log_volume(columns: np.ndarray) -> float:
    """The log determinant of columns.T @ columns, without the rounding error of forming it."""
    return float(2 * np.log(np.abs(np.diag(triangular_factor(columns)))).sum())


@called_as("lk.vif(model)")
def vif(model: Model) -> Inflation:
    """Variance inflation factors, generalised so that a factor gets one value for all its columns.

    Parameters
    ----------
    model
        A fitted model with an intercept and two terms or more.

    Returns
    -------
    Inflation
        ``.table`` has ``gvif``, ``df`` and ``adjusted``, the three columns of R's ``car::vif``.
    """
    require_models("vif", (model,))
    _require_overlap(model)
    # With the intercept set aside, root @ root.T is the slopes' covariance matrix, up to σ², and
    # centred.T @ centred holds the centred predictors' sums of squares and products.
    root = model.solution.root[1:, 1:]
    centred = np.linalg.inv(root)
    rows = {}
    for term in model.design_info.formula.terms:
        own = np.array([each == term for each in model.design_info.term_of_column[1:]])
        # The variance that the term has, over the variance that it would have with no overlap.
        log_gvif = max(0.0, _log_volume(root[own].T) + _log_volume(centred[:, own]))
        with np.errstate(over="ignore"):
            rows[":".join(term)] = (np.exp(log_gvif), own.sum(), np.exp(log_gvif / (2 * own.sum())))
    return Inflation(model, pd.DataFrame.from_dict(rows, orient="index", columns=["gvif", "df", "adjusted"]))


def _require_overlap(model: Model) -> None:
    if len(model.design_info.formula.terms) < 2:
        raise LabkitError(
            f"A VIF measures a term's overlap with the other terms, and {model.formula!r} has fewer than two. "
            "Collinearity cannot be a problem here. Use lk.vif on a model with several predictors."
        )
    if not model.design_info.formula.intercept:
        raise LabkitError("A VIF needs a model with an intercept. Remove the 0 or the - 1 from the formula.")
    if not model.solution.kept.all():
        raise LabkitError(
            f"The overlap is complete, so a VIF is infinite. {as_text(model.not_estimable_notes()[0])} "
            "Remove that term and fit the model again."
        )

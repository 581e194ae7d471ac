"""Variance inflation: how much precision a term loses by overlapping with the other terms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from labkit.models.least_squares import triangular_factor
from labkit.models.logistic import LogisticModel
from labkit.models.model import Model, require_models
from labkit.page.calls import called_as
from labkit.page.errors import LabkitError, listing
from labkit.page.tables import Block, Note, Shown, Table, Title
from labkit.page.wording import as_text, name, number

RULES_OF_THUMB = (5, 10)


@dataclass(frozen=True, repr=False, eq=False)
class Inflation(Shown):
    """`table` has a row a term: `gvif`, its `df` (columns), and `adjusted`, which is gvif ** (1 / (2 df))."""

    model: Model
    table: pd.DataFrame

    @property
    def high(self) -> list[str]:
        """The terms past the lower rule of thumb, allowing for their size."""
        return list(self.table.index[self.table["adjusted"] ** 2 > RULES_OF_THUMB[0]])

    def blocks(self) -> list[Block]:
        several = (
            " For a term with several columns, `gvif` is the generalised VIF, which grows with `df`: judge that "
            "term by `adjusted`."
        )
        return [
            Title(f"Variance inflation: {name(self.model.formula)}"),
            Table(self.table, {"gvif": number, "adjusted": number}),
            f"Worth a look: {listing(map(name, self.high))}."
            if self.high
            else "No term is past the rules of thumb.",
            self.product_note(),
            self.weights_note(),
            Note(
                "Where `df` is 1, `gvif` is the ordinary VIF, and `adjusted` is its square root: how many times "
                "larger the standard error is than if the predictor were uncorrelated with the others."
                + several * bool((self.table["df"] > 1).any())
                + " A VIF over 5 or 10 (`adjusted` over 2.24 or 3.16) is a prompt to look, not a test."
            ),
        ]

    def weights_note(self) -> str:
        return (
            "In a logistic model these concern the slopes in log-odds. The overlap is measured with each row "
            "weighted by *P*(1 − *P*), where *P* is its fitted probability."
        ) * isinstance(self.model, LogisticModel)

    def product_note(self) -> str:
        """What an interaction or a power does to these numbers."""
        formula = self.model.design_info.formula
        if products := [":".join(term) for term in formula.terms if len(term) > 1]:
            return (
                f"An interaction ({listing(map(name, products), most=4)}) is a product of its parts, so it tends to "
                "overlap with them and raise their VIFs and its own. Centring numeric predictors, as in "
                "`center(x)`, and sum-coding factors usually lowers these, yet changes neither the fit nor the "
                "test of the highest interaction. To judge the overlap among the predictors themselves, use the "
                "model without interactions."
            )
        columns = [column for each in formula.variables.values() for column in set(each.columns)]
        if twice := [column for column in formula.predictor_columns if columns.count(column) > 1]:
            return (
                f"More than one term is made from {listing(map(name, twice))}, so those terms may overlap by "
                "construction. For a curve, `poly(x, 2)` gives the same fit as `x + I(x^2)` in a single term."
            )
        return ""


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

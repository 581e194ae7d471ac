"""The likelihood-ratio test: does the full logistic model lower the deviance by more than chance would?"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from labkit.models.linear import SMALLEST_P
from labkit.models.logistic import LogisticModel
from labkit.models.model import require_models
from labkit.page.calls import called_as
from labkit.page.errors import LabkitError, require_probability
from labkit.page.tables import Block, Note, Shown, Table, Title
from labkit.page.wording import chi2_equals, level, number
from labkit.topics.comparing.comparable import nested_pair


@dataclass(frozen=True, repr=False, eq=False)
class LRTest(Shown):
    """A likelihood-ratio test. In the overall test, `reduced` is None: the comparison is with the empty model."""

    reduced: LogisticModel | None
    full: LogisticModel
    alpha: float

    @property
    def deviance_reduced(self) -> float:
        return self.reduced.deviance if self.reduced else self.full.null_deviance

    @property
    def chi2(self) -> float:
        """The fall in deviance. Only rounding error could make it negative."""
        return max(0.0, self.deviance_reduced - self.full.deviance)

    @property
    def df(self) -> int:
        """How many more coefficients the full model estimates."""
        return self.reduced.df_residual - self.full.df_residual if self.reduced else self.full.df_model

    @property
    def p(self) -> float:
        """The chance of a fall at least this large, if the reduced model is true."""
        return float(chi2_p(self.chi2, self.df))

    @property
    def critical(self) -> float:
        """The fall that a share alpha of samples exceed, if the reduced model is true."""
        return float(stats.chi2.isf(self.alpha, self.df))

    @property
    def reduced_formula(self) -> str:
        return self.reduced.formula if self.reduced else self.full.empty_formula

    def blocks(self) -> list[Block]:
        table = pd.DataFrame(
            {
                "model": [self.reduced_formula, self.full.formula],
                "df_residual": [self.full.df_residual + self.df, self.full.df_residual],
                "deviance": [self.deviance_reduced, self.full.deviance],
            },
            index=["reduced", "full"],
        )
        return [
            Title(f"Likelihood-ratio test for {self.full.event_words()}"),
            Table(table, {"deviance": number}),
            f"**{chi2_equals(self.chi2, self.df, self.p)}**",
            Note(
                f"χ² is the fall in deviance. The critical value at α = {level(self.alpha)} is "
                f"{number(self.critical)}. Both models use {self.full.n:,} rows."
            ),
        ]


def chi2_p(chi2: Any, df: Any) -> Any:
    return np.maximum(stats.chi2.sf(chi2, df), SMALLEST_P)


@called_as(
    "lk.lr_test(reduced, full, alpha=0.05)",
    too_many="lr_test takes one model or two. For three or more, write lk.anova(first, second, third).",
)
def lr_test(reduced: LogisticModel, full: LogisticModel | None = None, *, alpha: float = 0.05) -> LRTest:
    """Test one logistic model against the empty model, or a full model against a reduced one nested in it.

    Parameters
    ----------
    reduced, full
        Logistic models of the same event on the same rows, in either order. Give one for the overall test.
    alpha
        The significance level. It sets the critical value, and leaves χ² and p alone.

    Examples
    --------
    >>> test = lr_test(distance_only, with_arsenic)
    >>> test.chi2, test.df, test.p
    """
    require_probability("alpha", alpha, example=0.05)
    models = (reduced,) if full is None else (reduced, full)
    require_models("lr_test", models)
    if not any(isinstance(model, LogisticModel) for model in models):
        raise LabkitError(
            "lk.lr_test is for logistic models. Linear models are compared by their sums of squares: write "
            f"lk.f_test({'model' if full is None else 'reduced, full'})."
        )
    test = LRTest(None, reduced, alpha) if full is None else LRTest(*nested_pair(reduced, full), alpha)
    if not test.df:
        raise LabkitError(f"{test.full.formula!r} has no slopes to test. Add a predictor to the formula.")
    return test

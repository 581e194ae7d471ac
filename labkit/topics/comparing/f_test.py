"""The F-test: does the full model fit better than the reduced one, by more than chance would give?"""

from dataclasses import dataclass

import pandas as pd
from scipy import stats

from labkit.models.linear import SMALLEST_P, LinearModel
from labkit.models.logistic import LogisticModel
from labkit.models.model import Model, require_models
from labkit.page.calls import called_as
from labkit.page.errors import LabkitError, require_probability
from labkit.page.tables import Block, Note, Shown, Table, Title
from labkit.page.wording import f_equals, level, name, number, proportion, sum_of_squares
from labkit.topics.comparing.comparable import nested_pair

NO_R2 = "No *R*² is given, since a model with no intercept does not divide up the variation around the mean."


@dataclass(frozen=True, repr=False, eq=False)
class FTest(Shown):
    """An F-test. In the overall test, `reduced` is None: the comparison is with the empty model."""

    reduced: LinearModel | None
    full: LinearModel
    alpha: float

    @property
    def rss_reduced(self) -> float:
        return self.reduced.rss if self.reduced else self.full.tss

    @property
    def df_num(self) -> int:
        """How many more coefficients the full model estimates."""
        return self.reduced.df_residual - self.full.df_residual if self.reduced else self.full.df_model

    @property
    def df_den(self) -> int:
        return self.full.df_residual

    @property
    def ss(self) -> float:
        """The fall in the residual sum of squares. Only rounding error could make it negative."""
        return max(0.0, self.rss_reduced - self.full.rss)

    @property
    def f(self) -> float:
        """Improvement per added coefficient, relative to the noise that the full model leaves."""
        improvement = self.ss / self.df_num
        noise = self.full.rss / self.df_den
        return improvement / noise

    @property
    def p(self) -> float:
        """The chance of an F at least this large, if the reduced model is true."""
        return max(float(stats.f.sf(self.f, self.df_num, self.df_den)), SMALLEST_P)

    @property
    def critical(self) -> float:
        """The F that a share alpha of samples exceed, if the reduced model is true."""
        return float(stats.f.isf(self.alpha, self.df_num, self.df_den))

    @property
    def has_r2(self) -> bool:
        """Whether shares of variation mean anything, as they do only if both models hold a constant."""
        return (self.reduced or self.full).has_empty_model

    @property
    def tss(self) -> float:
        """One total for both models: around the mean, unless neither holds a constant."""
        return min(self.full.tss, (self.reduced or self.full).tss)

    @property
    def r2_change(self) -> float:
        return self.ss / self.tss

    @property
    def f2(self) -> float:
        """Cohen's f²: the variation newly explained, relative to what is still unexplained."""
        return self.ss / self.full.rss

    @property
    def reduced_formula(self) -> str:
        return self.reduced.formula if self.reduced else self.full.empty_formula

    def blocks(self) -> list[Block]:
        rss = [self.rss_reduced, self.full.rss]
        table = pd.DataFrame(
            {
                "model": [self.reduced_formula, self.full.formula],
                "df_residual": [self.df_den + self.df_num, self.df_den],
                "rss": rss,
                "r2": [1 - each / self.tss for each in rss],
            },
            index=["reduced", "full"],
        )
        size = f"*R*² change = {proportion(self.r2_change)}, *f*² = {number(self.f2, 3)}."
        if not self.has_r2:
            table, size = table.drop(columns="r2"), NO_R2
        return [
            Title(f"{'Incremental' if self.reduced else 'Overall'} *F*-test for {name(self.full.outcome)}"),
            Table(table, {"rss": sum_of_squares, "r2": proportion}),
            f"**{f_equals(self.f, self.df_num, self.df_den, self.p)}**",
            Note(
                f"{size} The critical "
                f"value at α = {level(self.alpha)} is {number(self.critical)}. Both models use "
                f"{self.full.n:,} rows."
            ),
        ]


@called_as(
    "lk.f_test(reduced, full, alpha=0.05)",
    too_many="f_test takes one model or two. For three or more, write lk.anova(first, second, third).",
)
def f_test(reduced: LinearModel, full: LinearModel | None = None, *, alpha: float = 0.05) -> FTest:
    """Test one model against the empty model, or a full model against a reduced one nested in it.

    Parameters
    ----------
    reduced, full
        Linear models of the same outcome on the same rows, in either order. Give one for the overall test.
    alpha
        The significance level. It sets the critical value, and leaves F and p alone.

    Examples
    --------
    >>> test = f_test(covariates, personality)
    >>> test.f, test.p, test.r2_change
    """
    require_probability("alpha", alpha, example=0.05)
    models = (reduced,) if full is None else (reduced, full)
    require_models("f_test", models)
    if all(isinstance(model, LogisticModel) for model in models):
        raise LabkitError(
            "An F-test compares sums of squares, and a logistic model has a deviance instead. Use the "
            f"likelihood-ratio test: lk.lr_test({'model' if full is None else 'reduced, full'})."
        )
    test = FTest(None, reduced, alpha) if full is None else FTest(*nested_pair(reduced, full), alpha)
    require_noise(test.full)
    if not test.df_num:
        raise LabkitError(
            f"{test.full.formula!r} has no slopes to test. To test the mean against zero, use lk.report(model). "
            "For an F-test, add a predictor to the formula."
        )
    return test


def require_noise(model: Model) -> None:
    if model.is_exact:
        raise LabkitError(
            f"{model.formula!r} fits every row exactly, so there is no noise to judge it against. "
            f"Was {model.outcome} calculated from these predictors? If so, leave them out."
        )

"""The logistic model: a linear equation for the log-odds of an event."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import expit, xlogy

from labkit.formula.design import build_design
from labkit.models.event import EventReader
from labkit.models.foreign_names import LINEAR_ONLY
from labkit.models.least_squares import Solution, solve, weighted_sums
from labkit.models.likelihood import deviances, maximise, profile_reach, rise_at_zero, spreads
from labkit.models.linear import SMALLEST_P
from labkit.models.meaning import Quote
from labkit.models.model import Model
from labkit.models.separation import Separation, is_separated, separation
from labkit.page.calls import called_as
from labkit.page.errors import LabkitError, listing
from labkit.page.tables import Block, Note, Table, Title
from labkit.page.wording import as_text, literal, name, number, p_equals, precise

USUAL_STEPS = 12  # a fit that takes more than this is checked for separation
Z_CRITICAL = float(stats.norm.ppf(0.975))
BEYOND_DOUBT = 6  # a Wald z this large is significant by the likelihood ratio too
DUST = 1e-10  # in standard errors: an estimate this small is a zero with rounding error


@dataclass(frozen=True, repr=False, eq=False)
class LogisticModel(Model):
    """A logistic model fitted by maximum likelihood. `logistic` makes one. `y` is 1 for the `event`."""

    event: str
    non_event: str
    _lacks: ClassVar[Mapping[str, str]] = LINEAR_ONLY
    _in_scale: ClassVar[str] = "in log-odds, "

    def event_words(self, quote: Quote = name) -> str:
        """'survived = yes', or 'score > 5' for an outcome that is a comparison."""
        outcome = self.design_info.formula.outcome
        if self.event == "True" and (outcome.kind, outcome.value) == ("call", "I"):
            return quote(outcome.parts[0].text)
        return f"{quote(self.outcome)} = {literal(self.event)}"

    def quantity(self, quote: Quote = name) -> str:
        return f"the predicted log-odds of {self.event_words(quote)}"

    @property
    def scale_name(self) -> str:
        return f"log-odds of {as_text(self.event_words())}"

    @property
    def events(self) -> int:
        """How many of the rows used had the event."""
        return int(self.design_info.y.sum())

    @cached_property
    def _log_odds(self) -> np.ndarray:
        return self.design_info.matrix @ np.nan_to_num(self.solution.estimates)

    @property
    def log_odds(self) -> pd.Series:
        """Each row's fitted log-odds."""
        return self._by_row(self._log_odds, "log_odds")

    @property
    def fitted(self) -> pd.Series:
        """Each row's fitted probability of the event."""
        return self._by_row(expit(self._log_odds), "fitted")

    @property
    def residuals(self) -> pd.Series:
        """Deviance residuals, as in R: their squares add up to the deviance."""
        y = self.design_info.y
        return self._by_row((2 * y - 1) * np.sqrt(deviances(y, self._log_odds)), "residual")

    @cached_property
    def deviance(self) -> float:
        """−2 times the log-likelihood: the misfit, as the residual sum of squares is for a linear model."""
        return float(deviances(self.design_info.y, self._log_odds).sum())

    @property
    def null_deviance(self) -> float:
        """The deviance of giving everyone the sample's proportion (or .5 if the model holds no constant)."""
        p = self.events / self.n if self.has_empty_model else 0.5
        return float(-2 * (xlogy(self.events, p) + xlogy(self.n - self.events, 1 - p)))

    @property
    def log_likelihood(self) -> float:
        return -self.deviance / 2

    @property
    def parameters(self) -> int:
        return self.solution.rank

    @property
    def test_df(self) -> float:
        return np.inf

    def estimate_sums(self, weights: np.ndarray) -> pd.DataFrame:
        return z_table(*weighted_sums(self.solution, weights, 1.0))

    @property
    def wald_tests(self) -> pd.DataFrame:
        """Each estimate over its standard error, as in R's summary."""
        se = np.full(len(self.design_info.names), np.nan)
        se[self.solution.kept] = np.linalg.norm(self.solution.root, axis=1)
        table = z_table(self.solution.estimates, se).set_axis(list(self.design_info.names))
        return self._within_people(table.drop(columns=["ci_low", "ci_high"]))

    @cached_property
    def overruled(self) -> dict[str, float]:
        """The likelihood-ratio χ² of each coefficient whose Wald test would contradict its interval."""
        kept, root, found = self.solution.kept, self.solution.root, {}
        basis, wald = self.design_info.matrix[:, kept] @ root, self.wald_tests[kept]
        for label, b, z, row in zip(wald.index, wald["estimate"], wald["statistic"].abs(), root, strict=True):
            if z < BEYOND_DOUBT:
                chi2 = rise_at_zero(basis, self.design_info.y, self._log_odds, row, b)
                if (chi2 > Z_CRITICAL**2) != (z > Z_CRITICAL):
                    found[label] = chi2
        return found

    @property
    def tests(self) -> pd.DataFrame:
        table = self.wald_tests
        for label, chi2 in self.overruled.items():
            table.loc[label, "statistic"] = np.sign(table["estimate"][label]) * np.sqrt(chi2)
            table.loc[label, "p"] = max(stats.chi2.sf(chi2, 1), SMALLEST_P)
        return table

    def overruled_notes(self, quote: Quote = name) -> list[str]:
        if not self.overruled:
            return []
        return [
            f"For {listing(map(quote, self.overruled))}, the Wald test and the likelihood-ratio test fall on "
            "different sides of .05. The likelihood-ratio test is given, since it is usually the more accurate "
            "and agrees with the interval. Its *z* is the square root of its χ², with the estimate's sign."
        ]

    @cached_property
    def _intervals(self) -> np.ndarray:
        kept, root = self.solution.kept, self.solution.root
        basis, reach = self.design_info.matrix[:, kept] @ root, np.full((len(kept), 2), np.nan)
        reach[kept] = [profile_reach(basis, self.design_info.y, self._log_odds, row) for row in root]
        return self.solution.estimates[:, None] + reach

    @property
    def coefficients(self) -> pd.DataFrame:
        """Each coefficient in log-odds, with its SE, z, two-sided p and 95% profile-likelihood interval.

        The test is Wald's, unless that would contradict the interval: then it is the likelihood-ratio test.
        """
        return self._within_people(
            self.tests.assign(ci_low=self._intervals[:, 0], ci_high=self._intervals[:, 1])
        )

    @property
    def odds_ratios(self) -> pd.DataFrame:
        """exp of each coefficient and its interval. The intercept's row is odds, not a ratio."""
        with np.errstate(over="ignore"):
            return np.exp(self.coefficients[["estimate", "ci_low", "ci_high"]])

    @called_as('model.predict({"age": [20, 40]})')
    def predict(self, new: Any = None, interval: str = "confidence") -> pd.DataFrame:
        """Predict the probability of the event, with 95% confidence intervals.

        The interval is made in log-odds and then converted, so it stays within 0 and 1.

        Parameters
        ----------
        new
            A DataFrame or a dictionary such as ``{"age": [20, 40]}``. By default, the rows that were fitted.

        Returns
        -------
        pandas.DataFrame
            ``fit``, ``low`` and ``high``, a row for each row of `new`; NaN where a predictor is missing.
        """
        if interval != "confidence":
            raise LabkitError(
                f"A logistic model has only a confidence interval, for the probability, not {interval!r}: one new "
                f"case will simply be {self.non_event} or {self.event}. Leave out interval=."
            )
        fit, se, labels = self._predict(new, 1.0)
        margin = Z_CRITICAL * se
        return expit(pd.DataFrame({"fit": fit, "low": fit - margin, "high": fit + margin}, labels))

    def refit(self, rows: np.ndarray) -> "LogisticModel":
        data = self.design_info.data.iloc[rows]
        refitted = _fit(self.design_info.formula, data, self.event, **self.coding_arguments(rows))
        return self._with_people(refitted, rows)

    def blocks(self) -> list[Block]:
        notes = [*self.overruled_notes(), *self.coding_notes(), *self.not_estimable_notes()]
        table = self.coefficients.assign(odds_ratio=self.odds_ratios["estimate"])
        if self.design_info.formula.intercept:
            table.loc["Intercept", "odds_ratio"] = np.nan
        elif self.design_info.factors:
            notes.append("For a level with its own coefficient, exp(estimate) is its odds.")
        if not self.has_empty_model:
            notes.append(
                "With no intercept, the null deviance is that of giving everyone a probability of .5."
            )
        if any(len(term) > 1 for term in self.design_info.formula.terms):
            notes.append("For an interaction, exp(estimate) is a ratio of odds ratios.")
        return [
            Title(f"Logistic model: {name(self.formula)}"),
            Note(
                f"The event is {self.event_words()} ({self.events:,} of the rows used), against "
                f"{literal(self.non_event)} ({self.n - self.events:,}). {self.rows_sentence()}"
            ),
            Table(table, {"statistic": number, "odds_ratio": lambda ratio: precise(ratio, 3, 3)}),
            self._fit_sentence(),
            Note(
                "Estimates and their 95% profile-likelihood intervals are in log-odds, and the statistic is Wald's "
                "*z*. `odds_ratio` is exp(estimate); `.odds_ratios` has its interval."
                + "".join(f" {note}" for note in notes)
            ),
            *self.categorical_blocks(),
        ]

    def _fit_sentence(self) -> str:
        fit = f"Deviance = {number(self.deviance)} on {self.df_residual} df"
        if not self.df_model:
            return f"{fit}. AIC = {number(self.aic)}."
        chi2 = max(0.0, self.null_deviance - self.deviance)
        return (
            f"{fit}; null deviance = {number(self.null_deviance)}. χ²({self.df_model}) = {number(chi2)}, "
            f"{p_equals(stats.chi2.sf(chi2, self.df_model))}. AIC = {number(self.aic)}."
        )


def _without_dust(estimate: np.ndarray, se: np.ndarray) -> np.ndarray:
    return np.where(np.abs(estimate) < DUST * se, 0.0, estimate)


def z_table(estimate: np.ndarray, se: np.ndarray) -> pd.DataFrame:
    """Wald tests against zero and 95% intervals, from the normal distribution."""
    estimate = _without_dust(estimate, se)
    z = estimate / np.where(se == 0, np.nan, se)
    return pd.DataFrame(
        {
            "estimate": estimate,
            "se": se,
            "statistic": z,
            "p": np.maximum(2 * stats.norm.sf(np.abs(z)), SMALLEST_P),
        }
        | {"ci_low": estimate - Z_CRITICAL * se, "ci_high": estimate + Z_CRITICAL * se}
    )


@called_as(
    'lk.logistic("y ~ x + z", data, event="yes")',
    too_many="logistic takes one formula, in quotes, and then the data.",
)
def logistic(
    formula: str,
    data: pd.DataFrame | None = None,
    *,
    event: Any = None,
    coding: Mapping[str, str] | None = None,
    reference: Mapping[str, Any] | None = None,
) -> LogisticModel:
    """Fit a logistic model, for an outcome with two values, by maximum likelihood.

    Parameters
    ----------
    formula, data, coding, reference
        As in `lm`.
    event
        The value of the outcome whose probability is modelled. It can be left out only for yes and no,
        True and False, or 1 and 0: the event is then yes, True or 1.

    Examples
    --------
    >>> model = logistic("switched ~ arsenic + distance", load("wells"))
    >>> model.odds_ratios
    """
    try:
        return _fit(formula, data, event, coding, reference)
    except LabkitError as error:  # the advice on formulas and data is shared with lm
        raise type(error)(str(error).replace("lk.lm(", "lk.logistic(")) from None


def _fit(formula: Any, data: Any, event: Any, coding: Any, reference: Any) -> LogisticModel:
    reader = EventReader(event)
    design = build_design(formula, data, reader, coding, reference)
    try:
        solution = solve_logistic(design.matrix, design.y)
    except Separation:
        raise separation(design, (reader.non_event, reader.event)) from None
    return LogisticModel(design, solution, reader.event, reader.non_event)


def solve_logistic(x: np.ndarray, y: np.ndarray) -> Solution:
    """The fit to a design matrix and an outcome of 0s and 1s. `root @ root.T` is the estimates' covariance."""
    plain = solve(x, y)
    basis = x[:, plain.kept] @ plain.root  # uncorrelated columns that give the same fit
    fit = maximise(basis, y, steps=USUAL_STEPS)
    if not fit.is_reached:  # under separation the steps never shrink, so a fit that settles rules it out
        if is_separated(x, y):
            raise Separation("The predictors separate the two outcomes.")
        fit = maximise(basis, y, start=fit.estimates)
    weighted = solve(basis * spreads(fit.log_odds)[:, None], y)
    if not (fit.is_reached and weighted.kept.all()):
        raise LabkitError(
            "The search for the best coefficients did not converge, so there are no estimates to report. The "
            "predictors come very close to separating the two outcomes, or one has wildly extreme values. Check "
            "them with lk.describe(data), or fit fewer predictors."
        )
    estimates, root = plain.estimates.copy(), plain.root @ weighted.root
    estimates[plain.kept] = _without_dust(plain.root @ fit.estimates, np.linalg.norm(root, axis=1))
    return replace(plain, estimates=estimates, root=root, rss=fit.deviance)

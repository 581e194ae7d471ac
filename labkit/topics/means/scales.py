"""The scale on which means, contrasts and slopes are given. Only a logistic model has a choice."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from labkit.formula.grid import Grid, combined
from labkit.formula.syntax import Expression
from labkit.models.likelihood import spreads
from labkit.models.logistic import LogisticModel, z_table
from labkit.models.meaning import Quote
from labkit.models.model import Model
from labkit.page.errors import LabkitError, did_you_mean
from labkit.page.wording import as_text, name

SCALES = {"log_odds": "log-odds", "odds": "odds", "probability": "probability"}
_OTHER_NAMES = {
    "logit": "log_odds",
    "odds_ratio": "odds",
    "odds_ratios": "odds",
    "probabilities": "probability",
}


@dataclass(frozen=True, eq=False)
class Scale:
    """`kind` is one of SCALES, or "outcome" for a linear model."""

    model: Model
    kind: str

    @property
    def is_logistic(self) -> bool:
        return self.kind != "outcome"

    @property
    def is_probability(self) -> bool:
        return self.kind == "probability"

    @property
    def is_odds(self) -> bool:
        return self.kind == "odds"

    @property
    def is_curved(self) -> bool:
        """Whether the model's straight lines bend on this scale."""
        return self.is_probability or self.is_odds

    @property
    def additive(self) -> "Scale":
        """Where differences are tested. Odds are compared by ratios, which are differences of log-odds."""
        return Scale(self.model, "log_odds") if self.is_odds else self

    def words(self, quote: Quote = name) -> str:
        """'health', or 'probability of survived = yes'."""
        if isinstance(self.model, LogisticModel):
            return f"{SCALES[self.kind]} of {self.model.event_words(quote)}"
        return quote(self.model.outcome)

    def mean(self, quote: Quote = name) -> str:
        """'mean health', or 'predicted probability of survived = yes'."""
        return f"{'predicted' if self.is_logistic else 'mean'} {self.words(quote)}"

    def means_of(self, quote: Quote = name, plural: str = "") -> str:
        """'mean of health', or 'predicted probability of survived = yes'."""
        return self.mean(quote) if self.is_logistic else f"mean{plural} of {self.words(quote)}"

    @property
    def label(self) -> str:
        """For an axis."""
        return as_text(self.words())

    def converted(self, table: pd.DataFrame) -> pd.DataFrame:
        """Estimates in log-odds, put on this scale. The ends of an interval are converted one by one."""
        if not self.is_curved:
            return table
        ends, result = ["estimate", "ci_low", "ci_high"], table.copy()
        with np.errstate(over="ignore"):
            result[ends] = np.exp(table[ends]) if self.is_odds else expit(table[ends])
        result["se"] *= result["estimate"] if self.is_odds else spreads(table["estimate"].to_numpy()) ** 2
        return result

    def predictions(self, weights: np.ndarray) -> pd.DataFrame:
        return self.converted(self.model.estimate_sums(weights))

    def as_ratios(self, differences: pd.DataFrame) -> pd.DataFrame:
        """On the odds scale, differences of log-odds become odds ratios. Other scales keep their differences."""
        return self.converted(differences) if self.is_odds else differences

    def shown(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table of tests, for display. A ratio over its standard error is not its statistic, so that goes."""
        return table.drop(columns="se") if self.is_odds else table

    # A probability is a curved function of the coefficients. Its standard error comes from the straight line
    # that touches that curve at the estimates (the delta method), so the next two also return that line's weights.

    def contrasts(self, grid: Grid, chosen: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
        """Tests of weighted sums of the grid's cells, at each level of `by` in turn."""
        if repeats := self.model.repeats:
            repeats.require_within(grid.contrasted(chosen), grid.focal)
        if not self.is_probability:
            return self.model.estimate_sums(weights := grid.contrasted(chosen)), weights
        log_odds = self.model.estimate_sums(grid.weights)["estimate"].to_numpy()[:, None]
        is_unknown = grid.contrasted(np.abs(chosen), np.isnan(log_odds).astype(float))[:, 0] > 0
        log_odds = np.nan_to_num(log_odds)
        weights = grid.contrasted(chosen, spreads(log_odds) ** 2 * grid.weights)
        estimates = np.where(is_unknown, np.nan, grid.contrasted(chosen, expit(log_odds))[:, 0])
        return self._tested(estimates, weights), weights

    def slopes(self, grid: Grid, x: Expression) -> tuple[pd.DataFrame, np.ndarray]:
        """Tests of each cell's slope for x."""
        weights = grid.slope_weights(x)
        if repeats := self.model.repeats:
            repeats.require_within(weights, (x.label,))
        table = self.model.estimate_sums(weights)
        if not self.is_probability:
            return table, weights
        slope, log_odds = table["estimate"].to_numpy(), self.model.estimate_sums(grid.weights)["estimate"]
        p, rate = expit(log_odds.to_numpy()), spreads(log_odds.to_numpy()) ** 2
        weights = np.nan_to_num(rate[:, None] * (weights + ((1 - 2 * p) * slope)[:, None] * grid.weights))
        return self._tested(slope * rate, weights), weights

    def differences(self, pairs: np.ndarray, estimates: np.ndarray, weights: np.ndarray) -> pd.DataFrame:
        """Tests of differences between what `slopes` gave."""
        if not self.is_probability:
            return self.model.estimate_sums(combined(pairs, weights))
        is_unknown = np.abs(pairs) @ np.isnan(estimates) > 0
        gaps = np.where(is_unknown, np.nan, combined(pairs, np.nan_to_num(estimates)))
        return self._tested(gaps, combined(pairs, weights))

    def _tested(self, estimates: np.ndarray, weights: np.ndarray) -> pd.DataFrame:
        se = self.model.estimate_sums(weights)["se"].to_numpy()
        return z_table(estimates, np.where(np.isnan(estimates), np.nan, se))

    def comparison_notes(self) -> list[str]:
        """What a reader of differences or slopes needs to know about their scale."""
        if self.is_probability:
            return [
                "These are in probability, so they depend on where the other predictors are held, with or without "
                "an interaction, and their tests can differ from those in log-odds."
            ]
        if self.is_odds:
            return [
                "These are ratios of odds, not of probabilities, and 1 means no effect. The tests are made in "
                'log-odds: for the estimates and standard errors behind them, leave out `scale="odds"`.'
            ]
        other = 'These are in log-odds. For odds ratios, add `scale="odds"`; for probabilities, `scale="probability"`.'
        return [other] * self.is_logistic


def read_scale(model: Model, wanted: Any, default: str = "log_odds") -> Scale:
    if not isinstance(model, LogisticModel):
        if wanted is not None:
            raise LabkitError(
                f"scale= is for logistic models. This model is linear, so its answers are in units of "
                f"{model.outcome}: leave out scale=."
            )
        return Scale(model, "outcome")
    kind = default if wanted is None else str(wanted).lower().replace("-", "_").replace(" ", "_")
    if (kind := _OTHER_NAMES.get(kind, kind)) not in SCALES:
        raise LabkitError(
            f'scale can be "log_odds", "odds" or "probability", not {wanted!r}.{did_you_mean(wanted, SCALES)}'
        )
    return Scale(model, kind)

"""Odds ratios and probabilities in words. An odds ratio is never called 'times as likely'."""

import math

import numpy as np
import pandas as pd

from labkit.models.logistic import LogisticModel
from labkit.models.meaning import MEAN_OF_MEANS, Quote, parts_of
from labkit.page.wording import name, precise, proportion
from labkit.page.working import estimate, worked
from labkit.topics.coefficients.coefficient_words import fitted_meaning


def ratios(row: pd.Series) -> tuple[str, str]:
    """An odds ratio and its interval, with enough decimals to show which side of 1 each number is on."""
    values = row[["estimate", "ci_low", "ci_high"]].to_numpy(dtype=float)
    finest = min(np.abs(values[values != 1] - 1).min(initial=1), np.ptp(np.minimum(values, 1e9)) / 4)
    places = min(6, max(2, -math.floor(math.log10(max(finest, 1e-9)))))
    ratio, low, high = (
        "< 1e-300" if value < 1e-300 else "> 1e300" if value > 1e300 else precise(value, places)
        for value in values
    )
    return ratio, f"[{low}, {high}]"


def probability_text(p: float) -> str:
    """'.731'. A model's probability is never quite 0 or 1."""
    return "< .001" if p < 0.0005 else "> .999" if p >= 0.9995 else proportion(p)


def exp_worked(log_odds: float) -> str:
    """'exp(0.559) = 1.749', with more decimals if the answer would read as 1."""

    def write(ratio: float) -> str:
        return f"{ratio:.8f}".rstrip("0") if 1e-8 < abs(ratio - 1) < 0.001 else estimate(ratio)

    with np.errstate(over="ignore"):
        return "exp({}) = {}".format(*worked(np.exp, [log_odds], write))


def kind_of_exp(model: LogisticModel, coefficient: str) -> str:
    """What exp of this coefficient is: 'odds', 'odds ratio', 'ratio of odds ratios', or nothing with a name."""
    its = fitted_meaning(model, coefficient)
    if its.subject == model.quantity():
        return "odds ratio" if its.step else "odds"
    compared = sum(not part.is_within for part in parts_of(model.design_info, coefficient))
    return "ratio of odds ratios" if its.step and compared == 2 else ""


def odds_reading(
    model: LogisticModel, coefficient: str, ratio: str, quote: Quote = name, verb: str = "are"
) -> str:
    """A sentence, less its full stop, for a coefficient whose exp is odds or an odds ratio."""
    its = fitted_meaning(model, coefficient, quote)
    subject = f"The predicted odds of {model.outcome_words(quote)}"
    if not its.step:
        return f"{subject} {verb} {ratio}{its.conditions}"
    if not its.baseline:
        return f"{subject} {verb} multiplied by {ratio} {its.step}{its.conditions}"
    is_mean_of_logs = its.baseline == MEAN_OF_MEANS
    others = "the geometric mean of the groups' odds" if is_mean_of_logs else f"those for {its.baseline}"
    return f"{subject} {its.step} {verb} {ratio} times {others}{its.conditions}"

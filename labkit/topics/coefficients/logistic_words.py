"""What a logistic model's explanations and reports add to those of any family: odds and probabilities."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from labkit.models.logistic import LogisticModel
from labkit.page.generics import write_up
from labkit.page.tables import Block, Math, Page, Title
from labkit.page.wording import literal, proportion
from labkit.page.working import worked
from labkit.topics.coefficients.coefficient_words import as_a_ratio, fitted_meaning, scale_remark
from labkit.topics.coefficients.model_report_words import (
    finding,
    in_link_units,
    in_units,
    left_out,
    report_of,
    z_statistics,
)
from labkit.topics.coefficients.model_words import equation, equation_blocks, first_row, symbols
from labkit.topics.coefficients.odds_words import (
    exp_worked,
    kind_of_exp,
    odds_reading,
    probability_text,
    ratios,
)
from labkit.topics.means.means_words import worked_sum


@equation_blocks.register
def _three_scales(model: LogisticModel) -> list[Block]:
    return [
        Title("The fitted equation, on three scales"),
        Math(
            rf"\text{{log-odds}} &= {symbols(model)}",
            r"\text{odds} &= \exp(\text{log-odds})",
            r"\text{probability} &= \frac{\text{odds}}{1 + \text{odds}}",
        ),
        f"predicted log-odds of {model.outcome_words()} = {equation(model)}",
        "exp(*x*) is *e* (about 2.718) to the power *x*. A coefficient adds to the log-odds, and so multiplies "
        "the odds. What that does to the probability depends on where the probability starts.",
    ]


@scale_remark.register
def _as_odds(model: LogisticModel, coefficient: str, b: float) -> str:
    ratio = exp_worked(b)
    return {
        "odds": f"That is odds of {ratio}, and a probability of {probability_text(expit(b))}.",
        "odds ratio": f"That multiplies the odds by {ratio}, the odds ratio.",
        "ratio of odds ratios": f"This is in log-odds, so {ratio} is a ratio of two odds ratios.",
        "": "This is in log-odds, and its exp is not an odds ratio on its own.",
    }[kind_of_exp(model, coefficient)]


@first_row.register
def _first_probability(model: LogisticModel) -> list[Block]:
    kept, log_odds = model.solution.kept, model.log_odds.iloc[0]
    if abs(log_odds) > 30:  # a probability that would print as 0 or 1
        return []
    shown, odds = worked(np.exp, [log_odds])
    again, p = worked(lambda odds: odds / (1 + odds), [np.exp(log_odds)], probability_text)
    total = worked_sum(model.design_info.matrix[0, kept], model.solution.estimates[kept])
    total = total.replace("−", "-").replace("×", r"\times")
    result = f"= {p}" if p.startswith(".") else p  # "< .001" brings its own sign
    happened = model.event if model.design_info.y[0] else model.non_event
    return [
        Title("The first row, worked through"),
        Math(
            rf"\text{{log-odds}} &= {total}",
            rf"\text{{odds}} &= \exp({shown}) = {odds}",
            rf"\text{{probability}} &= \frac{{{again}}}{{1 + {again}}} {result}",
        ),
        f"Each coefficient is multiplied by this row's value. Its actual outcome was {literal(happened)}.",
    ]


@as_a_ratio.register
def _odds_ratio(model: LogisticModel, coefficient: str) -> tuple[list[Block], str]:
    kind, (ratio, interval) = kind_of_exp(model, coefficient), ratios(model.odds_ratios.loc[coefficient])
    which = f"the {kind}" if kind else "exp(*b*)"
    section = _not_a_risk_ratio(model, coefficient, ratio) if kind == "odds ratio" else []
    return section, f"Take exp of each end of the profile interval for that of {which}: {interval}."


def _not_a_risk_ratio(model: LogisticModel, coefficient: str, ratio: str) -> list[Block]:
    b = model.tests.at[coefficient, "estimate"]
    write = probability_text if abs(b) > 0.05 else partial(proportion, places=5)
    moves = [f"from {write(p)} to {write(expit(logit(p) + b))}" for p in (0.1, 0.5, 0.9)]
    return [
        Title("Its odds ratio"),
        f"{odds_reading(model, coefficient, ratio)}.",
        "That is a ratio of odds, not of probabilities. The same odds ratio takes a probability "
        f"{moves[0]}, {moves[1]}, or {moves[2]}.",
    ]


@write_up.register
def report_logistic(model: LogisticModel, coefficient: str | None = None) -> Page:
    cases = f"{model.n:,} cases, {model.events:,} of them with that outcome"
    fitted = f"of {model.outcome_words(model.labels.quote)} was fitted to {cases}"
    return report_of(model, coefficient, partial(_sentence, model), _proportion, fitted)


def _proportion(model: LogisticModel) -> str:
    """All that the null model estimates. Its test against .5 is seldom the question, so it is left out."""
    low, high = map(probability_text, expit(model.coefficients.iloc[0][["ci_low", "ci_high"]]))
    return (
        f"Of {model.n:,} cases, {model.events:,} had {model.outcome_words(model.labels.quote)}{left_out(model)}. "
        f"That is a proportion of {probability_text(model.events / model.n)}, 95% CI [{low}, {high}]. "
        "The interval is a profile-likelihood interval."
    )


def _sentence(model: LogisticModel, coefficient: str, row: pd.Series) -> str:
    its, kind = fitted_meaning(model, coefficient, model.labels.quote), kind_of_exp(model, coefficient)
    ratio, interval = ratios(model.odds_ratios.loc[coefficient])
    label = {"odds ratio": "*OR*", "": "exp(*b*)"}.get(kind, kind)
    statistics = f"{z_statistics(model, coefficient, row)}, {label} = {ratio}, 95% CI {interval}"
    if kind in ("odds", "odds ratio"):
        claim = odds_reading(model, coefficient, ratio, model.labels.quote, "were")
        return finding(claim, row["p"], statistics, its.caution, null="1")
    claim = in_link_units(model, its).reading(in_units(row)[0], "was")
    return finding(claim, row["p"], statistics, its.caution)

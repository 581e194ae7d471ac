"""Explains a logistic model, or one of its coefficients."""

from functools import partial

import numpy as np
from scipy.special import expit, logit

from labkit.models.logistic import Z_CRITICAL, LogisticModel
from labkit.page.errors import LabkitError
from labkit.page.generics import explanation
from labkit.page.tables import Block, Math, Note, Page, Title
from labkit.page.wording import chi2_equals, literal, name, number, p_equals, proportion
from labkit.page.working import estimate, worked
from labkit.topics.coefficients.coefficient_words import coefficients_of, fitted_meaning
from labkit.topics.coefficients.model_words import MOST_TERMS_WORKED, column_notes, equation, symbols
from labkit.topics.coefficients.odds_words import (
    exp_worked,
    kind_of_exp,
    odds_reading,
    probability_text,
    ratios,
)
from labkit.topics.coefficients.partial import estimated_coefficient
from labkit.topics.means.means_words import explain_factor, factor_called, worked_sum


@explanation.register
def explain_logistic(model: LogisticModel, coefficient: str | None = None, part: str | None = None) -> Page:
    is_word = isinstance(coefficient, str) and coefficient not in model.design_info.names
    if part is not None or (is_word and coefficient in ("squares", "r2")):
        raise LabkitError(
            "A logistic model is not fitted by least squares, so it has no sums of squares, no R² and no part=. "
            "For its deviance, write lk.explain(lk.lr_test(model)); for one coefficient, "
            f"lk.explain(model, {model.design_info.names[-1]!r})."
        )
    if coefficient is None:
        return _equation(model)
    if factor := factor_called(model.design_info, coefficient):
        return explain_factor(model, factor)
    return _coefficient(model, estimated_coefficient(model, coefficient))


def _equation(model: LogisticModel) -> Page:
    estimates = coefficients_of(model)["estimate"].dropna()
    notes = [*column_notes(model), *model.not_estimable_notes()]
    return Page(
        Title("The fitted equation, on three scales"),
        Math(
            rf"\text{{log-odds}} &= {symbols(model)}",
            r"\text{odds} &= \exp(\text{log-odds})",
            r"\text{probability} &= \frac{\text{odds}}{1 + \text{odds}}",
        ),
        f"predicted log-odds of {model.event_words()} = {equation(model)}",
        "exp(*x*) is *e* (about 2.718) to the power *x*. A coefficient adds to the log-odds, and so multiplies "
        "the odds. What that does to the probability depends on where the probability starts.",
        f"Of all equations of this form, this one makes the outcomes of the {model.n:,} rows used most probable: "
        "it has the maximum likelihood, and so the smallest deviance.",
        *([Note(" ".join(notes))] if notes else []),
        Title("What each coefficient means"),
        *(f"**{name(each)}:** {_reading(model, each, value)}" for each, value in estimates.items()),
        *(_first_row(model) if len(estimates) <= MOST_TERMS_WORKED else []),
    )


def _reading(model: LogisticModel, coefficient: str, b: float) -> str:
    its = fitted_meaning(model, coefficient)
    return f"{its.reading(estimate(b))}. {_as_odds(model, coefficient, b)} {its.caution}".strip()


def _as_odds(model: LogisticModel, coefficient: str, b: float) -> str:
    ratio = exp_worked(b)
    return {
        "odds": f"That is odds of {ratio}, and a probability of {probability_text(expit(b))}.",
        "odds ratio": f"That multiplies the odds by {ratio}, the odds ratio.",
        "ratio of odds ratios": f"This is in log-odds, so {ratio} is a ratio of two odds ratios.",
        "": "This is in log-odds, and its exp is not an odds ratio on its own.",
    }[kind_of_exp(model, coefficient)]


def _first_row(model: LogisticModel) -> list[Block]:
    kept, log_odds = model.solution.kept, model.log_odds.iloc[0]
    if abs(log_odds) > 30:  # a probability that would print as 0 or 1
        return []
    shown, odds = worked(np.exp, [log_odds])
    again, p = worked(lambda odds: odds / (1 + odds), [np.exp(log_odds)], probability_text)
    total = worked_sum(model.design_info.matrix[0, kept], model.solution.estimates[kept])
    total = total.replace("−", "-").replace("×", r"\times")
    happened = model.event if model.design_info.y[0] else model.non_event
    return [
        Title("The first row, worked through"),
        Math(
            rf"\text{{log-odds}} &= {total}",
            rf"\text{{odds}} &= \exp({shown}) = {odds}",
            rf"\text{{probability}} &= \frac{{{again}}}{{1 + {again}}} {'= ' * p.startswith('.')}{p}",
        ),
        f"Each coefficient is multiplied by this row's value. Its actual outcome was {literal(happened)}.",
    ]


def _coefficient(model: LogisticModel, coefficient: str) -> Page:
    row, kind = coefficients_of(model).loc[coefficient], kind_of_exp(model, coefficient)
    ratio, interval = ratios(model.odds_ratios.loc[coefficient])
    b, se, z = worked(lambda b, se: b / se, [row["estimate"], row["se"]], number)
    wald_p = model.wald_tests["p"][coefficient]
    wald = [estimate(row["estimate"] + sign * Z_CRITICAL * row["se"]) for sign in (-1, 1)]
    return Page(
        Title(f"The coefficient {name(coefficient)}"),
        "No formula gives it directly: it comes from a search for the coefficients with the maximum likelihood.",
        _reading(model, coefficient, row["estimate"]),
        *(_not_a_risk_ratio(model, coefficient, ratio) if kind == "odds ratio" else []),
        Title("Its Wald test"),
        "The null hypothesis says that this coefficient is 0 in the population, so that its exp is 1.",
        Math(rf"z = \frac{{b}}{{\text{{SE}}}} = \frac{{{b}}}{{{se}}} = {z}"),
        "If the null hypothesis were true, *z* would roughly follow the standard normal distribution, and *p* is "
        f"the chance of a *z* at least this far from 0, in either direction. Here {p_equals(wald_p)}.",
        *_verdict(model, coefficient),
        Title("Its 95% confidence interval"),
        "Hold the coefficient at some other value and refit the rest. The interval has every value that raises the "
        f"deviance by less than 3.84, the critical χ² on 1 df: [{estimate(row['ci_low'])}, "
        f"{estimate(row['ci_high'])}]. This is the profile-likelihood interval, and it need not be symmetric. The "
        f"short cut *b* ± 1.96 × SE gives [{wald[0]}, {wald[1]}]. Take exp of each end of the profile interval "
        f"for that of {'the ' + kind if kind else 'exp(*b*)'}: {interval}.",
    )


def _verdict(model: LogisticModel, coefficient: str) -> list[Block]:
    p = model.tests["p"][coefficient]
    verdict = "At α = .05, reject the null hypothesis."
    if p >= 0.05:
        verdict = "At α = .05, do not reject the null hypothesis. That does not show that it is true."
    if coefficient not in model.overruled:
        return [verdict]
    return [
        Title("Its likelihood-ratio test"),
        "The Wald test is a short cut, and here it falls on the other side of .05 from the likelihood-ratio "
        "test. That test is usually the more accurate, and it agrees with the interval below, so it is the one "
        "in the model's table and the one to report. Hold this coefficient at 0 and refit the rest. The rise in "
        f"deviance is {chi2_equals(model.overruled[coefficient], 1, p)}. {verdict}",
    ]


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

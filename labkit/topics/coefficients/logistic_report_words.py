"""Writes up a logistic model, or one of its coefficients, in APA style."""

from contextlib import suppress

from scipy.special import expit

from labkit.models.logistic import LogisticModel
from labkit.page.errors import LabkitError
from labkit.page.generics import write_up
from labkit.page.tables import Block, Page
from labkit.page.wording import as_text, chi2_equals, literal, number, p_equals
from labkit.topics.anova.deviance_tables import deviance_terms
from labkit.topics.anova.deviance_tables_words import term_sentence
from labkit.topics.coefficients.coefficient_words import fitted_meaning
from labkit.topics.coefficients.model_report_words import in_units, left_out, wide_interactions
from labkit.topics.coefficients.odds_words import kind_of_exp, odds_reading, probability_text, ratios
from labkit.topics.coefficients.partial import estimated_coefficient
from labkit.topics.comparing.lr_test import lr_test

METHODS = "Intervals are profile-likelihood intervals, and each *z* is a Wald test."


@write_up.register
def report_logistic(model: LogisticModel, coefficient: str | None = None) -> Page:
    if coefficient is not None:
        return Page(_sentence(model, estimated_coefficient(model, coefficient)))
    if not model.df_model:
        return Page(_proportion(model))
    overall = write_up(lr_test(model)).blocks()[0]
    slopes = model.tests.iloc[int(model.design_info.formula.intercept) :].dropna()
    return Page(
        f"A logistic model of {model.event_words(literal)} was fitted to {model.n:,} cases, {model.events:,} of "
        f"them with that outcome{left_out(model)}. {overall} {METHODS}",
        *_interaction_tests(model),
        *(_sentence(model, each) for each in slopes.index),
        *(literal(as_text(note)) for note in model.not_estimable_notes()),
    )


def _proportion(model: LogisticModel) -> str:
    """All that the empty model estimates. Its test against .5 is seldom the question, so it is left out."""
    low, high = map(probability_text, expit(model.coefficients.iloc[0][["ci_low", "ci_high"]]))
    return (
        f"Of {model.n:,} cases, {model.events:,} had {model.event_words(literal)}{left_out(model)}. "
        f"That is a proportion of {probability_text(model.events / model.n)}, 95% CI [{low}, {high}]. "
        "The interval is a profile-likelihood interval."
    )


def _interaction_tests(model: LogisticModel) -> list[Block]:
    with suppress(LabkitError):  # a model whose terms cannot be tested can still be reported
        if terms := wide_interactions(model):
            tests = deviance_terms(model, 2)
            return [term_sentence(tests, each) for each in tests.comparisons if each.term in terms]
    return []


def _sentence(model: LogisticModel, coefficient: str) -> str:
    row, kind = model.coefficients.loc[coefficient], kind_of_exp(model, coefficient)
    its, (b, se, _) = fitted_meaning(model, coefficient, literal), in_units(row)
    ratio, interval = ratios(model.odds_ratios.loc[coefficient])
    if kind in ("odds", "odds ratio"):
        claim, null = odds_reading(model, coefficient, ratio, literal, "were"), "1"
    else:
        text = its.reading(b, "was")
        claim, null = f"In log-odds, {text[0].lower()}{text[1:]}", "zero"
    doubt = f", but this estimate did not differ significantly from {null}" if row["p"] >= 0.05 else ""
    test = f"*z* = {number(row['statistic'])}, {p_equals(row['p'])}"
    if coefficient in model.overruled:
        test = f"likelihood-ratio {chi2_equals(model.overruled[coefficient], 1, row['p'])}"
    label = {"odds ratio": "*OR*", "": "exp(*b*)"}.get(kind, kind)
    return (
        f"{claim}{doubt}, *b* = {b}, *SE* = {se}, {test}, {label} = {ratio}, 95% CI {interval}. {its.caution}"
    ).strip()

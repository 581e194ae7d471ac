"""Writes up a linear model, or one of its coefficients, in APA style."""

import math
from contextlib import suppress

import pandas as pd

from labkit.formula.terms import Term
from labkit.models.linear import LinearModel
from labkit.models.meaning import parts_of
from labkit.models.model import Model
from labkit.page.errors import LabkitError
from labkit.page.generics import write_up
from labkit.page.tables import Block, Page
from labkit.page.wording import as_text, literal, number, p_equals, precise
from labkit.topics.anova.term_tests import term_tests
from labkit.topics.coefficients.coefficient_words import coefficients_of, fitted_meaning
from labkit.topics.coefficients.partial import estimated_coefficient
from labkit.topics.coefficients.standardised import standardised_slopes
from labkit.topics.coefficients.standardised_words import B_STAR
from labkit.topics.comparing.f_test import f_test, require_noise
from labkit.topics.comparing.f_test_words import report_f_test


@write_up.register
def report_model(model: LinearModel, coefficient: str | None = None) -> Page:
    require_noise(model)
    table, standardised = coefficients_of(model), standardised_slopes(model)
    if coefficient is not None:
        coefficient = estimated_coefficient(model, coefficient)
        return Page(_sentence(model, coefficient, table.loc[coefficient], standardised))
    if not model.df_model:
        return Page(_mean_against_zero(model, table.iloc[0]))
    overall = report_f_test(f_test(model))
    slopes = table.iloc[int(model.design_info.formula.intercept) :].dropna()
    return Page(
        f"A linear model was fitted to {model.n:,} cases{left_out(model)}. {overall.blocks()[0]}",
        *_interaction_tests(model),
        *(_sentence(model, each, row, standardised) for each, row in slopes.iterrows()),
        *(literal(as_text(note)) for note in model.not_estimable_notes()),
    )


def _mean_against_zero(model: LinearModel, row: pd.Series) -> str:
    """The one-sample t-test, which is the paired one if the outcome is a difference."""
    mean, _, interval = in_units(row)
    verdict = "differed" if row["p"] < 0.05 else "did not differ"
    return (
        f"In {model.n:,} cases{left_out(model)}, the mean of {literal(model.outcome)} was {mean}, which "
        f"{verdict} significantly from zero, *b* = {mean}, 95% CI {interval}, "
        f"*t*({model.df_residual}) = {number(row['statistic'])}, {p_equals(row['p'])}."
    )


def left_out(model: Model) -> str:
    dropped = len(model.design_info.used) - model.n + model.design_info.set_aside
    return f", after leaving out {dropped:,} with missing values" if dropped else ""


def wide_interactions(model: Model) -> list[Term]:
    """No single coefficient tests an interaction that has several, so each highest one gets its own test."""
    design = model.design_info
    return [
        term
        for term in design.formula.terms
        if len(term) > 1
        and design.term_of_column.count(term) > 1
        and not any(set(term) < set(other) for other in design.formula.terms)
        and term not in design.lacking  # or its columns hold more than the interaction
    ]


def _interaction_tests(model: LinearModel) -> list[Block]:
    terms = wide_interactions(model)
    with suppress(LabkitError):  # a model whose terms cannot be tested can still be reported
        tests = term_tests(model, 2) if terms else None
        return [block for term in terms for block in write_up(tests, ":".join(term)).blocks()]
    return []


def in_units(row: pd.Series) -> tuple[str, str, str]:
    """b, its standard error and its interval, to two decimals, or more if the standard error is small."""
    places = 2 if row["se"] >= 0.02 else max(3, -math.floor(math.log10(row["se"])))

    def write(value: float) -> str:
        if places > 6:
            return f"{value:.2e}"
        # A value that rounded to 0 would hide which side of 0 it is on.
        return number(value, places) if round(value, places) else precise(value, places, 1)

    b, se, low, high = map(write, row[["estimate", "se", "ci_low", "ci_high"]])
    return b, se, f"[{low}, {high}]"


def _sentence(model: LinearModel, coefficient: str, row: pd.Series, standardised: pd.Series) -> str:
    its, (b, _, interval) = fitted_meaning(model, coefficient, literal), in_units(row)
    statistics = f"*b* = {b}, 95% CI {interval}, *t*({model.df_residual}) = {number(row['statistic'])}"
    size = ""
    if coefficient in standardised:
        size = f", {B_STAR} = {number(standardised[coefficient])}"
        if all(part.level is not None for part in parts_of(model.design_info, coefficient)):
            size += " (in standard deviations of the outcome)"
    doubt = ", but this estimate did not differ significantly from zero" * bool(row["p"] >= 0.05)
    return f"{its.reading(b, 'was')}{doubt}, {statistics}, {p_equals(row['p'])}{size}. {its.caution}".strip()

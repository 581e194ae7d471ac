"""Explains, reports and draws an F-test."""

import numpy as np
import pandas as pd
from scipy import stats

from labkit.models.linear import LinearModel
from labkit.models.model import Model
from labkit.page import colours
from labkit.page.errors import counted, listing
from labkit.page.figure import Plot, new_plot
from labkit.page.generics import explanation, nothing_to_show, picture, write_up
from labkit.page.tables import Block, Math, Page, Title
from labkit.page.wording import (
    f_equals,
    level,
    literal,
    name,
    number,
    p_equals,
    percent,
    precise,
    proportion,
    small_proportion,
    sum_of_squares,
)
from labkit.topics.coefficients.squares_words import counted_by_k
from labkit.topics.comparing.comparable import added_terms
from labkit.topics.comparing.f_test import NO_R2, FTest
from labkit.topics.comparing.lr_test import LRTest
from labkit.topics.comparing.null_plots import Null, draw_null, plot_against_null


@explanation.register
def explain_f_test(test: FTest) -> Page:
    noise = test.full.rss / test.df_den
    improvement = test.ss / test.df_num
    mean_squares = rf"\frac{{{precise(improvement, 3, 4)}}}{{{precise(noise, 3, 4)}}} = {number(test.f)}"
    before, after = sum_of_squares(test.rss_reduced), sum_of_squares(test.full.rss)
    if test.reduced:
        question = (
            f"Does the full model, {name(test.full.formula)}, predict better than the reduced model, "
            f"{name(test.reduced_formula)}? The null hypothesis says no: in the population, the reduced model "
            "is enough."
        )
        formula = Math(
            r"F &= \frac{(\text{RSS}_\text{reduced} - \text{RSS}_\text{full}) \,/\, "
            r"(\text{df}_\text{reduced} - \text{df}_\text{full})}"
            r"{\text{RSS}_\text{full} \,/\, \text{df}_\text{full}}",
            rf"&= \frac{{({before} - {after}) \,/\, ({test.df_den + test.df_num} - {test.df_den})}}"
            rf"{{{after} \,/\, {test.df_den}}} = {mean_squares}",
        )
        symbols = "RSS is a model's residual sum of squares, and df its residual degrees of freedom."
    else:
        question = overall_question(test.full, "the mean")
        less_intercept = " - 1" if test.has_r2 else ""
        formula = Math(
            r"F &= \frac{(\text{TSS} - \text{RSS}) \,/\, k}"
            rf"{{\text{{RSS}} \,/\, (n - k{less_intercept})}}",
            rf"&= \frac{{({before} - {after}) \,/\, {test.df_num}}}"
            rf"{{{after} \,/\, ({test.full.n} - {test.df_num}{less_intercept})}} = {mean_squares}",
        )
        symbols = (
            f"TSS and RSS are the total and residual sums of squares, *k* counts {counted_by_k(test.full)} and "
            "*n* cases."
        )
        if not test.has_r2:
            symbols += " With no intercept, TSS is measured from zero, not from the mean."
    return Page(
        Title("The question"),
        question,
        Title("The formula, then your numbers"),
        formula,
        f"{symbols} The top is the improvement per added coefficient. The bottom is the noise: the variation "
        "still unexplained, per degree of freedom.",
        Title("What it means"),
        f"If the null hypothesis were true, the top would measure only noise too, and *F* would exceed "
        f"{number(test.critical)} in just {100 * test.alpha:g}% of samples. "
        f"{conclusion(test, 'an *F*', test.f, test.df_num)}",
        Title("How large is the effect?"),
        *(_effect_size(test) if test.has_r2 else [NO_R2]),
    )


def baseline(model: Model) -> str:
    """What the overall test compares the model with."""
    if model.has_empty_model:
        return "the empty model"
    return (
        "predicting zero for everyone"
        if isinstance(model, LinearModel)
        else "a probability of .5 for everyone"
    )


def overall_question(model: Model, guess: str) -> str:
    opening = f"Does {name(model.formula)} predict better than {baseline(model)}"
    if not model.has_empty_model:
        return f"{opening}? The null hypothesis says no: in the population, every coefficient is zero."
    null = "every slope is zero" if model.design_info.formula.intercept else "one prediction suits everyone"
    return (
        f"{opening}, {name(model.empty_formula)}, which gives everyone {guess}? The null hypothesis says no: in "
        f"the population, {null}."
    )


def _effect_size(test: FTest) -> list[Block]:
    return [
        Math(
            rf"\Delta R^2 &= \frac{{\text{{fall in RSS}}}}{{\text{{TSS}}}} = "
            rf"\frac{{{sum_of_squares(test.ss)}}}{{{sum_of_squares(test.tss)}}} = {_share(test.r2_change)}",
            rf"f^2 &= \frac{{\Delta R^2}}{{1 - R^2_\text{{full}}}} = "
            rf"\frac{{{_share(test.r2_change)}}}{{{_share(test.full.rss / test.tss)}}} = {precise(test.f2)}",
        ),
        f"In this sample, the full model accounts for {'a further ' * bool(test.reduced)}"
        f"{precise(100 * test.r2_change, 1, 1)}% of the variation in {name(test.full.outcome)}. Cohen's rough "
        "guide for regression calls an *f*² of 0.02 small, 0.15 medium and 0.35 large. His guide for comparing "
        "groups is different: for two equal groups, a medium *d* of 0.5 is an *f*² of only 0.0625.",
    ]


def _share(value: float) -> str:
    return precise(value, 4, 3).removeprefix("0") or "0"


def conclusion(test: FTest | LRTest, statistic: str, value: float, df: int) -> str:
    chance = (
        f"Yours is {number(value)}, and the chance of {statistic} at least that large would be "
        f"{p_equals(test.p).removeprefix('*p* ').removeprefix('= ').replace('<', 'under').replace('>', 'over')}. "
        "That chance is *p*."
    )
    if test.p >= test.alpha:
        return (
            f"{chance} At α = {level(test.alpha)}, do not reject the null hypothesis. That does not show that "
            "it is true: the sample may be too small to reveal the effect."
        )
    # In 0 + group the coefficients are means, and the test is of their differences.
    several = df > 1 and test.full.design_info.formula.intercept and added_terms(test.reduced, test.full)
    which = (
        f" At least one of the {df} tested coefficients seems not to be zero; the test does not say which."
    )
    return f"{chance} At α = {level(test.alpha)}, reject the null hypothesis.{which if several else ''}"


@write_up.register
def report_f_test(test: FTest) -> Page:
    outcome, significant = literal(test.full.outcome), test.p < test.alpha
    added = listing(map(literal, added_terms(test.reduced, test.full)))
    statistics = f_equals(test.f, test.df_num, test.df_den, test.p)
    at_level = f" at α = {level(test.alpha)}" * (test.alpha != 0.05)
    if not test.reduced:
        verb = "predicted" if significant else "did not predict"
        if not test.has_r2:
            return Page(
                f"The model with {added} and no intercept {verb} {outcome} significantly better than "
                f"{baseline(test.full)}{at_level}, {statistics}."
            )
        return Page(
            f"The model with {added} {verb} {outcome} significantly better than the empty model{at_level}, "
            f"{statistics}, *R*² {small_proportion(test.full.r2)}, adjusted *R*² = {proportion(test.full.adj_r2)}."
        )
    if not test.has_r2:
        return Page(f"{step_sentence(test, significant)}{at_level}, {statistics}.")
    return Page(
        f"{step_sentence(test, significant)}{at_level}, {statistics}, Δ*R*² {small_proportion(test.r2_change)}, "
        f"*f*² {'< 0.001' if test.f2 < 0.0005 else '= ' + precise(test.f2, 2, 1)}."
    )


def step_sentence(test: FTest | LRTest, significant: bool) -> str:
    """What was compared with what, and how it came out."""
    verb = "significantly improved" if significant else "did not significantly improve"
    outcome = literal(test.full.outcome)
    if test.reduced and (added := added_terms(test.reduced, test.full)):
        before = listing(map(literal, added_terms(None, test.reduced)))
        base = f"a model with {before}" if before else "the intercept-only model"
        if not test.reduced.design_info.has_constant:
            base += " and no intercept"
        return f"Adding {listing(map(literal, added))} to {base} {verb} the prediction of {outcome}"
    return f"Compared with {name(test.reduced_formula)}, the model {name(test.full.formula)} {verb} the fit"


def _null(df_num: int, df_den: int) -> Null:
    return Null(stats.f(df_num, df_den), "F", "*F*")


@picture.register
def plot_f_test(test: FTest) -> Plot:
    return plot_against_null(_null(test.df_num, test.df_den), test.f, test.p, test.alpha)


@picture.register
def plot_simulation(studies: pd.DataFrame, alpha: float = 0.05) -> Plot:
    """The F values from `simulate_f`, against the null distribution."""
    if "degrees_of_freedom" not in studies.attrs or "f" not in studies or studies.empty:
        raise nothing_to_show("plot", studies)
    df_num, df_den = studies.attrs["degrees_of_freedom"]
    f, critical = studies["f"].to_numpy(), stats.f.isf(alpha, df_num, df_den)
    right = max(1.8 * critical, np.quantile(f, 0.99))
    beyond = f" The largest, {counted((f > right).sum(), 'value')}, lie off the scale." * int(
        (f > right).sum() > 1
    )
    plot, axes = new_plot(
        f"The *F* values of {len(f):,} simulated studies, with the null distribution drawn over them. "
        f"{percent((f > critical).mean(), 1)} fall in the rejection region.{beyond}"
    )
    counts, edges = np.histogram(f, bins=60, range=(0, right))
    density = counts / len(f) / np.diff(edges)
    axes.stairs(density, edges, fill=True, color=colours.REPEATS, alpha=0.7, label="simulated studies")
    axes.set_ylim(0, max(draw_null(axes, _null(df_num, df_den), alpha, right), 1.05 * density.max()))
    axes.legend(loc="upper right", frameon=True, edgecolor="none", framealpha=0.9)
    return plot

"""Explains, reports and draws a model with and without some cases."""

import numpy as np
import pandas as pd

from labkit.models.linear import LinearModel
from labkit.page import colours
from labkit.page.errors import LabkitError, counted, listing
from labkit.page.figure import Plot, wrapped
from labkit.page.generics import explanation, picture, write_up
from labkit.page.panel_grid import panel_grid
from labkit.page.tables import Math, Page, Title
from labkit.page.wording import as_text, literal, name, number, p_equals, proportion
from labkit.page.working import bracketed, worked
from labkit.topics.coefficients.model_report_words import in_units
from labkit.topics.coefficients.partial import estimated_coefficient
from labkit.topics.comparing.f_test import require_noise
from labkit.topics.influence.row_labels import rows_in_words
from labkit.topics.influence.sensitivity import Sensitivity


def _compared(result: Sensitivity, coefficient: str | None) -> list[str]:
    """The coefficient asked for, or else every comparable slope."""
    names = (
        list(result.slopes.index)
        if coefficient is None
        else [estimated_coefficient(result.model, coefficient)]
    )
    if not names or names[0] in result.incomparable:
        raise LabkitError(as_text(result.cautions()[0]))
    return names


@explanation.register
def explain_sensitivity(result: Sensitivity, coefficient: str | None = None) -> Page:
    """The working for one coefficient: by default, the slope that moves most."""
    chosen = result.table.loc[_compared(result, coefficient), "change_in_se"].abs().idxmax()
    values = result.table.loc[chosen, ["estimate_without", "estimate", "se"]].tolist()
    after, before, se, change = worked(lambda after, before, se: (after - before) / se, values, number)
    return Page(
        Title("The question"),
        f"Do the conclusions depend on {rows_in_words(result.labels)}? The same model is fitted to all "
        f"{result.model.n:,} rows, and then to the other {result.refitted.n:,}.",
        Title("The formula, then your numbers"),
        f"For {name(chosen)}, the change in standard errors of the first fit is:",
        Math(
            r"\text{change} &= \frac{b_\text{without} - b_\text{with}}{\text{SE}_\text{with}} = "
            rf"\frac{{{after} - {bracketed(before)}}}{{{se}}} = {change}"
        ),
        Title("What it means"),
        result.verdict(),
        *result.cautions(),
        "This describes the change and does not test it. Judge by the estimates: a *p* near .05 can cross it after a "
        "trivial change. Leaving out rows because they fit badly also makes the second fit's standard errors look "
        "smaller than they should, so keep a genuine case and report both fits.",
    )


def _statistics(row: pd.Series) -> str:
    b, _, interval = in_units(row)
    return f"*b* = {b}, 95% CI {interval}, {p_equals(row['p'])}"


@write_up.register
def report_sensitivity(result: Sensitivity, coefficient: str | None = None) -> Page:
    require_noise(result.refitted)
    before, after = result.model.coefficients, result.coefficients_without
    them = "that case" if len(result.labels) == 1 else "those cases"
    fit = f"Estimates are in {literal(result.model.scale_name)}, with profile-likelihood intervals."
    if isinstance(result.model, LinearModel) and isinstance(result.refitted, LinearModel):
        fit = f"*R*² was {proportion(result.model.r2)} with {them} and {proportion(result.refitted.r2)} without."
    return Page(
        f"The model was fitted again without {counted(len(result.labels), 'case')} ({rows_in_words(result.labels)}), "
        f"leaving {result.refitted.n:,} of {result.model.n:,}. {fit}",
        *(
            f"For {literal(each)}, the estimate was {_statistics(before.loc[each])} with {them}, and "
            f"{_statistics(after.loc[each])} without."
            for each in _compared(result, coefficient)
            if before["se"].notna()[each] and after["se"].notna()[each]
        ),
        f"The remaining cases gave no comparable estimate of {listing(map(literal, result.incomparable))}."
        * bool(result.incomparable and coefficient is None),
    )


@picture.register
def plot_sensitivity(result: Sensitivity, coefficient: str | None = None) -> Plot:
    names = _compared(result, coefficient)
    plot, panels = panel_grid(
        names,
        f"Each estimate with its 95% confidence interval, with (circle) and without (square) "
        f"{rows_in_words(result.labels)}. Each panel has its own scale, and the dashed line is 0. "
        + " ".join([result.verdict(), *result.cautions()]),
        height=1.35,
    )
    fits = (
        (result.model.coefficients, colours.MODEL, "o"),
        (result.coefficients_without, colours.OTHER, "s"),
    )
    for axes, each in zip(panels, names, strict=False):
        axes.axvline(0, color=colours.NULL, linestyle="--", linewidth=1)
        for height, (table, colour, marker) in enumerate(fits):
            ends = table.loc[each, ["ci_low", "estimate", "ci_high"]].to_numpy()
            axes.plot(ends, np.full(3, height), color=colour, marker=marker, markevery=[1])
        axes.set_yticks([0, 1], ["with", "without"])
        axes.set_ylim(1.6, -0.6)
    plot.supxlabel(wrapped(f"coefficient, in units of {result.model.scale_name}", 70), fontsize=9.5)
    return plot

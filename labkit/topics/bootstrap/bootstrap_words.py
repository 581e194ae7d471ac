"""Explains, reports and draws a bootstrap."""

from typing import Any

import numpy as np

from labkit.models.logistic import LogisticModel
from labkit.page import colours
from labkit.page.errors import LabkitError, listing
from labkit.page.figure import Plot
from labkit.page.generics import explanation, picture, write_up
from labkit.page.panel_grid import panel_grid
from labkit.page.tables import Block, Math, Page, Title
from labkit.page.wording import as_text, literal, name, number, percent
from labkit.page.working import estimate
from labkit.topics.bootstrap.bootstrap import METHODS, Bootstrap
from labkit.topics.bootstrap.intervals import percentile_shares
from labkit.topics.coefficients.coefficient_words import fitted_meaning, is_intercept
from labkit.topics.coefficients.model_report_words import in_units
from labkit.topics.coefficients.partial import estimated_coefficient
from labkit.topics.diagnostics.case_plots import HALO


def _with_intervals(result: Bootstrap, coefficient: str | None) -> list[str]:
    """The coefficient asked for, or else every slope that has an interval (the intercept, if none has)."""
    names = list(result.percentiles.index)
    if coefficient is not None:
        wanted = estimated_coefficient(result.model, coefficient)
        names = [each for each in names if each == wanted]
    if not names:
        raise LabkitError(as_text(" ".join(note for note in result.cautions() if "is no interval" in note)))
    return [each for each in names if not is_intercept(result.model, each)] or names


def _percentiles(result: Bootstrap, coefficient: str) -> list[Block]:
    low, high, z0 = result.percentiles.loc[coefficient]
    ends = result.table.loc[coefficient]
    reading = (
        f"Sort the draws. {percent(low, 2 if result.method == 'bca' else 1)} lie below {estimate(ends['ci_low'])} and "
        f"{percent(high, 2 if result.method == 'bca' else 1)} lie below {estimate(ends['ci_high'])}, so those are the "
        f"ends of the {result.confidence} interval."
    )
    if result.method == "percentile":
        return [reading]
    usual = percentile_shares(result.level)
    return [
        f"A percentile interval would cut the draws at {100 * usual[0]:.6g}% and {100 * usual[1]:.6g}%. BCa moves "
        "those two cuts:",
        Math(
            r"\text{cut} &= Φ\left(z_0 + \frac{z_0 + z}{1 - a (z_0 + z)}\right)",
            rf"z_0 &= {number(z0, 4)}, \qquad a = {number(result.acceleration[coefficient], 4)}",
        ),
        "Here *z* is the *z*-score of the usual cut, and Φ turns a *z*-score back into a share. The bias correction, "
        "*z*₀, is the *z*-score of the share of draws below the estimate. The acceleration, *a*, comes from the skew "
        "of the changes that leaving out each case makes. If both were 0, the cuts would not move.",
        reading,
    ]


@explanation.register
def explain_bootstrap(result: Bootstrap, coefficient: str | None = None) -> Page:
    """The working for one coefficient: by default, the first slope."""
    chosen, n = _with_intervals(result, coefficient)[0], result.model.n
    draws, row = result.draws[chosen].dropna(), result.table.loc[chosen]
    assumption = (
        "a large sample and the right model" if isinstance(result.model, LogisticModel) else "equal variances"
    )
    side = (
        "includes 0, so these data are compatible with no effect, though they do not show that there is none"
    )
    side = side if row["ci_low"] <= 0 <= row["ci_high"] else "leaves out 0"
    return Page(
        Title("The question"),
        f"The estimate of {name(chosen)} is {estimate(row['estimate'])}. How much would it vary from sample to sample? "
        "There is only one sample, so the bootstrap lets it stand in for the population.",
        Title("The method, then your numbers"),
        f"Pick {n:,} of the {n:,} rows at random, with replacement, so that some come up more than once and about "
        f"{percent((1 - 1 / n) ** n)} not at all. Fit the model to them and keep the coefficient, *b*. Doing that "
        f"{len(result.draws):,} times gave {', '.join(map(estimate, draws.head(3)))} and so on. The standard error is "
        "the standard deviation of these *B* draws:",
        Math(
            r"\text{SE} &= \sqrt{\frac{\sum (b - \bar{b})^2}{B - 1}} = "
            rf"\sqrt{{\frac{{{_sum_of_squares(draws.to_numpy())}}}{{{len(draws)} - 1}}}} = {estimate(row['se'])}"
        ),
        f"The usual formula, which assumes {assumption}, gives "
        f"{estimate(result.model.tests.at[chosen, 'se'])}.",
        *_percentiles(result, chosen),
        Title("What it means"),
        f"The interval {side}. The {result.confidence} describes the method: over many studies, about that share of "
        "such intervals would contain the true value, and fewer in small samples. More draws make the ends steadier; "
        "only more data make the interval narrower. The cases must still be independent, and resampling cannot mend "
        "a biased sample or a model of the wrong shape.",
        *result.cautions(),
    )


def _sum_of_squares(draws: np.ndarray) -> str:
    return f"{((draws - draws.mean()) ** 2).sum():.6g}"


@write_up.register
def report_bootstrap(result: Bootstrap, coefficient: str | None = None) -> Page:
    sentences, lost = [], result.lost
    for each in _with_intervals(result, coefficient):
        b, se, interval = in_units(result.table.loc[each])
        its = fitted_meaning(result.model, each, literal)
        usable = f", from the {len(result.draws) - lost[each]:,} resamples in which it could be estimated"
        includes = result.table.at[each, "ci_low"] <= 0 <= result.table.at[each, "ci_high"]
        sentences.append(
            f"{its.reading(b, 'was')}{', but the interval included zero' * bool(includes)}, *b* = {b}, bootstrap "
            f"*SE* = {se}, {result.confidence} CI {interval}{usable * bool(lost[each])}. {its.caution}".strip()
        )
    missing = [each for each in result.table.index if each not in result.percentiles.index]
    return Page(
        f"The {result.model.n:,} cases were resampled with replacement {len(result.draws):,} times (seed "
        f"{result.seed}) to give {result.confidence} {METHODS[result.method]} confidence intervals."
        + f" Estimates are in {literal(result.model.scale_name)}."
        * isinstance(result.model, LogisticModel)
        + f" Separation left {result.separated:,} of the resamples with no estimates; they were left out, which makes "
        "the intervals too short." * bool(result.separated),
        *sentences,
        f"No interval could be given for {listing(map(literal, missing))}."
        * bool(missing and coefficient is None),
    )


@picture.register
def plot_bootstrap(result: Bootstrap, coefficient: str | None = None) -> Plot:
    names, table = _with_intervals(result, coefficient), result.table
    clear = [each for each in names if not table.at[each, "ci_low"] <= 0 <= table.at[each, "ci_high"]]
    plot, panels = panel_grid(
        names,
        f"The estimates from {len(result.draws):,} resamples. Under each histogram, the dot is the original estimate "
        f"and the bar its {result.confidence} {METHODS[result.method]} interval. A dashed line marks 0 where it is in "
        "range. "
        + (
            f"The interval leaves out 0 for {listing(map(name, clear))}."
            if clear
            else "No interval leaves out 0."
        )
        + " Resamples that could not give a coefficient are left out of its panel."
        * bool(result.lost[names].any()),
        height=2.7 if len(names) == 1 else 2.1,
    )
    for axes, each in zip(panels, names, strict=False):
        draws, (b, _, low, high) = result.draws[each].dropna(), table.loc[each]
        least = 1e-3 * result.model.tests.at[each, "se"]  # draws that are all alike still need a width
        span = (draws.min() - least, draws.max() + least)
        counts, edges = np.histogram(draws, bins=min(40, int(np.sqrt(len(draws))) + 3), range=span)
        axes.stairs(counts, edges, fill=True, color=colours.REPEATS, alpha=0.8)
        top = counts.max()
        axes.plot(
            [low, b, high], [-0.08 * top] * 3, color=colours.MODEL, marker="o", markevery=[1], linewidth=2.5
        )
        axes.vlines([low, high], -0.08 * top, 0.45 * top, color=colours.MODEL, linewidth=1)
        for end, side, shift in ((low, "right", -3), (high, "left", 3)):
            place: dict[str, Any] = {"textcoords": "offset points", "ha": side, "va": "top", "fontsize": 8.5}
            text = estimate(end).replace("-", "−")
            axes.annotate(
                text, (end, 0.45 * top), (shift, 0), color=colours.MODEL, path_effects=HALO, **place
            )
        if span[0] <= 0 <= span[1]:
            for low_end, high_end in ((0, 0.42), (0.54, 1)):  # with a gap for the numbers
                axes.axvline(0, low_end, high_end, color=colours.NULL, linestyle="--", linewidth=1, zorder=1)
        room = 0.36 * (high - low)  # for the numbers at the ends
        axes.set(
            xlim=(min(span[0], low - room), max(span[1], high + room)),
            ylim=(-0.17 * top, 1.05 * top),
            yticks=[],
        )
        axes.spines["left"].set_visible(False)
    plot.supxlabel(
        "estimate in each resample" + ", in log-odds" * isinstance(result.model, LogisticModel), fontsize=9.5
    )
    return plot

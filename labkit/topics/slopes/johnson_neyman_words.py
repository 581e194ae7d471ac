"""Explains, reports and draws Johnson–Neyman regions."""

import numpy as np

from labkit.page import colours
from labkit.page.figure import Plot, new_plot, wrapped
from labkit.page.generics import explanation, picture, write_up
from labkit.page.tables import Block, Math, Page, Title
from labkit.page.wording import literal, name, number
from labkit.page.working import estimate, signed
from labkit.topics.contrasts.pairwise_words import division
from labkit.topics.means.means import statistic_name
from labkit.topics.means.means_words import worked_sum
from labkit.topics.slopes.johnson_neyman import NOT_SIGNIFICANT, JohnsonNeyman


@explanation.register
def explain_johnson_neyman(result: JohnsonNeyman) -> Page:
    model, z, symbol = result.model, name(result.moderator), statistic_name(result.model)[1]
    kept, at_zero = model.solution.kept, result.weights_at([0])[0]
    a, b = model.estimate_sums(np.array([at_zero, result.line[1]]))["estimate"]
    checks: list[Block] = [
        f"**At {z} = {result.value(bound)}{', outside the data' * is_outside}:** slope = "
        f"{worked_sum(np.array([1, bound]), np.array([a, b]))}; {division(symbol, row)}"
        for bound, is_outside, (_, row) in zip(
            result.bounds, result.outside, result.slopes_at(result.bounds).iterrows(), strict=True
        )
    ]
    names, estimates = np.array(model.design_info.names)[kept], model.solution.estimates[kept]
    parts = [
        f"**{label}**, from {', '.join(map(name, names[weights != 0])) or 'no coefficient'}: "
        f"{worked_sum(weights, estimates) if weights.any() else 0}"
        for label, weights in (("*a*", at_zero[kept]), ("*b*", result.line[1][kept]))
    ]
    return Page(
        Title("The formula"),
        Math(
            rf"\text{{slope}} = a + b \times z \qquad "
            rf"\frac{{\text{{slope}}}}{{\text{{SE}}}} = \pm {symbol}_{{\text{{critical}}}}"
        ),
        f"The slope of {name(result.x.label)} changes in a straight line with the moderator, *z*{result.conditions()}. "
        "Its standard error (SE) changes too, growing towards extreme values of *z*. A bound is a value at which "
        f"their ratio equals the critical value, which is {number(result.critical)} for {statistic_name(model)} at "
        "α = .05. Squaring both sides gives a quadratic equation, so there are at most two bounds.",
        Title("With these numbers"),
        *parts,
        f"slope = {estimate(a)} {signed(estimate(b))} × {z}",
        *(checks or ["The ratio never crosses the critical value."]),
        Title("What it means"),
        result.findings(),
        "Where the slope is not significant, it has not been shown to be 0. The bounds depend on the sample's size "
        "as well as on the effect, and another sample would move them. They do not test the interaction.",
    )


@write_up.register
def report_johnson_neyman(result: JohnsonNeyman) -> Page:
    return Page(
        f"The Johnson–Neyman technique was used to find the values of {literal(result.moderator)} at which the slope "
        f"was significant{result.conditions(literal)} (α = .05, two-sided, with no adjustment for multiple tests). "
        + result.findings(literal, "was")
    )


@picture.register
def plot_johnson_neyman(result: JohnsonNeyman) -> Plot:
    low, high = result.z.min(), result.z.max()
    plot, (axes, below) = new_plot(
        f"The slope at each value of {name(result.moderator)}, with its 95% confidence band{result.conditions()}. "
        "The line is solid where the band leaves out 0, and dashed where it does not. The bars count the cases. "
        + result.findings(),
        rows=2,
        size=(7.0, 4.3),
        sharex=True,
        height_ratios=(4, 1),
    )
    handles = {}
    for start, end, verdict, *_ in result.table.itertuples(index=False):
        if end < low or start > high:
            continue
        z, is_significant = np.linspace(max(start, low), min(end, high), 80), verdict != NOT_SIGNIFICANT
        slope, colour = result.slopes_at(z), colours.REJECT if is_significant else colours.MODEL
        axes.fill_between(z, slope["ci_low"], slope["ci_high"], color=colour, alpha=0.18, linewidth=0)
        (line,) = axes.plot(z, slope["estimate"], color=colour, linestyle="-" if is_significant else "--")
        handles["significant" if is_significant else NOT_SIGNIFICANT] = line
    axes.axhline(0, color=colours.NULL, linewidth=0.8)
    inside = [bound for bound in result.bounds if low <= bound <= high]
    for bound, side in zip(inside, ("right", "left") if inside[1:] else ("center",), strict=False):
        for each in (axes, below):
            each.axvline(bound, color=colours.INK, linestyle=":", linewidth=1.2)
        label = result.value(bound).replace("-", "−")
        axes.text(bound, 1.01, f" {label} ", transform=axes.get_xaxis_transform(), ha=side, va="bottom")
    values, counts = np.unique(result.z, return_counts=True)
    if len(values) <= 40:  # equal bins would split whole-number scores unevenly
        below.bar(values, counts, max(0.8 * np.diff(values).min(), (high - low) / 150), color=colours.DATA)
    else:
        below.hist(result.z, bins=30, color=colours.DATA, edgecolor="white")
    axes.set(ylabel=wrapped(f"slope of {result.model.scale_name} on {result.x.label}"))
    below.set(xlabel=wrapped(result.moderator, 60), ylabel="cases")
    plot.legend(list(handles.values()), list(handles), loc="outside right upper")
    return plot

"""Draws variance inflation factors."""

import numpy as np

from labkit.page import colours
from labkit.page.figure import Plot, new_plot, wrapped
from labkit.page.generics import picture
from labkit.page.wording import literal, number
from labkit.topics.coefficients.coefficient_plots import MOST_INTERVALS
from labkit.topics.diagnostics.vif import RULES_OF_THUMB, Inflation


@picture.register
def plot_vif(result: Inflation) -> Plot:
    adjusted = result.table["adjusted"].nlargest(MOST_INTERVALS).rename(index=result.model.labels.heading)
    plot, axes = new_plot(
        "How many times larger each term's standard error is because it overlaps with the others (the `adjusted` "
        f"column). 1 means no overlap. The largest is {number(adjusted.iloc[0])}, for {literal(adjusted.index[0])}. "
        "The dashed lines are rules of thumb, not tests.",
        size=(6.6, 1.2 + 0.36 * len(adjusted)),
    )
    plot.plain_caption = (
        "The factor by which each term's standard error is inflated by its overlap with the other terms. Dashed lines "
        "mark conventional thresholds."
    )
    if len(result.table) > MOST_INTERVALS:
        only = f" Only the largest {MOST_INTERVALS} are drawn."
        plot.caption, plot.plain_caption = plot.caption + only, plot.plain_caption + only
    rows = np.arange(len(adjusted))
    axes.hlines(rows, 1, adjusted, color=colours.MODEL)
    axes.plot(adjusted, rows, "o", color=colours.MODEL, clip_on=False)
    cuts, right = np.sqrt(RULES_OF_THUMB), 1.08 * max(3.3, adjusted.iloc[0])
    for cut, rule, side in zip(cuts, RULES_OF_THUMB, ("right", "left"), strict=True):
        axes.axvline(cut, color=colours.REJECT, linestyle="--", linewidth=1)
        place = {"transform": axes.get_xaxis_transform(), "ha": side if right > 8 else "center"}
        axes.text(cut, 1.02, f" VIF {rule} ", color=colours.REJECT, fontsize=8.5, **place)
    axes.set_yticks(rows, [wrapped(each, 32, 2) for each in adjusted.index])
    axes.set(xlim=(1, right), ylim=(len(rows) - 0.4, -0.6), xlabel="Inflation of the standard error")
    return plot

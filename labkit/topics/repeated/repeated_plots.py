"""Draws the means of a repeated-measures design, and the comparisons between them."""

import numpy as np

from labkit.formula.labels import capitalised
from labkit.page import colours
from labkit.page.errors import LabkitError, listing
from labkit.page.figure import Plot, new_plot, wrapped
from labkit.page.generics import picture
from labkit.topics.coefficients.coefficient_plots import plot_intervals
from labkit.topics.contrasts.contrast_plots import left_out
from labkit.topics.contrasts.multiplicity_words import correction_sentence
from labkit.topics.means.grid_words import paragraph
from labkit.topics.means.group_plots import LINES, MOST_LEVELS, MOST_SERIES, add_legend
from labkit.topics.repeated.follow_up_words import averaged
from labkit.topics.repeated.follow_ups import RepeatedMeans, RepeatedPairs, repeated_means
from labkit.topics.repeated.repeated import Repeated


@picture.register
def plot_cells(result: Repeated) -> Plot:
    """The first factor within people goes across."""
    across, *others = result.within + result.between
    return plot_means(repeated_means(result, across, by=others or None))


@picture.register
def plot_means(means: RepeatedMeans) -> Plot:
    grid, words, outcome = means.grid, means.model.labels, means.model.outcome
    across, others = grid.focal[0], grid.by + grid.focal[1:]
    levels, series = grid.predictors[across].levels, grid.combinations(others)
    if len(levels) > MOST_LEVELS or len(series) > MOST_SERIES:
        raise LabkitError(
            f"This picture holds {MOST_LEVELS} levels across and {MOST_SERIES} lines. Draw fewer factors at "
            f"once, as in lk.plot(lk.means(result, {across!r}))."
        )
    is_within = set(grid.by + grid.focal) & set(means.model.within)
    caption = paragraph(
        f"Mean {words.quote(outcome)} by {listing(map(words.quote, (across, *others)))}, with 95% confidence "
        "intervals.",
        averaged(means, words.quote),
        "The intervals are for each mean alone, not for differences within participants."
        if is_within
        else "",
    )
    plot, axes = new_plot(caption, size=(6.6, 3.6))
    cells, start = grid.combinations(grid.by + grid.focal), len(grid.by)
    for index, own in enumerate(series):
        rows = [cell[:start] + cell[start + 1 :] == own for cell in cells]
        mean, _, low, high = means.table[rows].to_numpy().T
        axes.errorbar(
            np.arange(len(levels)) + (index - (len(series) - 1) / 2) * 0.2 / len(series),
            mean,
            [mean - low, high - mean],
            color=colours.GROUPS[index],
            marker=colours.MARKERS[index],
            linestyle=LINES[index % len(LINES)],
            capsize=4,
            label=wrapped(", ".join(own), 24, 2),
        )
    is_upright = len(levels) <= 8
    names = [
        wrapped(level, 64 // len(levels) + 2, 3) if is_upright else wrapped(level, 22, 1) for level in levels
    ]
    axes.set_xticks(range(len(levels)), names, rotation=0 if is_upright else 90)
    axes.set_xlim(-0.5, len(levels) - 0.5)
    axes.set(xlabel=wrapped(words.heading(across), 60), ylabel=wrapped(words.heading(outcome)))
    if others:
        add_legend(plot, axes.containers, capitalised(", ".join(map(words, others))))
    return plot


@picture.register
def plot_pairs(pairs: RepeatedPairs) -> Plot:
    words = pairs.model.labels
    rows = [
        f"{each[-1]} ({', '.join(each[:-1])})" if pairs.means.grid.by else each for each in pairs.table.index
    ]
    remark = paragraph(
        left_out(pairs.table, "comparisons"),
        correction_sentence(pairs.correction, quote=words.quote) if pairs.correction.is_made else "",
    )
    axis = f"Difference in {words(pairs.model.outcome)}"
    return plot_intervals(pairs.table.set_axis(rows), axis, remark, noun="comparison")

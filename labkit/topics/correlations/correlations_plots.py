"""Draws correlations as a scatter matrix."""

import itertools

import numpy as np

from labkit.page import colours
from labkit.page.errors import LabkitError
from labkit.page.figure import Plot, new_plot, wrapped
from labkit.page.generics import picture
from labkit.page.wording import as_text, literal, proportion
from labkit.topics.coefficients.one_coefficient import simple_slope
from labkit.topics.correlations.correlations import Correlations
from labkit.topics.correlations.correlations_words import SYMBOLS, rows_sentence
from labkit.topics.fitted.model_plots import scatter
from labkit.topics.raw_data.data_plots import histogram_edges

MOST_PANELS = 10


@picture.register
def plot_correlations(result: Correlations) -> Plot:
    words, symbol = result.labels, SYMBOLS[result.method]
    names = [words(column) for column in result.table]
    values, r = result.rows.to_numpy(), result.table.to_numpy()
    count = len(names)
    if count > MOST_PANELS:
        raise LabkitError(
            f"A scatter matrix can be read with up to {MOST_PANELS} columns, and this has {count}. "
            f"Choose some, as in lk.plot(lk.correlations(data[{list(result.table)[:3]!r}]))."
        )
    first, second = max(itertools.combinations(range(count), 2), key=lambda pair: abs(r[pair]))
    side = min(8.6, 1.6 + 1.35 * count)
    plot, grid = new_plot(
        "Below the diagonal is each pair's scatter plot, with the line that predicts the upright variable from the "
        "horizontal one. Above it is their correlation, and on it each variable's histogram. The strongest "
        f"is between {literal(names[first])} and {literal(names[second])}, "
        f"{symbol} = {proportion(r[first, second], 2)}. "
        f"{rows_sentence(result)}",
        panels=count,
        rows=count,
        size=(side, 0.9 * side),
        sharex="col",
    )
    small = count > 6
    for (row, column), axes in np.ndenumerate(grid):
        x, y = values[:, column], values[:, row]
        if row < column:
            text = f"{as_text(symbol)} = {proportion(r[row, column], 2)}".replace("-", "−")
            axes.text(
                0.5, 0.5, text, transform=axes.transAxes, ha="center", va="center", size=9 if small else 11
            )
            axes.set_axis_off()
        elif row == column:
            axes.hist(x, histogram_edges(x), color=colours.FAINT, edgecolor=colours.DATA, linewidth=0.4)
            axes.set_yticks([])
            axes.spines["left"].set_visible(False)
        else:
            scatter(axes, x, y, markersize=2 if small or result.n > 1000 else 3)
            ends = np.array([x.min(), x.max()])
            axes.plot(
                ends, y.mean() + simple_slope(x, y) * (ends - x.mean()), color=colours.MODEL, linewidth=1.5
            )
            axes.set_ylim(y.min() - 0.06 * np.ptp(y), y.max() + 0.06 * np.ptp(y))
            axes.locator_params(nbins=3)
            axes.tick_params(labelleft=column == 0)
    for label, bottom, left in zip(names, grid[-1], grid[:, 0], strict=True):
        bottom.locator_params(axis="x", nbins=3)
        bottom.set_xlabel(wrapped(label, 14 if small else 18), size=8 if small else 9)
        left.set_ylabel(wrapped(label, 14 if small else 18), size=8 if small else 9)
    plot.align_ylabels()
    return plot

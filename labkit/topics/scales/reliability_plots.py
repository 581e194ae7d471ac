"""Draws each item's correlation with the rest of its scale."""

import numpy as np

from labkit.page import colours
from labkit.page.figure import Plot, new_plot, wrapped
from labkit.page.generics import picture
from labkit.topics.scales.reliability import Reliability
from labkit.topics.scales.reliability_words import alpha_equals


@picture.register
def plot_reliability(result: Reliability) -> Plot:
    r, words = result.table["item_rest_r"], result.labels
    plot, axes = new_plot(
        f"Each item's correlation with the total of the other items. Cronbach's {alpha_equals(result)}.",
        size=(6.6, min(1 + 0.35 * len(r), 14)),
    )
    axes.barh(range(len(r)), r, 0.6, color=np.where(r < 0, colours.REJECT, colours.MODEL))
    axes.axvline(0, color=colours.NULL, linewidth=1)
    axes.set_yticks(range(len(r)), [wrapped(words(item), 34, 2) for item in r.index])
    axes.set(xlabel="correlation with the other items", xlim=(min(-0.1, r.min() - 0.1), 1))
    axes.invert_yaxis()
    return plot

"""A test statistic against the values to expect if the null hypothesis is true."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from labkit.page import colours
from labkit.page.figure import Plot, new_plot
from labkit.page.wording import as_text, level, number, p_equals


@dataclass(frozen=True)
class Null:
    """A scipy distribution with its degrees of freedom, and its symbol in a picture and in a sentence."""

    distribution: Any
    symbol: str
    in_prose: str


def draw_null(axes: Axes, null: Null, alpha: float, right: float) -> float:
    """The distribution from 0 to `right`, with its rejection region. Returns the height to show."""
    density, critical, df = null.distribution.pdf, null.distribution.isf(alpha), null.distribution.args
    x = np.linspace(0, right, 800)[1:]
    label = f"{null.symbol}({', '.join(map(str, df))}), if the null hypothesis is true"
    axes.plot(x, density(x), color=colours.NULL, label=label)
    tail = np.linspace(critical, right, 300)
    label = f"rejection region: {null.symbol} above {number(critical)}, area {level(alpha)}"
    axes.fill_between(tail, density(tail), color=colours.REJECT, alpha=0.75, linewidth=0, label=label)
    axes.axvline(critical, color=colours.REJECT, linestyle="--", linewidth=1)
    axes.set(xlim=(0, right), xlabel=null.symbol, ylabel="density")
    return 1.15 * min(density(x).max(), 0.4 if df[0] == 1 else np.inf)  # with 1 df the curve has no top


def plot_against_null(null: Null, value: float, p: float, alpha: float) -> Plot:
    critical = float(null.distribution.isf(alpha))
    right = max(1.8 * critical, min(1.15 * value, 4 * critical))
    is_shown = value < right
    right = right if is_shown else 2.2 * critical
    place = "inside" if p < alpha else "short of"
    plot, axes = new_plot(
        f"The {null.in_prose} values to expect if the null hypothesis is true. "
        f"This sample's {null.in_prose} of {number(value)} is "
        f"{place} the rejection region, which begins at {number(critical)}."
        + " It lies beyond the right edge of the picture."
        * (not is_shown)
    )
    top = draw_null(axes, null, alpha, right)
    label = f"this sample\n{null.symbol} = {number(value)}\n{as_text(p_equals(p))}"
    if is_shown:
        tail = np.linspace(max(value, right / 800), right, 300)
        height = null.distribution.pdf(tail)
        hatched = {"facecolor": "none", "edgecolor": colours.MODEL, "hatch": "/////", "linewidth": 0}
        axes.fill_between(tail, height, label=f"p: the area beyond this {null.symbol}", **hatched)
        axes.plot([value] * 2, [0, 0.4 * top], color=colours.MODEL, marker="o", markevery=[1], clip_on=False)
    else:
        axes.plot(
            [0.88 * right, right],
            [0.4 * top] * 2,
            color=colours.MODEL,
            marker=">",
            markevery=[1],
            clip_on=False,
        )
    side = "right" if value > 0.85 * right else "left" if value < 0.12 * right else "center"
    box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.85, "boxstyle": "round,pad=0.2"}
    axes.text(
        min(value, 0.99 * right), 0.45 * top, label, color=colours.MODEL, ha=side, weight="bold", bbox=box
    )
    axes.set_ylim(0, top)
    axes.legend(loc="upper right", frameon=True, edgecolor="none", framealpha=0.95, fontsize=8.5)
    return plot

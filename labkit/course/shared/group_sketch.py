"""What the diagrams of group means share."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

import labkit as lk
from labkit.course.shared.sketch import arrow, label, sheet, tint
from labkit.page import colours
from labkit.page.figure import Plot, new_plot

# The invented memory study.
MEANS = {"control": 4, "drawing": 6, "testing": 11}
SCORES = {"Ana": 3, "Ben": 5, "Cal": 5, "Dev": 7, "Eve": 10, "Fay": 12}


def signed(value: float) -> str:
    return f"+{value:g}" if value > 0 else f"−{-value:g}"


def mean_bars(axes: Axes, means: Mapping[str, float], half_width: float = 0.25) -> None:
    places = np.arange(len(means))
    axes.hlines(list(means.values()), places - half_width, places + half_width, colours.MODEL, linewidth=3)
    axes.set_xticks(places, list(means))
    axes.set_xlim(-0.5, len(means) - 0.5)


def scores_by_group(caption: str, data: str, outcome: str, factor: str, ylabel: str) -> Plot:
    groups = lk.load(data).groupby(factor, observed=True)[outcome]
    plot, axes = new_plot(caption)
    random = np.random.RandomState(6)
    for place, (_, scores) in enumerate(groups):
        across = place + random.uniform(-0.15, 0.15, len(scores))
        axes.scatter(across, scores, s=18, color=colours.DATA, alpha=0.6, linewidths=0)
        label(axes, place + 0.24, scores.mean(), f"mean\n{scores.mean():.2f}", colours.MODEL, ha="left")
    mean_bars(axes, groups.mean().to_dict(), 0.2)
    axes.set(xlabel=factor, ylabel=ylabel, xlim=(-0.4, len(groups) - 0.35))
    return plot


def arrows_from(caption: str, start: float, start_name: str, arrow_name: str) -> Plot:
    """The invented means, each with an arrow to it from one dashed line."""
    plot, axes = new_plot(caption)
    axes.hlines(start, -0.5, 2.7, colours.NULL, "--", linewidth=1.3)
    label(axes, 2.75, start, f"{start_name}\n= {start:g}", colours.NULL, ha="left", weight="bold")
    mean_bars(axes, MEANS)
    for place, mean in enumerate(MEANS.values()):
        label(axes, place, mean + (0.55 if mean >= start else -0.6), f"mean = {mean}", colours.MODEL)
        if mean != start:
            arrow(axes, (place, start), (place, mean), colours.OTHER)
            words = f"{arrow_name} {signed(mean - start)}"
            label(axes, place + 0.06, (start + mean) / 2, words, colours.OTHER, ha="left")
    axes.set(ylabel="words remembered", xlim=(-0.5, 3.5), ylim=(2, 12.5))
    return plot


def coding_table(caption: str, heads: list[str], rows: list[list[str]], remark: str, remark_y: float) -> Plot:
    """A table whose codes are coloured, with a remark `remark_y` rows from the top."""
    height = 0.4 * len(rows) + 0.6
    plot, axes = sheet(caption, height=height)
    fills = {"1": colours.MODEL, "0": colours.DATA, "−1": colours.OTHER}
    for down, row in enumerate([heads, *rows]):
        for across, cell in enumerate(row):
            x, y = 0.7 + 1.2 * across, height - 0.3 - 0.4 * down
            if cell in fills:
                fill = tint(fills[cell], 0.12 if cell == "0" else 0.4)
                axes.fill_between([x - 0.55, x + 0.55], y - 0.18, y + 0.18, color=fill)
            label(axes, x, y, cell, weight="normal" if down else "bold")
    label(axes, 0.25 + 1.2 * len(heads), height - 0.3 - 0.4 * remark_y, remark, colours.NULL, ha="left")
    return plot

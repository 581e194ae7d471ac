"""A figure with a panel for each of several terms or coefficients, since each has its own units."""

import math

from matplotlib.axes import Axes

from labkit.page.figure import Plot, new_plot, wrapped

MOST_PANELS = 12


def panel_grid(titles: list[str], caption: str, height: float, plain: str = "") -> tuple[Plot, list[Axes]]:
    """Titled panels, up to three in a row, for the first few titles. `height` is a row's, in inches.

    `plain` is the caption for a report.
    """
    shown = titles[:MOST_PANELS]
    columns = 2 if len(shown) == 4 else min(3, len(shown))
    rows = math.ceil(len(shown) / columns)
    if len(titles) > MOST_PANELS:
        first = f" These are the first {MOST_PANELS} of {len(titles):,}."
        caption, plain = f"{caption}{first} For another, add its name to the call.", plain + first
    plot, grid = new_plot(
        caption,
        panels=columns,
        rows=rows,
        size=(6.6 if columns == 1 else 8.6, 0.5 + height * rows),
        squeeze=False,
    )
    plot.plain_caption = plain
    for axes, title in zip(grid.flat, shown, strict=False):
        axes.set_title(wrapped(title, 78 // columns, 2))
        axes.locator_params(axis="x", nbins=3 + 6 // columns)
    for axes in grid.flat[len(shown) :]:
        axes.remove()
    return plot, list(grid.flat[: len(shown)])

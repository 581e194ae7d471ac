"""What the diagrams are drawn with: a blank sheet, boxes, arrows, brackets and bars."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import FancyBboxPatch, Rectangle

from labkit.page import colours
from labkit.page.figure import Plot, new_plot

Point = tuple[float, float]
TEXT_SIZE = 10.5


def sheet(caption: str, width: float = 7.0, height: float = 2.4) -> tuple[Plot, Axes]:
    """A figure with no axes, whose units are inches from its bottom left."""
    plot, axes = new_plot(caption, size=(width, height))
    plot.set_layout_engine(None)
    axes.set(xlim=(0, width), ylim=(0, height), position=(0, 0, 1, 1))
    axes.set_axis_off()
    return plot, axes


def tint(colour: str, strength: float = 0.18) -> tuple[float, ...]:
    """A pale, solid version, on which dark text can be read."""
    return tuple(1 - strength * (1 - np.array(to_rgb(colour))))


def label(axes: Axes, x: float, y: float, words: str, colour: str = colours.INK, **style: Any) -> None:
    """Words centred on a point, unless `style` gives matplotlib's `ha` or `va`."""
    axes.text(x, y, words, **{"color": colour, "size": TEXT_SIZE, "ha": "center", "va": "center", **style})


def box(
    axes: Axes, centre: Point, size: Point, words: str = "", colour: str = colours.NULL, **style: Any
) -> None:
    """A rounded box on a sheet."""
    corner = centre[0] - size[0] / 2, centre[1] - size[1] / 2
    outline = "round,pad=0,rounding_size=0.08"
    axes.add_patch(FancyBboxPatch(corner, *size, outline, facecolor=tint(colour), edgecolor=colour, lw=1.4))
    label(axes, *centre, words, **style)


def arrow(axes: Axes, start: Point, end: Point, colour: str = colours.NULL, *, both: bool = False) -> None:
    heads = {"arrowstyle": "<|-|>" if both else "-|>", "color": colour, "lw": 1.5, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", end, start, arrowprops=heads, annotation_clip=False)


def bracket(
    axes: Axes,
    left: float,
    right: float,
    y: float,
    words: str,
    colour: str = colours.INK,
    *,
    below: bool = False,
) -> None:
    """A span on a sheet, with its words over it or under it."""
    away = -1 if below else 1
    axes.plot(
        [left, left, right, right], [y - 0.08 * away, y, y, y - 0.08 * away], color=colour, linewidth=1.3
    )
    label(axes, (left + right) / 2, y + 0.06 * away, words, colour, va="top" if below else "bottom")


def bar(
    axes: Axes,
    left: float,
    y: float,
    inches_a_unit: float,
    parts: Sequence[tuple[float, str, str]],
    height: float = 0.6,
) -> np.ndarray:
    """A bar on a sheet, cut into parts that are each an amount, words and a colour. Returns where the cuts fall."""
    cuts = left + inches_a_unit * np.cumsum([0, *(amount for amount, _, _ in parts)])
    for start, end, (_, words, colour) in zip(cuts, cuts[1:], parts, strict=False):
        part = Rectangle((start, y - height / 2), end - start, height, lw=1.2)
        axes.add_patch(part).set(facecolor=tint(colour, 0.35), edgecolor=colours.NULL)
        label(axes, (start + end) / 2, y, words)
    return cuts

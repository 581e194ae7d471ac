"""What an explorer draws on: fixed axes, painted once, and a few pens for everything that moves.

Each pen restyles one kept matplotlib artist and paints it at once. So later strokes cover earlier ones, and
nothing is left over from the last frame.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text
from matplotlib.transforms import offset_copy

from labkit.page import colours

Ticks = Sequence[float] | Mapping[float, str]
_LABEL_BOX = {"facecolor": "white", "edgecolor": "none", "alpha": 0.85, "pad": 1.5}
_HORIZONTAL, _VERTICAL = {"left": 1, "center": 0, "right": -1}, {"bottom": 1, "center": 0, "top": -1}


class Panel:
    def __init__(self, axes: Axes) -> None:
        self.axes = axes
        self._line, self._dots = Line2D([], [], solid_capstyle="butt"), Line2D([], [], linestyle="")
        self._shape, self._text = Polygon(np.zeros((3, 2))), Text(clip_on=False)
        for artist in (self._line, self._dots, self._shape, self._text):
            axes.add_artist(artist).set(animated=True, in_layout=False)
        self._dots.set_clip_on(False)
        self._keys: list[Line2D] = []

    # Fixed parts, set once.

    def frame(
        self,
        title: str,
        x: tuple[str, float, float],
        y: tuple[str, float, float],
        xticks: Ticks | None = None,
        yticks: Ticks | None = None,
        log: str = "",
    ) -> None:
        """Each axis is its label and limits. Ticks may map places to words; `log` is "x", "y" or "xy"."""
        self.axes.set(title=title, xlabel=x[0], ylabel=y[0])
        for letter, axis, limits, ticks in (
            ("x", self.axes.xaxis, x, xticks),
            ("y", self.axes.yaxis, y, yticks),
        ):
            if letter in log:
                self.axes.set(**{f"{letter}scale": "log"})
            if ticks is not None:
                words = ticks if isinstance(ticks, Mapping) else {tick: f"{tick:,g}" for tick in ticks}
                axis.set_ticks(list(words), list(words.values()))
            self.axes.set(**{f"{letter}lim": limits[1:]})
        self.axes.minorticks_off()

    def key(self, label: str, colour: str, style: Any = "-", marker: str = "") -> None:
        """Add an entry to the legend above the panel. Use style="" and marker="s" for a filled area."""
        self._keys.append(
            Line2D([], [], color=colour, linestyle=style, linewidth=1.5, marker=marker, label=label)
        )
        self.axes.legend(
            handles=self._keys,
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=len(self._keys),
            fontsize=8,
            borderaxespad=0.15,
            borderpad=0,
            columnspacing=0.9,
            handlelength=1.8,
            handletextpad=0.4,
        ).set_in_layout(False)

    # Pens.

    def line(self, x: Any, y: Any, colour: str, style: Any = "-", width: float = 2, alpha: float = 1) -> None:
        self._line.set_data(x, y)
        self._line.set_color(colour)
        self._line.set_linestyle(style)
        self._line.set_linewidth(width)
        self._line.set_alpha(alpha)
        self.axes.draw_artist(self._line)

    def segments(self, x0: Any, y0: Any, x1: Any, y1: Any, colour: str, **style: Any) -> None:
        """Many separate strokes at once."""
        x0, y0, x1, y1, gap = np.broadcast_arrays(*map(np.atleast_1d, (x0, y0, x1, y1, np.nan)))
        self.line(
            np.column_stack([x0, x1, gap]).ravel(), np.column_stack([y0, y1, gap]).ravel(), colour, **style
        )

    def across(self, y: float, colour: str, style: str = "--", width: float = 1.2) -> None:
        self.line(self.axes.get_xlim(), [y, y], colour, style, width)

    def upright(self, x: float, colour: str, style: str = "--", width: float = 1.2) -> None:
        self.line([x, x], self.axes.get_ylim(), colour, style, width)

    def slope(self, intercept: float, slope: float, colour: str, style: Any = "-", **more: Any) -> None:
        x = np.array(self.axes.get_xlim())
        self.line(x, intercept + slope * x, colour, style, **more)

    def dots(
        self,
        x: Any,
        y: Any,
        colour: str = colours.DATA,
        size: float | None = None,
        marker: str = "o",
        alpha: float | None = None,
    ) -> None:
        """By default, the more dots the smaller and fainter. One off the scale becomes an arrowhead at the edge."""
        x, y = np.broadcast_arrays(np.atleast_1d(x), np.atleast_1d(y))
        crowd = 0 if size else np.clip(np.log10(max(len(x), 1)) - 1.3, 0, 2)
        self._dots.set_color(colour)
        self._dots.set_alpha(alpha or (1 if size else 0.85 - 0.25 * crowd))
        self._dots.set_markeredgewidth(0)
        self._dots.set_markersize(size or 5 - 1.3 * crowd)
        (left, right), (bottom, top) = self.axes.get_xlim(), self.axes.get_ylim()
        shapes = np.select([x < left, x > right, y < bottom, y > top], ["<", ">", "v", "^"], marker)
        for shape in np.unique(shapes):
            self._dots.set_marker(str(shape))
            self._dots.set_data(x[shapes == shape].clip(left, right), y[shapes == shape].clip(bottom, top))
            self.axes.draw_artist(self._dots)

    def highlight(self, x: float, y: float, colour: str = colours.MODEL, marker: str = "o") -> None:
        """One value that matters, ringed in white."""
        self.dots(x, y, "white", 11.5, marker)
        self.dots(x, y, colour, 8.5, marker)

    def shape(self, x: Any, y: Any, colour: str, alpha: float = 1) -> None:
        """A filled polygon."""
        self._shape.set_xy(np.column_stack([x, y]))
        self._shape.set_facecolor(colour)
        self._shape.set_alpha(alpha)
        self.axes.draw_artist(self._shape)

    def area(self, x: Any, high: Any, colour: str, alpha: float = 1, low: Any = 0) -> None:
        """The area between two curves; by default, under one."""
        x, high, low = np.broadcast_arrays(x, high, low)
        self.shape(np.r_[x, x[::-1]], np.r_[high, low[::-1]], colour, alpha)

    def bars(self, edges: Any, heights: Any, colour: str, alpha: float = 1) -> None:
        """A histogram."""
        self.area(np.repeat(edges, 2)[1:-1], np.repeat(heights, 2), colour, alpha)

    def text(
        self,
        x: float,
        y: float,
        words: str,
        colour: str = colours.INK,
        anchor: str = "center center",
        *,
        gap: float = 4,
        bold: bool = False,
        size: float = 8.5,
        backed: bool = True,
    ) -> None:
        """Words whose `anchor`, such as "left bottom", is `gap` points from (x, y). Text is the slowest pen."""
        horizontal, vertical = anchor.split()
        (left, right), (bottom, top) = self.axes.get_xlim(), self.axes.get_ylim()
        shift = gap * _HORIZONTAL[horizontal], gap * _VERTICAL[vertical]
        self._text.set_transform(offset_copy(self.axes.transData, self.axes.get_figure(), *shift, "points"))  # type: ignore[arg-type]
        self._text.set_position((min(max(x, left), right), min(max(y, bottom), top)))
        self._text.set_text(words)
        self._text.set_color(colour)
        self._text.set_horizontalalignment(horizontal)  # type: ignore[arg-type]
        self._text.set_verticalalignment(vertical)  # type: ignore[arg-type]
        self._text.set_fontweight("bold" if bold else "normal")
        self._text.set_fontsize(size)
        self._text.set_bbox(_LABEL_BOX if backed else None)
        self.axes.draw_artist(self._text)

    def note(self, words: str, colour: str = colours.INK, corner: str = "right top", **style: Any) -> None:
        """Words in a corner, such as "left top", or in the "center center"."""
        horizontal, vertical = corner.split()
        place = (1 - _HORIZONTAL[horizontal]) / 2, (1 - _VERTICAL[vertical]) / 2
        x, y = self.axes.transData.inverted().transform(self.axes.transAxes.transform(place))
        self.text(x, y, words, colour, corner, **style)

    def side_with_room(self, x: float) -> str:
        """The horizontal anchor that keeps a label at x inside the panel."""
        across = self.axes.transAxes.inverted().transform(self.axes.transData.transform((x, 1)))[0]
        return "right" if across > 0.6 else "left"

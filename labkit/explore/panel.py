"""The pens with which an explorer draws everything that moves. Each writes SVG; later strokes cover earlier ones."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache, wraps
from html import escape
from itertools import groupby
from typing import Any, Concatenate, ParamSpec

import numpy as np
from matplotlib.markers import MarkerStyle

from labkit.explore.axes import Background, writable
from labkit.page import colours

FINE = 10  # paths are written in whole tenths of a point, which is quicker and shorter than decimals
_FAR = 1e6
_DASHES: dict[str, tuple[float, ...]] = {
    "-": (),
    "--": (3.7, 1.6),
    ":": (1, 1.65),
    "-.": (6.4, 1.6, 1, 1.6),
}  # in line widths
_HORIZONTAL, _VERTICAL = {"left": 1, "center": 0, "right": -1}, {"bottom": 1, "center": 0, "top": -1}
_TEXT_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
_LAYERS_OF_DOTS = 4  # one path is one coat of ink, so a crowd takes several to look darker where it is dense

Arguments = ParamSpec("Arguments")


def pen(
    draw: Callable[Concatenate["Panel", Arguments], None],
) -> Callable[Concatenate["Panel", Arguments], None]:
    """A panel that is not shown costs nothing to draw on."""

    @wraps(draw)
    def if_shown(panel: "Panel", /, *unnamed: Arguments.args, **named: Arguments.kwargs) -> None:
        if panel.is_shown:
            draw(panel, *unnamed, **named)

    return if_shown


class Panel:
    """What an explorer's `draw` is given: a clean sheet over one background, for one frame."""

    def __init__(self, background: Background, stops: Mapping[str, Sequence[Any]], is_alone: bool) -> None:
        self.xlim, self.ylim = background.xlim, background.ylim
        self.is_shown, self.is_alone = bool(background.svg), is_alone
        self._background, self._stops = background, stops
        across, down = background.across(self.xlim), background.down(self.ylim)
        self._corners = np.array([[across[0], down[1]], [across[1], down[0]]])  # top left and bottom right
        self._strokes: list[tuple[bool, str]] = []  # each with whether the axes clip it

    def svg(self) -> str:
        box = [round(FINE * side) for side in self._background.box]
        clip = '<svg x="{0}" y="{1}" width="{2}" height="{3}" viewBox="{0} {1} {2} {3}">'.format(*box)
        runs = []
        for is_clipped, strokes in groupby(self._strokes, key=lambda stroke: stroke[0]):
            run = "".join(stroke for _, stroke in strokes)
            runs.append(f"{clip}{run}</svg>" if is_clipped else run)
        return f'<g transform="scale({1 / FINE})" stroke-linejoin="round">{"".join(runs)}</g>'

    def points(self, x: Any, y: Any) -> np.ndarray:
        """Where values fall in the picture, in points from its top left: a row each."""
        across, down = self._background.across(x), self._background.down(y)
        points = np.empty((len(down) if len(across) == 1 else len(across), 2))
        points[:, 0], points[:, 1] = across, down
        return points

    def _inside(self, points: np.ndarray) -> np.ndarray:
        return np.minimum(np.maximum(points, self._corners[0]), self._corners[1])

    def _add_path(self, x: Any, y: Any, ink: str) -> None:
        """Through the points in turn, lifting the pen at a missing one."""
        points = self.points(x, y)
        is_real = _is_real(points)
        follows_another = np.concatenate([[False], is_real])[:-1][is_real]
        points = points[is_real]
        path = _filled_in([" %d %d" if each else "M%d %d" for each in follows_another.tolist()], points)
        needs_clip = bool((self._inside(points) != points).any())  # a clip is slow to paint
        self._strokes.append((needs_clip, f'<path d="{path}" {ink}/>'))

    @pen
    def line(self, x: Any, y: Any, colour: str, style: Any = "-", width: float = 2, alpha: float = 1) -> None:
        """`style` is one of matplotlib's."""
        dashes = _DASHES[style] if isinstance(style, str) else style[1]
        ink = f'fill="none" stroke="{colour}" stroke-width="{FINE * width:.0f}" stroke-opacity="{alpha:.2g}"'
        if dashes:
            ink += f' stroke-dasharray="{" ".join(f"{FINE * width * dash:.0f}" for dash in dashes)}"'
        self._add_path(x, y, ink)

    @pen
    def segments(self, x0: Any, y0: Any, x1: Any, y1: Any, colour: str, **style: Any) -> None:
        """Many separate strokes at once."""
        x0, y0, x1, y1, gap = np.broadcast_arrays(*map(np.atleast_1d, (x0, y0, x1, y1, np.nan)))
        self.line(np.column_stack([x0, x1, gap]), np.column_stack([y0, y1, gap]), colour, **style)

    def across(self, y: float, colour: str, style: str = "--", width: float = 1.2) -> None:
        self.line(self.xlim, [y, y], colour, style, width)

    def upright(self, x: float, colour: str, style: str = "--", width: float = 1.2) -> None:
        self.line([x, x], self.ylim, colour, style, width)

    def slope(self, intercept: float, slope: float, colour: str, style: Any = "-", **more: Any) -> None:
        x = np.array(self.xlim)
        self.line(x, intercept + slope * x, colour, style, **more)

    @pen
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
        points = self.points(x, y)
        crowd = 0 if size else min(max(math.log10(max(len(points), 1)) - 1.3, 0), 2)
        alpha = alpha or (1 if size else 0.85 - 0.25 * crowd)
        width = round(FINE * (size or 5 - 1.3 * crowd))
        points = points[_is_real(points)]
        inside = self._inside(points)
        by_shape = {marker: inside}
        if (inside != points).any():
            across, down = (points - inside).T
            shapes = np.select([across < 0, across > 0, down > 0, down < 0], ["<", ">", "v", "^"], marker)
            by_shape = {shape: inside[shapes == shape] for shape in sorted(set(shapes.tolist()))}
        layers = _LAYERS_OF_DOTS if alpha < 1 else 1
        for shape, places in by_shape.items():
            ink = f'fill="{colour}" fill-opacity="{alpha:.2g}"'
            if shape == "o":
                ink = f'stroke="{colour}" stroke-width="{width}" stroke-linecap="round" stroke-opacity="{alpha:.2g}"'
            for layer in range(min(layers, len(places))):
                chosen = places[layer::layers]
                path = _filled_in([f"M%d %d{_outline(shape, width)}"] * len(chosen), chosen)
                self._strokes.append((False, f'<path d="{path}" {ink}/>'))

    def highlight(self, x: float, y: float, colour: str = colours.MODEL, marker: str = "o") -> None:
        """One value that matters, in a clear ring."""
        self.dots(x, y, colours.PAPER, 11.5, marker)
        self.dots(x, y, colour, 8.5, marker)

    @pen
    def handle(
        self, x: float, y: float, colour: str, **tracks: Callable[[np.ndarray], tuple[Any, Any]]
    ) -> None:
        """A ring that can be dragged. Each keyword is a slider, and gives the ring's x and y at that slider's stops.

        The browser only moves each slider to the stop that is nearest to the pointer.
        """
        ((left, top),) = FINE * self._inside(self.points(x, y))
        if math.isnan(left + top):
            return
        stops = {name: self.points(*track(np.array(self._stops[name]))) for name, track in tracks.items()}
        places = json.dumps(
            {name: np.fmax(np.fmin(each, _FAR), -_FAR).round(1).tolist() for name, each in stops.items()}
        )
        ring = f'r="75" fill="{colour}" fill-opacity=".2" stroke="{colour}" stroke-width="15"'
        self._strokes.append(
            (
                False,
                f'<g class="labkit-handle" transform="translate({left:.0f} {top:.0f})" data-tracks=\'{places}\'>'
                f'<circle r="170" opacity="0"/><circle {ring}/></g>',
            )
        )

    @pen
    def shape(self, x: Any, y: Any, colour: str, alpha: float = 1) -> None:
        """A filled polygon."""
        self._add_path(x, y, f'fill="{colour}" fill-opacity="{alpha:.2g}"')

    @pen
    def area(self, x: Any, high: Any, colour: str, alpha: float = 1, low: Any = 0) -> None:
        """The area between two curves; by default, under one."""
        x, high, low = np.broadcast_arrays(x, high, low)
        self.shape(np.concatenate([x, x[::-1]]), np.concatenate([high, low[::-1]]), colour, alpha)

    @pen
    def bars(self, edges: Any, heights: Any, colour: str, alpha: float = 1) -> None:
        """A histogram."""
        self.shape(np.repeat(edges, 2), np.concatenate([[0], np.repeat(heights, 2), [0]]), colour, alpha)

    @pen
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
        """Words whose `anchor`, such as "left bottom", is `gap` points from (x, y)."""
        horizontal, vertical = anchor.split()
        ((left, middle),) = self._inside(self.points(x, y)).tolist()
        if math.isnan(left + middle):
            return
        lines = writable(words).split("\n")
        left += gap * _HORIZONTAL[horizontal]
        middle -= (gap + 0.6 * size * len(lines)) * _VERTICAL[vertical]
        first_baseline = middle - 0.6 * size * (len(lines) - 1) + 0.35 * size
        style = f'fill="{colour}" font-size="{FINE * size:.0f}" text-anchor="{_TEXT_ANCHORS[horizontal]}"'
        if bold:
            style += ' font-weight="bold"'
        if backed:
            style += f' stroke="{colours.PAPER}" stroke-width="30" stroke-opacity=".9" paint-order="stroke"'
        for place, line in enumerate(lines):
            at = f'x="{FINE * left:.0f}" y="{FINE * (first_baseline + 1.2 * size * place):.0f}"'
            self._strokes.append((False, f"<text {at} {style}>{escape(line)}</text>"))

    def note(self, words: str, colour: str = colours.INK, corner: str = "right top", **style: Any) -> None:
        """Words in a corner, such as "left top", or in the "center center"."""
        horizontal, vertical = corner.split()
        left, top, width, height = self._background.box
        place = left + width * (1 - _HORIZONTAL[horizontal]) / 2, top + height * (1 + _VERTICAL[vertical]) / 2
        x, y = self._background.to_points.inverted().transform(place)
        self.text(x, y, words, colour, corner, **style)

    def side_with_room(self, x: float) -> str:
        """The horizontal anchor that keeps a label at x inside the panel."""
        left, _, width, _ = self._background.box
        return "right" if self.points(x, self.ylim[0])[0, 0] > left + 0.6 * width else "left"


def _is_real(points: np.ndarray) -> np.ndarray:
    return ~(np.isnan(points[:, 0]) | np.isnan(points[:, 1]))


def _filled_in(steps: list[str], points: np.ndarray) -> str:
    """A path, from a template for each point."""
    places = np.rint(FINE * np.minimum(np.maximum(points, -_FAR), _FAR)).astype(int)
    return "".join(steps) % tuple(places.ravel().tolist())


@cache
def _outline(marker: str, width: int) -> str:
    """One of matplotlib's markers, as a path from its centre. A circle is a stroke of no length with round ends."""
    if marker == "o":
        return "h0"
    style = MarkerStyle(marker)
    corners = np.rint(
        style.get_transform().transform(np.asarray(style.get_path().vertices)[:-1]) * [width, -width]
    )
    return "m" + " ".join(f"{step:.0f}" for step in np.diff(corners, axis=0, prepend=0).ravel()) + "z"

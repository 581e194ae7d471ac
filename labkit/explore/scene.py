"""An explorer without its widgets: a pure function from the controls' values to a picture and its numbers."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

import matplotlib
import resvg_py

from labkit.explore.axes import Background, lay_out
from labkit.explore.panel import Panel
from labkit.page.wording import as_html, as_text

FONT = "DejaVu Sans"  # matplotlib's own, by which the fixed parts are laid out
STILL_PIXELS = {True: 660, False: 880}  # across, for one panel and for several


@dataclass(frozen=True)
class ReadOut:
    """Up to five labelled numbers, and a sentence or two that describe the picture. Both take markup."""

    numbers: Mapping[str, str]
    sentence: str

    def html(self) -> str:
        numbers = "".join(
            f"<div><span>{as_html(label)}</span> <b>{as_html(value)}</b></div>"
            for label, value in self.numbers.items()
        )
        return f'<div class="labkit-numbers">{numbers}</div><p>{as_html(self.sentence)}</p>'

    def text(self) -> str:
        numbers = "; ".join(f"{label}: {value}" for label, value in self.numbers.items())
        return as_text(f"{numbers}\n{self.sentence}")


@dataclass(frozen=True)
class FirstPanel:
    """What goes with the first panel when it is shown alone."""

    controls: Sequence[str]
    read_out: Callable[[Any], ReadOut]


@dataclass(frozen=True, eq=False)
class Scene:
    """`shown`, below, is how many of the panels are in the picture."""

    compute: Callable[..., Any]  # from the controls' values to a state
    widths: tuple[float, ...]
    set_up: Callable[..., None]  # the fixed axes
    draw: Callable[..., None]  # from a state to strokes
    read_out: Callable[[Any], ReadOut]
    first_panel: FirstPanel | None
    stops: Mapping[str, Sequence[Any]]

    @property
    def is_random(self) -> bool:
        return "seed" in inspect.signature(self.compute).parameters

    def state(self, positions: Sequence[int], seed: int | None) -> Any:
        """The numbers when each control is at this position among its stops."""
        values = {name: stops[at] for (name, stops), at in zip(self.stops.items(), positions, strict=True)}
        return self.compute(**values) if seed is None else self.compute(**values, seed=seed)

    def words(self, state: Any, shown: int) -> ReadOut:
        return (self.first_panel if shown == 1 and self.first_panel else self).read_out(state)

    def backgrounds(self, shown: int) -> tuple[Background, ...]:
        return lay_out(self.widths, self.set_up, shown)[:shown]

    def strokes(self, state: Any, shown: int) -> list[str]:
        """The SVG that goes over each background."""
        panels = [Panel(each, self.stops, shown == 1) for each in lay_out(self.widths, self.set_up, shown)]
        self.draw(state, *panels)
        return [panel.svg() for panel in panels[:shown]]

    def frame(self, state: Any, shown: int) -> dict[str, Any]:
        """A picture and its numbers, which travel together so that they always agree."""
        return {"strokes": self.strokes(state, shown), "words": self.words(state, shown).html()}

    def still(self, state: Any, shown: int) -> bytes:
        """A frame as a PNG, which is the only kind of picture that an untrusted notebook will show."""
        backgrounds = self.backgrounds(shown)
        *lefts, width = accumulate((each.size[0] for each in backgrounds), initial=0)
        panels = "".join(
            f'<g transform="translate({left})">{background.svg}{strokes}</g>'
            for left, background, strokes in zip(lefts, backgrounds, self.strokes(state, shown), strict=True)
        )
        svg = (
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'viewBox="0 0 {width} {backgrounds[0].size[1]}" font-family="{FONT}">{panels}</svg>'
        )
        fonts = Path(matplotlib.get_data_path(), "fonts", "ttf")
        return bytes(
            resvg_py.svg_to_bytes(
                svg,
                background="#FFFFFF",
                width=STILL_PIXELS[shown == 1] * 3 // 2,
                skip_system_fonts=True,
                font_files=[str(fonts / name) for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")],
            )
        )

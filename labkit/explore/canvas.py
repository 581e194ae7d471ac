"""An explorer's picture: one kept figure, whose moving parts are repainted over a saved background."""

import gc
import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from io import BytesIO
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from PIL import Image

from labkit.explore.panel import Panel
from labkit.page.figure import DPI, course_style

WIDTH, HEIGHT = 880, 280  # on screen; with its controls it fits JupyterLab on a 1366 × 768 laptop


_renderer = lru_cache(maxsize=1)(RendererAgg)
_unpacked = lru_cache(maxsize=1)(zlib.decompress)


class SharedAgg(FigureCanvasAgg):
    """A renderer takes 8 MB, and explorers are painted one at a time, so they all use the same one."""

    def get_renderer(self) -> RendererAgg:
        self.renderer = _renderer(*self.get_width_height(physical=True), self.figure.dpi)
        return self.renderer


class Canvas:
    def __init__(self, widths: Sequence[float], set_up: Callable[..., None], sharpness: float) -> None:
        with course_style():
            figure = Figure((WIDTH / DPI, HEIGHT / DPI), DPI * sharpness, layout="constrained")
            self.agg = SharedAgg(figure)
            all_axes = figure.subplots(1, len(widths), squeeze=False, width_ratios=widths)[0]
            self.panels = [Panel(axes) for axes in all_axes]
            set_up(*self.panels)
            for axes in all_axes:  # leave a line for the legends
                axes.set_title(axes.get_title("left"), pad=17 if any(a.get_legend() for a in all_axes) else 6)
            figure.get_layout_engine().set(w_pad=0.08, h_pad=0.06)  # type: ignore[union-attr, call-arg]
            self.agg.draw()
        self.background = zlib.compress(self.agg.buffer_rgba(), 1)  # 4 MB, nearly all of it white

    def paint(self, draw: Callable[..., None], state: Any) -> None:
        self.agg.get_renderer().buffer_rgba().cast("B")[:] = _unpacked(self.background)
        draw(state, *self.panels)

    def png(self, *, small: bool = False) -> bytes:
        """Quick to make for a moving slider, or small for keeping in a notebook."""
        pixels = self.agg.buffer_rgba()
        image = Image.frombuffer("RGBA", self.agg.get_width_height(physical=True), pixels)
        buffer = BytesIO()
        image.convert("RGB").save(buffer, "png", compress_level=6 if small else 1)
        return buffer.getvalue()


@lru_cache(maxsize=5)
def kept_canvas(widths: tuple[float, ...], set_up: Callable[..., None], sharpness: float) -> Canvas:
    """A kernel never forgets a widget, so explorers borrow their canvases and only the latest few are kept."""
    if kept_canvas.cache_info().currsize == kept_canvas.cache_info().maxsize:
        gc.collect()  # a figure refers to itself, so a dropped one keeps its megabytes until now
    return Canvas(widths, set_up, sharpness)

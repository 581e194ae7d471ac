"""The frame that every explorer shares. It owns the widgets, the layout and the updating.

An explorer supplies four functions: `compute` (its controls' values to its numbers), `set_up` (fixed axes),
`draw` (numbers to picture) and `read_out` (numbers to words).
"""

import inspect
from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from labkit.explore.canvas import WIDTH, kept_canvas
from labkit.explore.controls import Control
from labkit.page.calls import require_names, with_plain_refusals
from labkit.page.errors import require_whole
from labkit.page.figure import SHARPNESS
from labkit.page.wording import as_html, as_text, escape

_USUAL_LABEL = 24  # letters that fit beside a slider


def style_and_script(*files: str) -> widgets.Output:
    """An unseen widget that adds these files to the page. Only an Output widget may run a script."""
    html = "".join(Path(__file__).with_name(file).read_text(encoding="utf-8") for file in files)
    page = {"output_type": "display_data", "data": {"text/html": html}, "metadata": {}}
    return widgets.Output(outputs=(page,), layout={"display": "none"})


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


@with_plain_refusals
class Explorer(widgets.VBox):
    """`controls` maps each name to its widget, and `state` holds the numbers now shown.

    If `compute` takes a `seed`, there is a "New sample" button, and the seed changes only when it is pressed.
    `presets` names the settings worth showing to a class.
    """

    def __init__(
        self,
        title: str,
        *,
        controls: Mapping[str, Control],
        compute: Callable[..., Any],
        widths: Sequence[float],
        set_up: Callable[..., None],
        draw: Callable[..., None],
        read_out: Callable[[Any], ReadOut],
        presets: Mapping[str, Mapping[str, Any]],
        start: Mapping[str, Any],
        seed: int = 1,
    ) -> None:
        is_random = "seed" in inspect.signature(compute).parameters
        require_names("This explorer", start, [*controls, "seed"] if is_random else controls)
        self.title, self.presets = title, presets
        self.seed = require_whole("seed", start.get("seed", seed), 0, 2**32) if is_random else None
        self.start = {
            name: each.require(name, start.get(name, each.start)) for name, each in controls.items()
        }
        self._first_seed, self._usual_seed = self.seed, seed if is_random else None
        self._usual = {name: each.start for name, each in controls.items()}
        self.sharpness: float = SHARPNESS
        self._compute, self._draw, self._read_out = compute, draw, read_out
        self._widths, self._set_up = tuple(widths), set_up
        self._is_paused = False

        self.controls: dict[str, widgets.Widget] = {}
        self.cells: dict[str, widgets.VBox] = {}  # each control with the marks under it
        for name, control in controls.items():
            in_presets = [preset[name] for preset in (self._usual, *presets.values()) if name in preset]
            self.controls[name], extras = control.build(self.start[name], in_presets)
            self.controls[name].observe(self._on_change, "value")
            self.cells[name] = widgets.VBox([self.controls[name], *extras])
            if max(len(each.label) for each in controls.values()) > _USUAL_LABEL:
                self.cells[name].add_class("labkit-long-label")
        self.new_sample = widgets.Button(description="New sample", tooltip="Draw a new random sample")
        self.new_sample.on_click(self._on_new_sample)
        self.picture = widgets.Image(format="png").add_class("labkit-picture")
        self.words = widgets.HTML().add_class("labkit-read-out")
        heading = [widgets.HTML(f"<b>{escape(title)}</b>"), *([self.new_sample] if is_random else [])]
        super().__init__(
            [
                widgets.HBox(heading).add_class("labkit-heading"),
                widgets.GridBox(list(self.cells.values())).add_class("labkit-controls"),
                self.picture,
                self.words,
                style_and_script("frame.html"),
            ]
        )
        self.add_class("labkit-explorer")
        self.update()

    def update(self) -> None:
        values = {name: control.value for name, control in self.controls.items()}
        self.state = self._compute(**values, **({} if self.seed is None else {"seed": self.seed}))
        self.picture.value = self._png()
        self.read_out = self._read_out(self.state)
        self.words.value = self.read_out.html()

    def _png(self, *, small: bool = False) -> bytes:
        canvas = kept_canvas(self._widths, self._set_up, self.sharpness)
        canvas.paint(self._draw, self.state)
        return canvas.png(small=small)

    def set(self, **values: Any) -> None:
        """Move several controls, and redraw once."""
        require_names("This explorer", values, self.controls)
        self._is_paused = True
        try:
            for name, value in values.items():
                self.controls[name].value = value
        finally:
            self._is_paused = False
        self.update()

    def restart(self) -> None:
        """Go back to the first settings and the first sample."""
        self.seed = self._first_seed
        self.set(**self.start)

    def show_preset(self, name: str) -> None:
        """A preset's name is true of the usual settings and sample, so all that it leaves out goes back to those."""
        self.seed = self._usual_seed
        self.set(**{**self._usual, **self.presets[name]})

    def _on_change(self, change: object = None) -> None:
        if self._is_paused:
            return
        try:
            self.update()
        except Exception as error:
            # Jupyter hides an error in a callback, which would leave the old numbers looking current.
            self.words.value = f'<p role="alert">The picture is out of date. {escape(error)}</p>'
            raise

    def _on_new_sample(self, button: object) -> None:
        self.seed = (self.seed or 0) + 1
        self._on_change()

    def __repr__(self) -> str:
        # ipywidgets leaves `label` empty for a slider that starts at its first stop.
        chosen = {name: control.options[control.index] for name, control in self.controls.items()}
        settings = ", ".join(
            f"{name} = {option if isinstance(option, str) else option[0]}" for name, option in chosen.items()
        )
        return f"{self.title} ({settings})\n{self.read_out.text()}"

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # With no kernel running, a reader still gets the picture, and nbval the numbers.
        still = {"image/png": b64encode(self._png(small=True)).decode(), "text/plain": repr(self)}
        return super()._repr_mimebundle_(**options) | still, {"image/png": {"width": WIDTH}}

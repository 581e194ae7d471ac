"""Explorers on a lecture screen, one at a time, with presets, a hidden result and sliders that play.

The stage rearranges each explorer's own widgets, so a demo shows exactly what the lesson does.
"""

from collections.abc import Callable, Sequence
from functools import partial

import ipywidgets as widgets

from labkit.explore.frame import Explorer
from labkit.explore.screen import web_file
from labkit.page.wording import escape

SWEEP_SECONDS = 10  # for a slider with many stops
LONGEST_STEP_SECONDS = 0.8


def _button(label: str, action: Callable[[], None], css_class: str, tooltip: str = "") -> widgets.Button:
    button = widgets.Button(description=label, tooltip=tooltip).add_class(css_class)
    button.on_click(lambda _: action())
    return button


class Player(widgets.Box):
    """Sweeps one slider at a time. The browser asks for each step once it has shown the last, so none can queue."""

    def __init__(self) -> None:
        self.slider: widgets.SelectionSlider | None = None
        self.buttons: dict[widgets.SelectionSlider, widgets.Button] = {}
        self._steps = 0
        self._cue = widgets.HTML()
        super().__init__([self._cue, _button("Step", self.step, "labkit-step")], layout={"display": "none"})

    def button_for(self, slider: widgets.SelectionSlider) -> widgets.Button:
        self.buttons[slider] = _button(
            "Play", partial(self.toggle, slider), "labkit-play", slider.description
        )
        return self.buttons[slider]

    def toggle(self, slider: widgets.SelectionSlider) -> None:
        """Play to the slider's end from where it is, or from its first stop if it is at the end."""
        was_playing = self.slider is slider
        self.stop()
        if not was_playing:
            self.slider, self.buttons[slider].description = slider, "Stop"
            self._move(slider, (slider.index + 1) % len(slider.options))

    def step(self) -> None:
        if self.slider is not None:
            self._move(self.slider, min(self.slider.index + 1, len(self.slider.options) - 1))

    def stop(self) -> None:
        if self.slider is not None:
            self.buttons[self.slider].description = "Play"
        self.slider = None

    def _move(self, slider: widgets.SelectionSlider, index: int) -> None:
        slider.index = index
        if index == len(slider.options) - 1:
            self.stop()
            return
        self._steps += 1
        seconds = min(SWEEP_SECONDS / len(slider.options), LONGEST_STEP_SECONDS)
        self._cue.value = f'<i class="labkit-cue" data-step="{self._steps}" data-seconds="{seconds}"></i>'


class Stage(widgets.VBox):
    """`tabs` choose among `explorers`, and `presets` holds the buttons of each, by name."""

    def __init__(self, explorers: Sequence[Explorer]) -> None:
        self.explorers, self.player = list(explorers), Player()
        self.tabs = [
            _button(str(place + 1), partial(self.choose, place), "labkit-tab", explorer.title)
            for place, explorer in enumerate(explorers)
        ]
        self.hide = _button("Hide result", self._toggle_result, "labkit-hide")
        self.presets = [self._preset_buttons(explorer) for explorer in explorers]
        self._scenes = [self._scene(*pair) for pair in zip(explorers, self.presets, strict=True)]
        self._title = widgets.HTML().add_class("labkit-title")
        self._current = widgets.Box().add_class("labkit-current")
        bar = widgets.HBox([*self.tabs, self._title, self.hide]).add_class("labkit-bar")
        html = {"output_type": "display_data", "data": {"text/html": web_file("stage.html")}, "metadata": {}}
        page = widgets.Output(outputs=(html,), layout={"display": "none"})
        super().__init__([bar, self._current, self.player, page])
        self.add_class("labkit-explorer").add_class("labkit-stage")
        self.choose(0)

    def choose(self, place: int) -> None:
        self.player.stop()
        explorer = self.explorers[place]
        for tab in self.tabs:
            (tab.add_class if tab is self.tabs[place] else tab.remove_class)("labkit-chosen")
        self._title.value = f"<h1>{escape(explorer.title)}</h1>"
        self._current.children = [self._scenes[place]]

    def _preset_buttons(self, explorer: Explorer) -> dict[str, widgets.Button]:
        def jump(move: Callable[[], None]) -> None:
            self.player.stop()
            move()

        moves: dict[str, Callable[[], None]] = {"Start": explorer.restart}
        moves |= {name: partial(explorer.show_preset, name) for name in explorer.presets}
        return {name: _button(name, partial(jump, move), "labkit-preset") for name, move in moves.items()}

    def _scene(self, explorer: Explorer, presets: dict[str, widgets.Button]) -> widgets.VBox:
        new_sample = [] if explorer.seed is None else [explorer.new_sample.add_class("labkit-new-sample")]
        rows = []
        for name, control in explorer.controls.items():
            play = [self.player.button_for(control)] if isinstance(control, widgets.SelectionSlider) else []
            rows.append(widgets.HBox([explorer.cells[name], *play]))
        return widgets.VBox(
            [
                widgets.HBox([*presets.values(), *new_sample]).add_class("labkit-bar"),
                widgets.GridBox(rows).add_class("labkit-controls"),
                widgets.VBox([explorer.screen]).add_class("labkit-result"),
            ]
        ).add_class("labkit-scene")

    def _toggle_result(self) -> None:
        is_hiding = self.hide.description == "Hide result"
        (self.add_class if is_hiding else self.remove_class)("labkit-hidden")
        self.hide.description = "Show result" if is_hiding else "Hide result"

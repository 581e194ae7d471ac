"""Explorers on a lecture screen, one at a time, with presets, a hidden result and sliders that play.

The stage rearranges each explorer's own widgets, so a demo shows exactly what the lesson does. Its buttons and keys act
in the browser (stage.js), at once and in the order pressed. Only "Show more" needs the kernel.
"""

from collections.abc import Sequence
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from labkit.explore.frame import Explorer
from labkit.explore.screen import web_file


def distinct(titles: Sequence[str]) -> list[str]:
    """A lesson may open the same explorer twice, with other settings."""
    return [
        title
        if titles.count(title) == 1
        else f"{title} ({titles[:place].count(title) + 1} of {titles.count(title)})"
        for place, title in enumerate(titles)
    ]


def _presets(explorer: Explorer) -> list[dict[str, Any]]:
    """Where "Start" and each preset leave the controls and the sample, found by visiting them."""

    def settings(name: str) -> dict[str, Any]:
        positions = [control.index for control in explorer.controls.values()]
        return {"name": name, "positions": positions, "seed": explorer.seed}

    presets = []
    for name in explorer.presets:
        explorer.show_preset(name)
        presets.append(settings(name))
    explorer.restart()
    explorer.show_panels(explorer.panels)  # which hides again any control that a preset brought out
    return [settings("Start"), *presets]


def _tab(title: str, explorer: Explorer) -> dict[str, Any]:
    presets = _presets(explorer)
    controls = [
        {
            "model": control,
            "cell": explorer.cells[name],
            "can_play": isinstance(control, widgets.SelectionSlider),
            "is_needed": name in explorer.in_use,
        }
        for name, control in explorer.controls.items()
    ]
    return {
        "title": title,
        "presets": presets,
        "controls": controls,
        "screen": explorer.screen,
        "first_panels": explorer.panels,
        "all_panels": len(explorer.scene.widths),
    }


class Stage(anywidget.AnyWidget):
    """`tabs` tells the browser all that it needs of each of `explorers`."""

    _esm = web_file("stage.js")
    _css = web_file("stage.css")

    tabs = traitlets.List[dict[str, Any]]().tag(sync=True, **widgets.widget_serialization)

    def __init__(self, explorers: Sequence[Explorer]) -> None:
        self.explorers = list(explorers)
        titles = distinct([explorer.title for explorer in explorers])
        super().__init__(tabs=list(map(_tab, titles, explorers)))
        self.on_msg(self._show_panels)

    def _show_panels(self, stage: object, request: dict[str, int], buffers: object) -> None:
        self.explorers[request["place"]].show_panels(request["panels"])

    def __repr__(self) -> str:
        return "\n".join(tab["title"] for tab in self.tabs)

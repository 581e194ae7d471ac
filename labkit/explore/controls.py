"""The controls that an explorer can ask the frame for."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import ipywidgets as widgets
import numpy as np

from labkit.page.errors import LabkitError, listing
from labkit.page.wording import escape, level
from labkit.topics.power.power import CONVENTIONAL_F2


def steps(low: float, high: float, step: float) -> list[float]:
    """Evenly spaced stops, from low to high inclusive."""
    return [round(low + step * position, 10) + 0 for position in range(round((high - low) / step) + 1)]


def sizes(low: int, high: int) -> list[int]:
    """Round sample sizes, closer together where one more person matters most."""
    round_numbers = [10, 12, 15, 18, 20, 25, 30, 35, 40, 45, 50, 60, 70, 80, 90]
    stops = [*range(1, 10), *(size * 10**power for power in range(6) for size in round_numbers)]
    return sorted({low, high, *(size for size in stops if low < size < high)})


@dataclass(frozen=True)
class Slider:
    """A number chosen from `stops`. `marks` are words to put under some of them."""

    label: str
    stops: Sequence[float]
    start: float
    write: Callable[[Any], str] = "{:,g}".format
    marks: Mapping[float, str] = field(default_factory=dict)
    marks_note: str = ""

    def require(self, name: str, value: Any) -> Any:
        is_whole = all(isinstance(stop, int) for stop in self.stops)
        low, high = min(self.stops), max(self.stops)
        if not isinstance(value, Real) or not low <= float(value) <= high or (is_whole and float(value) % 1):
            kind = "a whole number" if is_whole else "a number"
            raise LabkitError(f"{name} must be {kind} from {low:g} to {high:g} here, but it is {value!r}.")
        return int(float(value)) if is_whole else float(value)

    def stops_with(self, also: Sequence[Any]) -> list[Any]:
        """A value that is asked for takes the place of any stop that would be written the same."""
        asked = {*self.marks, *also}
        taken = set(map(self.write, asked))
        return sorted(asked | {stop for stop in self.stops if self.write(stop) not in taken})

    def _labels(self, stops: Sequence[Any]) -> list[str]:
        """Stops that would be written alike, such as a mark and a value beside it, get the digits that part them."""
        labels = [self.write(stop) for stop in stops]
        for digits in range(3, 18):
            uses = Counter(labels)
            labels = [
                label if uses[label] == 1 else f"{stop:.{digits}g}"
                for label, stop in zip(labels, stops, strict=True)
            ]
        return labels

    def build(self, stops: Sequence[Any], start: Any) -> tuple[widgets.Widget, list[widgets.Widget]]:
        options = list(zip(self._labels(stops), stops, strict=True))
        slider = widgets.SelectionSlider(options=options, value=start, description=self.label)
        if not self.marks:
            return slider, []
        places = np.interp(list(self.marks), stops, np.linspace(0, 100, len(stops)))
        marks = "".join(
            f'<span style="left:{place:.1f}%">{escape(word)}</span>'
            for place, word in zip(places, self.marks.values(), strict=True)
        )
        note = (
            f'<div style="font-size:0.85em;line-height:1.3">{escape(self.marks_note)}</div>'
            if self.marks_note
            else ""
        )
        return slider, [widgets.HTML(f'<div class="labkit-marks">{marks}</div>{note}')]


@dataclass(frozen=True)
class Choice:
    """One of a few named options."""

    label: str
    stops: Sequence[str]
    start: str

    def require(self, name: str, value: Any) -> Any:
        if value not in self.stops:
            raise LabkitError(f"{name} must be {listing(map(repr, self.stops), last='or')}, not {value!r}.")
        return value

    def stops_with(self, also: Sequence[Any]) -> list[Any]:
        return list(self.stops)

    def build(self, stops: Sequence[Any], start: Any) -> tuple[widgets.Widget, list[widgets.Widget]]:
        return widgets.Dropdown(options=stops, value=start, description=self.label), []


Control = Slider | Choice

F2_STOPS = [0.0, 0.005, *steps(0.01, 0.1, 0.01), 0.12, 0.15, 0.18, *steps(0.2, 0.5, 0.05)]


def sample_size(start: int, low: int = 12, high: int = 1000, label: str = "Sample size, n") -> Slider:
    return Slider(label, sizes(low, high), start)


def effect_size(start: float, label: str = "Effect size, f²") -> Slider:
    note = "Cohen's rough guide for regression."
    return Slider(label, F2_STOPS, start, "{:.3g}".format, CONVENTIONAL_F2, note)


def tested_predictors(start: int) -> Slider:
    return Slider("Predictors tested", range(1, 9), start)


def significance_level() -> Slider:
    return Slider("Significance level, α", [0.001, 0.005, 0.01, 0.02, 0.05, 0.1], 0.05, level)

"""Centring and standardising relabel the axes, and leave the people and the line where they were."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from labkit.course.explorers.shared.sample_lines import fit_line
from labkit.data.shipped import load
from labkit.explore import controls
from labkit.explore.axes import FixedAxes
from labkit.explore.frame import Explorer
from labkit.explore.panel import Panel
from labkit.explore.scene import FirstPanel, ReadOut
from labkit.page import colours
from labkit.page.wording import number, proportion

X_LIMITS, Y_LIMITS = (-4, 84), (-12, 30)
EXAMPLE_SCORE = 50


@dataclass(frozen=True)
class Ruler:
    """A new scale for a variable: the old score that it calls 0, and how many old points make one unit."""

    zero: float = 0
    unit: float = 1

    def new(self, old: Any) -> Any:
        return (old - self.zero) / self.unit

    def old(self, new: Any) -> Any:
        return self.zero + self.unit * new

    def ticks(self, limits: tuple[float, float], most: int) -> np.ndarray:
        low, high = self.new(np.array(limits))
        ticks = np.asarray(MaxNLocator(most, steps=[1, 2, 5, 10], integer=True).tick_values(low, high))
        return ticks[(low <= ticks) & (ticks <= high)]


@dataclass(frozen=True, eq=False)
class State:
    x: np.ndarray  # in the original units, as is y
    y: np.ndarray
    x_ruler: Ruler
    y_ruler: Ruler
    intercept: float  # in the new units, as is the slope
    slope: float
    r: float

    def predict(self, score: Any) -> Any:
        """From an original anxiety score, through the rescaled model, to an original depression score."""
        return self.y_ruler.old(self.intercept + self.slope * self.x_ruler.new(score))


def compute(x: np.ndarray, y: np.ndarray, subtract: float, divide: float, outcome: str) -> State:
    x_ruler = Ruler(subtract, divide)
    y_ruler = Ruler(y.mean(), y.std(ddof=1)) if outcome == "standardised" else Ruler()
    new_x, new_y = x_ruler.new(x), y_ruler.new(y)
    return State(x, y, x_ruler, y_ruler, *fit_line(new_x, new_y), r=np.corrcoef(new_x, new_y)[0, 1])


def set_up(after: FixedAxes, before: FixedAxes, *, x: np.ndarray, y: np.ndarray) -> None:
    before.frame(
        "In the original units",
        ("trait anxiety", *X_LIMITS),
        ("depression", *Y_LIMITS),
        range(0, 81, 20),
        [-10, 0, 10, 20, 30],
    )
    # Blank ticks keep room for the ones that move.
    after.frame(
        "In the units that you choose",
        ("trait anxiety, rescaled", *X_LIMITS),
        ("depression", *Y_LIMITS),
        {0: " "},
        {0: " " * 6},
    )
    after.axes.tick_params(color="none")
    intercept, slope = fit_line(x, y)
    for panel in (before, after):  # the people and their line never move, so they are painted once
        panel.axes.plot(x, y, "o", color=colours.DATA, markersize=3.6, markeredgewidth=0, alpha=0.5)
        panel.axes.plot(X_LIMITS, intercept + slope * np.array(X_LIMITS), color=colours.MODEL)
        panel.key("fitted line", colours.MODEL)
        panel.key("intercept", colours.MODEL, "", "o")
    after.key("rise over one unit", colours.OTHER)


def draw(state: State, after: Panel, before: Panel) -> None:
    start, end = state.x_ruler.old(0), state.x_ruler.old(1)
    low, high = state.predict(start), state.predict(end)
    after.shape([start, end, end], [low, low, high], colours.OTHER, 0.25)
    after.line([start, end, end], [low, low, high], colours.OTHER)
    if state.x_ruler.unit < 2:
        after.note("One unit is too short to see here.", colours.OTHER, "right bottom")
    for panel, x_zero, y_zero in ((before, 0, 0), (after, start, state.y_ruler.zero)):
        panel.upright(x_zero, colours.NULL, "-", 0.7)
        panel.across(y_zero, colours.NULL, "-", 0.7)
        panel.highlight(x_zero, state.predict(x_zero))

    along, up = state.x_ruler.ticks(X_LIMITS, 5), state.y_ruler.ticks(Y_LIMITS, 5)
    left, bottom = X_LIMITS[0], Y_LIMITS[0]
    xs, ys = state.x_ruler.old(along), state.y_ruler.old(up)
    after.segments(xs, bottom, xs, bottom + 0.9, colours.DATA, width=0.8)
    after.segments(left, ys, left + 1, ys, colours.DATA, width=0.8)
    for tick, x in zip(along, xs, strict=True):
        after.text(
            x, bottom, number(tick, 0).replace("-", "−"), colours.NULL, "center top", gap=7, backed=False
        )
    for tick, y in zip(up, ys, strict=True):
        after.text(
            left, y, number(tick, 0).replace("-", "−"), colours.NULL, "right center", gap=7, backed=False
        )


def read_out(state: State) -> ReadOut:
    zero, unit = state.x_ruler.zero, state.x_ruler.unit
    units = "points" if state.y_ruler == Ruler() else "SDs"
    beyond = "" if state.x.min() <= zero <= state.x.max() else ", which is outside the data"
    step = "1 point" if unit == 1 else f"{unit:.3g} points"
    return ReadOut(
        {
            "intercept": number(state.intercept),
            "slope": number(state.slope, 3),
            "correlation, *r*": proportion(state.r),
            f"prediction at a score of {EXAMPLE_SCORE}": f"{number(state.predict(EXAMPLE_SCORE))} points",
        },
        f"The intercept is the prediction for an original anxiety score of {zero:.4g}{beyond}. The slope says that "
        f"students {step} apart in anxiety are predicted to be {number(state.slope, 3)} {units} apart in depression.",
    )


def rescaling(**start: Any) -> Explorer:
    """Move a predictor's zero and change its unit. Starting values: subtract, divide, outcome."""
    students = load("anxiety_depression")
    x, y = (students[column].to_numpy(dtype=float) for column in ("trait_anxiety", "depression"))
    mean, sd = float(x.mean()), float(x.std(ddof=1))
    return Explorer(
        "Rescaling: new numbers for the same line",
        controls={
            "subtract": controls.Slider(
                "Subtract from anxiety", controls.steps(0.0, 60, 5), 0.0, "{:.4g}".format, {mean: "mean"}
            ),
            "divide": controls.Slider(
                "Then divide by",
                [1.0, 2.0, 3.0, 5.0, 7.0, 10.0, 15.0, 20.0],
                1.0,
                "{:.3g}".format,
                {sd: "SD"},
            ),
            "outcome": controls.Choice("Depression", ["in points", "standardised"], "in points"),
        },
        compute=partial(compute, x, y),
        widths=(1, 1),
        set_up=partial(set_up, x=x, y=y),
        draw=draw,
        read_out=read_out,
        first_panel=FirstPanel(["subtract", "divide"], read_out),
        presets={
            "Original units": {"subtract": 0.0, "divide": 1.0, "outcome": "in points"},
            "Centred": {"subtract": mean, "divide": 1.0, "outcome": "in points"},
            "Per ten points": {"subtract": mean, "divide": 10.0, "outcome": "in points"},
            "Both standardised": {"subtract": mean, "divide": sd, "outcome": "standardised"},
        },
        start=start,
    )

"""The same two columns of scores, tested as pairs and as if they came from different people."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import special

from labkit.course.explorers.shared.study import p_of
from labkit.explore import controls
from labkit.explore.axes import FixedAxes
from labkit.explore.frame import Explorer
from labkit.explore.panel import Panel
from labkit.explore.scene import FirstPanel, ReadOut
from labkit.page import colours
from labkit.page.wording import number, p_value, proportion

MOST_PEOPLE, MOST_DRAWN = 200, 40
LOWEST, HIGHEST = -1.5, 2.5


@dataclass(frozen=True)
class Test:
    t: float
    df: int
    p: float
    margin: float  # of the 95% interval


@dataclass(frozen=True, eq=False)
class State:
    first: np.ndarray
    second: np.ndarray
    difference: float
    paired: Test
    independent: Test


@lru_cache(maxsize=2)
def people(seed: int) -> np.ndarray:
    """What a person's two scores share, and what sets them apart."""
    return np.random.default_rng(seed).standard_normal((2, MOST_PEOPLE))


def _test(difference: float, se: float, df: int) -> Test:
    t = float(difference / se)
    return Test(t, df, float(p_of(t**2, 1, df)), float(special.stdtrit(df, 0.975) * se))


def compute(n: int, effect: float, correlation: float, seed: int) -> State:
    # Each score has an SD of 1 at any correlation, so the effect stays in SDs.
    shared, apart = people(seed)[:, :n] * np.sqrt([[1 + correlation], [1 - correlation]]) / np.sqrt(2)
    first, second = shared - apart, shared + apart + effect
    difference = float(np.mean(second - first))
    paired = _test(difference, np.std(second - first, ddof=1) / np.sqrt(n), n - 1)
    independent = _test(difference, np.sqrt((first.var(ddof=1) + second.var(ddof=1)) / n), 2 * n - 2)
    return State(first, second, difference, paired, independent)


def set_up(intervals: FixedAxes, scores: FixedAxes) -> None:
    intervals.frame(
        "The same scores, tested in two ways",
        ("mean difference in SDs, with its 95% interval", LOWEST, HIGHEST),
        ("", 0, 3),
        [-1, 0, 1, 2],
        [],
    )
    intervals.axes.spines["left"].set_visible(False)
    scores.frame(
        "Each line is one person",
        ("condition", -0.3, 1.3),
        ("score", -4, 5),
        {0: "first", 1: "second"},
        [-3, 0, 3],
    )
    scores.key("means", colours.MODEL, "-", "o")


def draw(state: State, intervals: Panel, scores: Panel) -> None:
    intervals.upright(0, colours.NULL)
    intervals.text(0, 0.05, "no difference", colours.NULL, "right bottom")
    for height, words, test, colour, marker in (
        (2.1, "as pairs", state.paired, colours.MODEL, "o"),
        (1.0, "as independent groups", state.independent, colours.OTHER, "s"),
    ):
        low, high = state.difference - test.margin, state.difference + test.margin
        intervals.line([low, high], [height, height], colour, width=3.5)
        intervals.highlight(state.difference, height, colour, marker)
        if low < LOWEST or high > HIGHEST:
            words += " (runs off the scale)"
        middle = np.clip(state.difference, -0.2, 1.2)
        intervals.text(middle, height, words, colour, "center bottom", gap=9, bold=True)

    scores.segments(
        0, state.first[:MOST_DRAWN], 1, state.second[:MOST_DRAWN], colours.DATA, width=0.8, alpha=0.7
    )
    means = [state.first.mean(), state.second.mean()]
    scores.line([0, 1], means, colours.MODEL, width=3)
    scores.dots([0, 1], means, colours.MODEL, 8)
    if len(state.first) > MOST_DRAWN:
        scores.note(f"the first {MOST_DRAWN} people", corner="left top")


def first_read_out(state: State) -> ReadOut:
    paired, independent = state.paired, state.independent
    verdict = {
        (True, True): "Both leave out zero, so both tests are significant.",
        (True, False): "Only the paired test is significant: its interval leaves out zero.",
        (False, True): "Only the independent test is significant, but it is the wrong test for pairs.",
        (False, False): "Both include zero, so neither test is significant.",
    }[paired.p < 0.05, independent.p < 0.05]
    return ReadOut(
        {
            f"paired *t*({paired.df})": number(paired.t),
            "paired *p*": p_value(paired.p),
            f"independent *t*({independent.df})": number(independent.t),
            "independent *p*": p_value(independent.p),
        },
        f"Both tests see the same difference, {number(state.difference)}. The paired interval is "
        f"{paired.margin / independent.margin:.0%} of the other's width. {verdict}",
    )


def read_out(state: State) -> ReadOut:
    first = first_read_out(state)
    r = proportion(np.corrcoef(state.first, state.second)[0, 1], 2)
    return ReadOut(
        {**first.numbers, "*r* in this sample": r},
        f"{first.sentence} The more nearly parallel the lines, the more pairing gains.",
    )


def pairing(**start: Any) -> Explorer:
    """See what measuring the same people twice gains. Starting values: n, effect, correlation, seed."""
    return Explorer(
        "What pairing gains",
        controls={
            "correlation": controls.Slider(
                "Correlation of the two scores", controls.steps(0, 0.95, 0.05), 0.7
            ),
            "n": controls.sample_size(20, low=10, high=MOST_PEOPLE),
            "effect": controls.Slider("Effect size: difference, in SDs", controls.steps(0, 1.2, 0.1), 0.5),
        },
        compute=compute,
        widths=(1.5, 1),
        set_up=set_up,
        draw=draw,
        read_out=read_out,
        first_panel=FirstPanel(("correlation", "n", "effect"), first_read_out),
        presets={
            "Unrelated scores: no gain": {"correlation": 0.0, "n": 20, "effect": 0.5},
            "Closely related scores: a large gain": {"correlation": 0.9, "n": 20, "effect": 0.5},
        },
        start=start,
        seed=7484,
    )

"""Two groups' slopes, and how many more people it takes to detect their difference than their average."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from labkit.course.explorers.shared import f_panels
from labkit.course.explorers.shared.products import ALPHA, ProductFit, fit_product
from labkit.explore import controls
from labkit.explore.axes import FixedAxes
from labkit.explore.frame import Explorer
from labkit.explore.panel import Panel
from labkit.explore.scene import FirstPanel, ReadOut
from labkit.page import colours
from labkit.page.wording import chance, number, precise
from labkit.topics.power.power import rejection_rate, sample_size

FEWEST_PEOPLE, MOST_PEOPLE = 20, 2000
SIZES = [n for n in controls.sizes(FEWEST_PEOPLE, MOST_PEOPLE) if n % 2 == 0]
TARGET = 0.8
MOST_DOTS = 600
LINE_ENDS = np.array([-3.1, 3.1])  # marked, so that colour is not all that tells the lines apart
ROWS = {4.2: "slope in A", 3.2: "slope in B", 1.8: "average", 0.8: "B − A"}
MAIN, INTERACTION = colours.NULL, colours.OTHER
LOOKS = [*zip(colours.GROUPS[:2], colours.MARKERS[:2], strict=True), (MAIN, "^"), (INTERACTION, "D")]


@dataclass(frozen=True, eq=False)
class State:
    """Estimates, margins and truths follow ROWS. Each pair is the main effect's, then the interaction's."""

    x: np.ndarray
    in_b: np.ndarray
    y: np.ndarray
    fit: ProductFit
    estimates: np.ndarray
    margins: np.ndarray
    truths: np.ndarray
    f2: tuple[float, float]
    powers: tuple[float, ...]
    needed: tuple[int | None, ...]


@lru_cache(maxsize=2)
def people(seed: int) -> np.ndarray:
    """The predictor and the noise. People join A and B in turn."""
    return np.random.default_rng(seed).standard_normal((MOST_PEOPLE, 2)).T


def power_of(f2: Any, n: Any) -> np.ndarray:
    return rejection_rate(f2 * n, 1, n - 4, ALPHA)


@lru_cache(maxsize=64)
def power_curve(f2: float) -> np.ndarray:
    return power_of(f2, np.array(SIZES))


@lru_cache(maxsize=64)
def people_needed(f2: float) -> int | None:
    """The smallest study with two equal groups that reaches the target. With no effect, none does."""
    if not f2:
        return None
    n = int(sample_size(f2=f2, power=TARGET, tested=1, predictors=3, alpha=ALPHA))
    return n + n % 2


def compute(n: int, difference: float, average: float, seed: int) -> State:
    x, noise = people(seed)[:, :n].copy()
    in_b = np.arange(n) % 2 == 1
    for group in (in_b, ~in_b):  # a mean of 0 and a mean square of 1 in each group make the powers exact
        x[group] = (x[group] - x[group].mean()) / x[group].std()
    y = (average + difference * (in_b - 0.5)) * x + noise
    fit = fit_product(x, in_b, y)
    slopes, se = fit.simple_slope(np.array([0, 1, 0.5]))
    # With equal groups the difference has twice the average's standard error, and so a quarter of the f².
    balance = 4 * in_b.sum() * (~in_b).sum() / n**2
    f2 = average**2, difference**2 / 4
    return State(
        x=x,
        in_b=in_b,
        y=y,
        fit=fit,
        estimates=np.r_[slopes, fit.b[3]],
        margins=fit.critical * np.r_[se, np.sqrt(fit.covariance[3, 3])],
        truths=np.array([average - difference / 2, average + difference / 2, average, difference]),
        f2=f2,
        powers=tuple(power_of(balance * np.array(f2), n)),
        needed=tuple(map(people_needed, f2)),
    )


def set_up(sample: FixedAxes, estimates: FixedAxes, powers: FixedAxes) -> None:
    f_panels.set_up_sample(sample, "A line for each group", "predictor", "outcome")
    for label, (colour, marker) in zip("AB", LOOKS, strict=False):
        sample.key(label, colour, "-", marker)
    sample.key("truth", colours.TRUTH, ":")
    estimates.frame("95% intervals", ("slope", -1.1, 1.7), ("", 0.2, 4.8), [-1, 0, 1], ROWS)
    estimates.axes.axhline(2.5, color=colours.FAINT, linewidth=0.8)
    estimates.key("truth", colours.TRUTH, ":")
    estimates.key("zero", colours.NULL, "--")
    powers.frame(
        "Power",
        ("people in all (log scale)", 18, 2200),
        ("", 0, 1.04),
        [20, 100, 500, 2000],
        {share: f"{share:.0%}" for share in (0.05, 0.5, TARGET, 1)},
        "x",
    )
    powers.axes.axhline(TARGET, color=colours.FAINT, linewidth=1.2)
    powers.key("main effect", MAIN, "-", "^")
    powers.key("interaction", INTERACTION, "-", "D")


def draw(state: State, sample: Panel, estimates: Panel, powers: Panel) -> None:
    crowd = np.log10(min(len(state.y), MOST_DOTS) / FEWEST_PEOPLE)
    for z, (colour, marker) in enumerate(LOOKS[:2]):
        rows = np.flatnonzero(state.in_b[:MOST_DOTS] == z)
        sample.dots(state.x[rows], state.y[rows], colour, 4.6 - 1.2 * crowd, marker, 0.6 - 0.18 * crowd)
    for z, (colour, marker) in enumerate(LOOKS[:2]):
        sample.slope(state.fit.predict(0, z), state.estimates[z], colour, width=2.4)
        sample.dots(LINE_ENDS, state.fit.predict(LINE_ENDS, z), colour, 7, marker)
    for truth in state.truths[:2]:
        sample.slope(0, truth, colours.TRUTH, ":", width=1.8)
    if sample.is_alone:
        ends = state.fit.predict(LINE_ENDS[1], np.arange(2)).clip(-2.8, 2.8)
        for z, side in zip(np.argsort(ends), ("top", "bottom"), strict=True):
            sample.text(LINE_ENDS[1], ends[z], f"group {'AB'[z]}", anchor=f"right {side}", gap=6)
    if len(state.y) > MOST_DOTS:
        sample.note(f"the first {MOST_DOTS} people", colours.NULL, "left top")

    rows = np.array(list(ROWS))
    estimates.upright(0, colours.NULL)
    estimates.segments(state.truths, rows - 0.38, state.truths, rows + 0.38, colours.TRUTH, style=":")
    for row, value, margin, (colour, marker) in zip(rows, state.estimates, state.margins, LOOKS, strict=True):
        estimates.line([value - margin, value + margin], [row, row], colour, width=2.4)
        estimates.dots(value, row, colour, 6.5, marker)

    powers.upright(len(state.y), colours.DATA, "-", 0.7)
    for f2, (colour, _), width in zip(state.f2, LOOKS[2:], (3, 2), strict=True):
        powers.line(SIZES, power_curve(f2), colour, width=width)
    for chance_now, (colour, marker), size in zip(state.powers, LOOKS[2:], (11, 7), strict=True):
        powers.dots(len(state.y), chance_now, colour, size, marker)


def read_out(state: State) -> ReadOut:
    average, difference = (f"{each:g}" for each in state.truths[2:])
    main, interaction = state.needed
    if main and interaction:
        cost = (
            f"For 80% power, the main effect (their average, {average}) needs {main:,} people in all. The "
            f"interaction (their difference, {difference}) needs {interaction:,}, which is "
            f"{precise(interaction / main, 1)} times as many."
        )
    elif main:
        cost = (
            "There is no interaction, so its test is significant in 5% of studies of any size. For 80% power, "
            f"the main effect needs {main:,} people in all."
        )
    elif interaction:
        cost = (
            "They cancel, so there is no main effect. For 80% power, the interaction needs "
            f"{interaction:,} people in all."
        )
    else:
        cost = "There is nothing to find, so each test is significant in 5% of studies of any size."
    fit = state.fit
    return ReadOut(
        {"estimated B − A": number(fit.b[3])}
        | f_panels.test_numbers(fit.t[3] ** 2, 1, fit.df, fit.p[3])
        | {"power: main effect": chance(state.powers[0]), "power: interaction": chance(state.powers[1])},
        f"The true slopes are {state.truths[0]:z.3g} in A and {state.truths[1]:z.3g} in B. {cost}",
    )


def first_read_out(state: State) -> ReadOut:
    fit = state.fit
    return ReadOut(
        {"slope in A": number(state.estimates[0]), "slope in B": number(state.estimates[1])}
        | f_panels.test_numbers(fit.t[3] ** 2, 1, fit.df, fit.p[3]),
        f"The interaction is the difference between the two slopes, B − A, which is {number(fit.b[3])} in this "
        f"sample. It is {'significant' if fit.p[3] < ALPHA else 'not significant'} at α = .05. The dotted true "
        f"lines {f'differ in slope by {state.truths[3]:g}' if state.truths[3] else 'are the same'}.",
    )


def interaction(**start: Any) -> Explorer:
    """Compare the slopes of two equal groups. Starting values: n, difference, average, seed.

    The predictor and the noise each have an SD of 1 in each group, and α is .05. The main effect is the average
    of the two slopes, and the interaction is their difference. Both are tested in the model with the interaction.
    """
    return Explorer(
        "Do two groups have different slopes?",
        controls={
            "n": controls.Slider("Sample size, n (both groups)", SIZES, 90),
            "difference": controls.Slider("Effect size: slope B − A", controls.steps(0.0, 1, 0.05), 0.3),
            "average": controls.Slider("Main effect: average slope", controls.steps(0.0, 0.6, 0.05), 0.3),
        },
        compute=compute,
        widths=(1.05, 1, 1.15),
        set_up=set_up,
        draw=draw,
        read_out=read_out,
        first_panel=FirstPanel(("difference", "n"), first_read_out),
        presets={
            "Parallel lines": {"n": 90, "difference": 0.0, "average": 0.3},
            "As large as the main effect": {"n": 90, "difference": 0.3, "average": 0.3},
            "Half as large": {"n": 90, "difference": 0.15, "average": 0.3},
            "A slope in B only": {"n": 90, "difference": 0.6, "average": 0.3},
            "Opposite slopes": {"n": 90, "difference": 0.8, "average": 0.0},
        },
        start=start,
        seed=1773,
    )

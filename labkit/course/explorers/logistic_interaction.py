"""One treatment in two groups, on two scales: lines that are parallel on one need not be on the other."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import expit, logit

from labkit.course.explorers.shared import events
from labkit.explore import controls
from labkit.explore.axes import FixedAxes
from labkit.explore.frame import Explorer
from labkit.explore.panel import Panel
from labkit.explore.scene import FirstPanel, ReadOut
from labkit.page import colours
from labkit.page.wording import chance, precise, proportion

ALPHA = 0.05
MOST_PEOPLE = 10_000
SIZES = [n for n in controls.sizes(20, MOST_PEOPLE) if n % 4 == 0]
CELLS = ("A's controls", "A's treated", "B's controls", "B's treated")
ADDITIVE = np.array([[1.0, 0, 0], [1, 1, 0], [1, 0, 1], [1, 1, 1]])  # the intercept, treated, in B
CONDITIONS = {0.0: "control", 1.0: "treated"}
LOWEST, HIGHEST = -4.8, 3.8  # every true log-odds is between these


@dataclass(frozen=True, eq=False)
class State:
    """`truth` and `shares` are probabilities of yes, in the order of CELLS."""

    n: int
    ratio: float
    truth: np.ndarray
    shares: np.ndarray
    estimate: float  # of the ratio of odds ratios; NaN when the sample has none
    chi2: float
    p: float

    @property
    def repeats(self) -> np.ndarray:
        return repeated_chi2(self.n // 4, tuple(self.truth))

    @property
    def power(self) -> float:
        return float(np.mean(self.repeats > events.critical_chi2(ALPHA)))

    @property
    def is_unanimous(self) -> np.ndarray:
        return np.isin(self.shares, (0, 1))


@lru_cache(maxsize=2)
def luck(seed: int) -> np.ndarray:
    """What settles each person's outcome, with a column a cell."""
    return np.random.default_rng(seed).random((MOST_PEOPLE // 4, 4))


def interaction_chi2(yes: np.ndarray, each: int) -> np.ndarray:
    """The fall in deviance in each sample. With the product, every cell is fitted by its own proportion."""
    reduced = events.fit_counts(ADDITIVE, yes.astype(float), np.full(4, float(each))).deviance
    return np.maximum(reduced - events.own_share_deviance(yes, each).sum(axis=-1), 0)


@lru_cache(maxsize=64)
def repeated_chi2(each: int, truth: tuple[float, ...]) -> np.ndarray:
    """The χ² of many studies. This is the slow part, and the first panel does without it."""
    return interaction_chi2(events.luck_of_repeats(18).binomial(each, truth, (events.REPEATS, 4)), each)


def compute(n: int, ratio: float, odds_ratio: float, baseline_b: float, seed: int) -> State:
    start, each = logit(baseline_b), n // 4
    truth = expit([0, np.log(odds_ratio), start, start + np.log(odds_ratio * ratio)])
    yes = np.sum(luck(seed)[:each] < truth, axis=0)
    chi2 = interaction_chi2(yes[None], each)
    is_separated = np.isin(yes, (0, each)).any()
    return State(
        n=4 * each,
        ratio=ratio,
        truth=truth,
        shares=yes / each,
        estimate=np.nan if is_separated else float(np.exp(logit(yes / each) @ [1, -1, -1, 1])),
        chi2=float(chi2[0]),
        p=float(events.p_of(chi2[0])),
    )


def set_up(probability: FixedAxes, log_odds: FixedAxes, null: FixedAxes) -> None:
    across = "", -0.25, 1.25
    log_odds.frame("In log-odds", across, ("log-odds of yes", LOWEST, HIGHEST), CONDITIONS, [-4, -2, 0, 2])
    probability.frame(
        "In probability", across, ("probability of yes", -0.03, 1.03), CONDITIONS, events.PROBABILITY_TICKS
    )
    for panel in (log_odds, probability):
        for label, colour, marker in zip("AB", colours.GROUPS, colours.MARKERS, strict=False):
            panel.key(label, colour, "-", marker)
        panel.key("truth", colours.TRUTH, ":")
    events.set_up_chi2(null, "The interaction's χ²")


def draw(state: State, probability: Panel, log_odds: Panel, null: Panel) -> None:
    for panel, scale in ((log_odds, logit), (probability, np.asarray)):
        groups = scale(state.shares).reshape(2, 2)
        for fitted, colour, marker in zip(groups, colours.GROUPS, colours.MARKERS, strict=False):
            if np.isfinite(fitted).all():
                panel.line([0, 1], fitted, colour, width=2.4)
            panel.dots([0, 1], fitted, colour, 8, marker)  # an infinite one becomes an arrowhead
        truth = scale(state.truth)
        panel.segments(0, truth[::2], 1, truth[1::2], colours.TRUTH, style=":", width=2)
    if state.is_unanimous.any():
        log_odds.note("separated", corner="center bottom", bold=True)
    if probability.is_alone:
        label_changes(state, probability)
    if null.is_shown:
        events.draw_repeats(null, state.repeats, events.critical_chi2(ALPHA))
        events.draw_chi2(null, state.chi2, events.critical_chi2(ALPHA))


def label_changes(state: State, panel: Panel) -> None:
    """Beside each line's end, how far it rose or fell. Two close labels are moved apart."""
    ends, changes = state.shares[1::2], state.shares[1::2] - state.shares[::2]
    apart = np.copysign(max(abs(ends[0] - ends[1]), 0.1), ends[0] - ends[1])
    heights = np.clip(ends.mean(), 0.05, 0.95) + np.array([apart, -apart]) / 2
    for group, height, change, colour in zip("AB", heights, changes, colours.GROUPS, strict=False):
        sign = "+" if change > 0 else ""
        panel.text(
            1, height, f"{group}: {sign}{proportion(change, 2)}", colour, "left center", gap=8, bold=True
        )


def first_read_out(state: State) -> ReadOut:
    numbers = {
        f"this sample's odds ratio in {group}": (
            "none" if np.isin(shares, (0, 1)).any() else precise(np.exp(logit(shares) @ [-1, 1]), 2)
        )
        for group, shares in zip("AB", state.shares.reshape(2, 2), strict=True)
    }
    if state.is_unanimous.any():
        verdict = f"Here {_unanimous_cell(state)}, so that group has no odds ratio, and *p* is rough."
    elif state.p < ALPHA:
        verdict = "Here the odds ratios differ significantly."
    else:
        verdict = "Here the odds ratios do not differ significantly."
    return ReadOut(
        numbers | events.chi2_numbers(state.chi2, state.p),
        "Each line shows a change in probability, but the test of the interaction compares the two odds "
        f"ratios instead. {verdict}",
    )


def _unanimous_cell(state: State) -> str:
    cell = int(np.argmax(state.is_unanimous))
    return f"{CELLS[cell]} are all {'yes' if state.shares[cell] else 'no'}"


def read_out(state: State) -> ReadOut:
    change_a, change_b = state.truth[1::2] - state.truth[::2]
    places = 3 if 1e-9 < abs(change_a - change_b) < 0.01 else 2
    numbers = {
        "true change in *P*": f"A {proportion(change_a, places)}, B {proportion(change_b, places)}",
        "this sample's ratio": "none" if np.isnan(state.estimate) else precise(state.estimate, 2),
        **events.chi2_numbers(state.chi2, state.p),
        "power" if state.ratio != 1 else "false-positive rate": chance(state.power),
    }
    truth = {
        (True, True): "The true lines are parallel on both scales.",
        (True, False): "The true lines are parallel in log-odds, but not in probability.",
        (False, True): "The true lines are parallel in probability, but not in log-odds.",
        (False, False): "The true lines are parallel on neither scale.",
    }[state.ratio == 1, bool(abs(change_a - change_b) < 1e-9)]
    if state.is_unanimous.any():
        verdict = (
            f"This sample is **separated**: {_unanimous_cell(state)}, so "
            "their log-odds are infinite and the ratio has no estimate. χ² is the limit of the fall in "
            "deviance, and *p* is rough."
        )
    else:
        significant, is_real = state.p < ALPHA, state.ratio != 1
        verdict = "χ² tests only the interaction in log-odds, " + (
            f"which this sample {'detects' if significant else 'misses'}."
            if is_real
            else f"and this sample {'gives a false positive' if significant else 'rightly finds none'}."
        )
    return ReadOut(numbers, f"{truth} {verdict}")


def logistic_interaction(**start: Any) -> Explorer:
    """See an interaction on two scales. Starting values: n, ratio, odds_ratio, baseline_b, seed.

    The four cells are equal, so n is rounded down to a multiple of 4. A's controls have a probability of .5.
    The treatment's odds ratio is `odds_ratio` in A, and `ratio` times that in B. α is .05.
    """
    return Explorer(
        "Does a treatment work equally well in two groups?",
        controls={
            "n": controls.Slider("Sample size, n (all four cells)", SIZES, 2000),
            "ratio": events.odds_ratio(1.0, "Effect size: B's odds ratio ÷ A's"),
            "odds_ratio": controls.Slider("Odds ratio in A", [1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0], 4.0),
            "baseline_b": controls.Slider(
                "Probability for B's controls",
                controls.steps(0.05, 0.5, 0.05),
                0.05,
                lambda p: proportion(p, 2),
            ),
        },
        compute=compute,
        widths=(1, 1, 1.55),
        set_up=set_up,
        draw=draw,
        read_out=read_out,
        first_panel=FirstPanel(["n", "ratio", "baseline_b"], first_read_out),
        presets={
            "Parallel in log-odds": {"n": 4000, "ratio": 1.0, "odds_ratio": 4.0, "baseline_b": 0.05},
            "Parallel in probability": {"n": 4000, "ratio": 1.5, "odds_ratio": 4.0, "baseline_b": 0.1},
            "Opposite effects": {"n": 400, "ratio": 0.25, "odds_ratio": 2.0, "baseline_b": 0.4},
            "Too few people": {"n": 20, "ratio": 1.0, "odds_ratio": 4.0, "baseline_b": 0.05},
        },
        start=start,
        seed=298,
    )

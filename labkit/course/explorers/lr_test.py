"""How sample size and effect size move the likelihood-ratio χ², its p and its power."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import expit, logit, ndtr

from labkit.course.explorers.shared import events, f_panels
from labkit.course.explorers.shared.study import MOST_PEOPLE
from labkit.explore import controls
from labkit.explore.axes import FixedAxes
from labkit.explore.frame import Explorer
from labkit.explore.panel import Panel
from labkit.explore.scene import ReadOut
from labkit.page import colours
from labkit.page.wording import chance, level, number, precise

# The predictor is a normal score rounded to the nearest half, which leaves its SD at 1.00.
SCORES = np.linspace(-2.5, 2.5, 11)
SHARES = np.diff(ndtr(np.r_[-np.inf, SCORES[:-1] + 0.25, np.inf]))
DESIGN = np.column_stack([np.ones(len(SCORES)), SCORES])
SIZES = controls.sizes(12, MOST_PEOPLE)


@dataclass(frozen=True, eq=False)
class State:
    n: int
    x: np.ndarray
    y: np.ndarray
    jitter: np.ndarray
    truth: tuple[float, float]
    estimates: np.ndarray  # NaN when the sample has none
    chi2: float
    p: float
    alpha: float
    critical: float
    repeats: np.ndarray
    power: float
    sizes: np.ndarray
    p_by_size: np.ndarray

    @property
    def is_all_alike(self) -> bool:
        return bool(self.y.all() or not self.y.any())


@lru_cache(maxsize=2)
def queue(seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each person's place among the scores, the luck that settles their outcome, and a nudge for their dot."""
    random = np.random.default_rng(seed)
    places = random.choice(len(SCORES), MOST_PEOPLE, p=SHARES)
    return places, random.random(MOST_PEOPLE), random.uniform(-1, 1, (MOST_PEOPLE, 2))


def tests(yes: np.ndarray, people: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each sample's estimates, and its fall in deviance from the empty model."""
    full = events.fit_counts(DESIGN, yes, people)
    empty = events.own_share_deviance(yes.sum(axis=1), people.sum(axis=1))
    return full.estimates, np.maximum(empty - full.deviance, 0)


def overlaps(x: np.ndarray, y: np.ndarray) -> bool:
    """Whether some yes scores above some no, and some no above some yes. Otherwise no curve fits best."""
    return bool(y.any() and not y.all() and x[y].max() > x[~y].min() and x[~y].max() > x[y].min())


def compute(n: int, odds_ratio: float, baseline: float, alpha: float, seed: int) -> State:
    truth = float(logit(baseline)), float(np.log(odds_ratio))
    chances = expit(DESIGN @ truth)
    places, luck, jitter = queue(seed)
    y, has_score = luck < chances[places], np.eye(len(SCORES))[places]
    sizes = np.union1d(SIZES, [n])
    yes, people = (np.cumsum(each, axis=0)[sizes - 1] for each in (has_score * y[:, None], has_score))
    estimates, chi2 = tests(yes, people)
    now, x = np.searchsorted(sizes, n), SCORES[places[:n]]

    random = events.luck_of_repeats(17)
    others = random.multinomial(n, SHARES, events.REPEATS)
    repeats = tests(random.binomial(others, chances).astype(float), others.astype(float))[1]
    critical = events.critical_chi2(alpha)
    return State(
        n=n,
        x=x,
        y=y[:n],
        jitter=jitter[:n],
        truth=truth,
        estimates=estimates[now] if overlaps(x, y[:n]) else np.full(2, np.nan),
        chi2=float(chi2[now]),
        p=float(events.p_of(chi2[now])),
        alpha=alpha,
        critical=critical,
        repeats=repeats,
        power=float(np.mean(repeats > critical)),
        sizes=sizes,
        p_by_size=events.p_of(chi2),
    )


def set_up(sample: FixedAxes, null: FixedAxes, growth: FixedAxes) -> None:
    events.set_up_curve(sample, "This sample", ("predictor, in SDs", -2.8, 2.8), [-2, 0, 2])
    sample.key("empty", colours.NULL, "--")
    sample.key("fit", colours.MODEL)
    sample.key("truth", colours.TRUTH, ":")
    events.set_up_chi2(null, "Its χ², among many repeats")
    across = "sample size, n", SIZES[0] / 1.1, SIZES[-1] * 1.1
    ticks = f_panels.size_ticks(SIZES[0], SIZES[-1])
    growth.frame(
        "Its p, as people join", across, ("", f_panels.SMALLEST_P_SHOWN, 1.6), ticks, f_panels.P_TICKS, "xy"
    )
    growth.key("so far", colours.MODEL)
    growth.key("to come", colours.DATA, ":")
    growth.key("α", colours.REJECT, "--")


def draw(state: State, sample: Panel, null: Panel, growth: Panel) -> None:
    x, y = state.x, state.y
    sample.dots(x + 0.12 * state.jitter[:, 0], np.where(y, 1.065, -0.065) + 0.04 * state.jitter[:, 1])
    sample.across(y.mean(), colours.NULL, width=1.6)
    if not np.isnan(state.estimates[1]):
        events.draw_curve(sample, state.estimates[0], state.estimates[1], colours.MODEL)
    elif not state.is_all_alike:  # the step that ever steeper curves approach
        rises = x[y].mean() > x[~y].mean()
        cut = (x[y != rises].max() + x[y == rises].min()) / 2
        sample.line([-3, cut, cut, 3], np.repeat([not rises, rises], 2).astype(float), colours.MODEL)
        sample.text(cut, 0.5, "separated", colours.MODEL, f"{sample.side_with_room(cut)} center", bold=True)
    events.draw_curve(sample, *state.truth, colours.TRUTH, ":")

    events.draw_chi2(null, state.chi2, state.repeats, state.critical)

    growth.area(growth.xlim, state.alpha, colours.REJECT, 0.07, low=f_panels.SMALLEST_P_SHOWN)
    growth.across(state.alpha, colours.REJECT)
    for part, colour, style, width in (
        (state.sizes >= state.n, colours.DATA, ":", 1.5),
        (state.sizes <= state.n, colours.MODEL, "-", 2),
    ):
        growth.line(state.sizes[part], state.p_by_size[part], colour, style, width)
    growth.highlight(state.n, state.p)


def read_out(state: State) -> ReadOut:
    is_real, significant, slope = state.truth[1] != 0, state.p < state.alpha, state.estimates[1]
    numbers = events.chi2_numbers(state.chi2, state.p) | {
        f"critical χ² at α = {level(state.alpha)}": number(state.critical),
        "this sample's odds ratio": "none" if np.isnan(slope) else precise(np.exp(slope), 2),
        "power (from the repeats)" if is_real else "false-positive rate": chance(state.power),
    }
    yes = int(state.y.sum())
    if state.is_all_alike:
        numbers |= dict.fromkeys(events.chi2_numbers(0, 1), "none")
        verdict = "With only one outcome, there is nothing to fit or test."
    elif np.isnan(slope):
        verdict = (
            "The sample is **separated**: a cut splits yes from no, ties aside, so a steeper curve always fits "
            "better and there is no estimate. χ² is the limit of the fall in deviance."
        )
    else:
        verdict = f"χ² is {'beyond' if significant else 'short of'} the critical value. " + (
            f"The effect is real, and this sample {'detects' if significant else 'misses'} it."
            if is_real
            else f"There is no effect, so this is {'a false positive' if significant else 'the right call'}."
        )
    if 0 < min(yes, state.n - yes) < 10:
        verdict += " With so few of one outcome, *p* is rough."
    return ReadOut(numbers, f"Yes: {yes:,} of {state.n:,} people. {verdict}")


def lr_test(**start: Any) -> Explorer:
    """Watch χ² and p respond to a study's design. Starting values: n, odds_ratio, baseline, alpha, seed."""
    return Explorer(
        "The likelihood-ratio test: sample size, effect size and p",
        controls={
            "n": controls.sample_size(100, high=MOST_PEOPLE),
            "odds_ratio": events.odds_ratio(1.75, "Effect size, odds ratio per SD"),
            "baseline": events.probability("Probability of yes at the mean", 0.5, least=0.05),
            "alpha": controls.significance_level(),
        },
        compute=compute,
        widths=(1.1, 1.4, 1),
        set_up=set_up,
        draw=draw,
        read_out=read_out,
        presets={
            "No effect": {"n": 200, "odds_ratio": 1.0, "baseline": 0.5},
            "Small effect, huge sample": {"n": 1000, "odds_ratio": 1.25, "baseline": 0.5},
            "Large effect, tiny sample": {"n": 12, "odds_ratio": 5.0, "baseline": 0.5},
            "A rare event": {"n": 100, "odds_ratio": 1.75, "baseline": 0.05},
        },
        start=start,
        seed=10,
    )

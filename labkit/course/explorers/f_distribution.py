"""The F distribution, built up one null study at a time."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from labkit.course.explorers.shared import f_panels
from labkit.course.explorers.shared.study import Sample, Study, critical_f
from labkit.explore import controls
from labkit.explore.axes import FixedAxes
from labkit.explore.frame import Explorer
from labkit.explore.panel import Panel
from labkit.explore.scene import FirstPanel, ReadOut
from labkit.page import colours
from labkit.page.errors import counted
from labkit.page.wording import level, number, percent

MOST_STUDIES, MOST_PEOPLE, MOST_TESTED = 3000, 200, 8
EDGES = np.linspace(0, 8, 41)
TOP = 1.3


@dataclass(frozen=True, eq=False)
class State(Sample):
    """The latest study, and the F of every study so far."""

    alpha: float
    critical: float
    repeats: np.ndarray


@lru_cache(maxsize=1)
def people(seed: int) -> tuple[np.ndarray, np.ndarray]:
    random = np.random.default_rng(seed)
    design = np.column_stack([np.ones(MOST_PEOPLE), random.standard_normal((MOST_PEOPLE, MOST_TESTED))])
    return design, random.standard_normal((MOST_STUDIES, MOST_PEOPLE))


def compute(studies: int, n: int, tested: int, alpha: float, seed: int) -> State:
    design, noise = people(seed)
    design, y = design[:n, : 1 + tested], noise[:studies, :n]
    explained = (y @ np.linalg.qr(design)[0]) ** 2
    rss, df_den = np.einsum("ij,ij->i", y, y) - explained.sum(axis=1), n - tested - 1
    return State(
        **vars(Study(design[:, :1], design, design[:, 1], y[-1], exact=True).sample(n, f2=0)),
        alpha=alpha,
        critical=float(critical_f(alpha, tested, df_den)),
        repeats=(explained[:, 1:].sum(axis=1) / tested) / (rss / df_den),
    )


def set_up(null: FixedAxes, latest: FixedAxes) -> None:
    null.frame("The F of every study so far", ("F", 0, EDGES[-1]), ("how common", 0, TOP), yticks=[])
    null.key("simulated studies", colours.REPEATS, "", "s")
    null.key("F distribution", colours.NULL)
    null.key("rejection region", colours.REJECT, "", "s")
    f_panels.set_up_sample(latest, "The latest study", "predictors, combined", "outcome (pure noise)")
    latest.key("the mean", colours.NULL, "--")
    latest.key("the fit", colours.MODEL)


def draw(state: State, null: Panel, latest: Panel) -> None:
    # The first studies stack up as small blocks; from 40 on, the bars' total area is 1, like the curve's.
    heights = np.histogram(state.repeats, EDGES)[0] / max(len(state.repeats), 40) / np.diff(EDGES)
    null.bars(EDGES, heights, colours.REPEATS, 0.7)
    f_panels.draw_null(null, state.df_num, state.df_den, state.critical)
    if beyond := int((state.repeats > EDGES[-1]).sum()):
        null.text(np.inf, 0.2, f"{beyond:,} off the scale →", colours.NULL, "right center")
    f_panels.mark_f(null, state.f, "latest F")
    f_panels.draw_sample(latest, state, truth=False)


def read_out(state: State) -> ReadOut:
    studies, rejected = len(state.repeats), int((state.repeats > state.critical).sum())
    return ReadOut(
        f_panels.test_numbers(state.f, state.df_num, state.df_den, state.p)
        | {
            f"critical *F* at α = {level(state.alpha)}": number(state.critical),
            "mean *F* so far": number(state.repeats.mean()),
            "significant so far": percent(rejected / studies, 1),
        },
        f"The predictors are unrelated to the outcome, so every *F* here is chance. After "
        f"{counted(studies, 'study', 'studies')}, {rejected:,} {'has' if rejected == 1 else 'have'} passed the "
        f"critical value. In the long run, {100 * state.alpha:g}% do.",
    )


def first_read_out(state: State) -> ReadOut:
    every = read_out(state)
    latest = f_panels.test_numbers(state.f, state.df_num, state.df_den, state.p)
    numbers = {f"latest {label}": value for label, value in latest.items()}
    so_far = {label: every.numbers[label] for label in ("mean *F* so far", "significant so far")}
    return ReadOut(numbers | so_far, every.sentence)


def f_distribution(**start: Any) -> Explorer:
    """Collect the F values of studies with no effect. Starting values: studies, n, tested, alpha, seed."""
    return Explorer(
        "What F does when there is nothing to find",
        controls={
            "studies": controls.Slider("Studies run", controls.sizes(1, MOST_STUDIES), 20),
            "n": controls.sample_size(40, high=MOST_PEOPLE),
            "tested": controls.tested_predictors(3),
            "alpha": controls.significance_level(),
        },
        compute=compute,
        widths=(2.2, 1),
        set_up=set_up,
        draw=draw,
        read_out=read_out,
        first_panel=FirstPanel(("studies", "n"), first_read_out),
        presets={
            "One study": {"studies": 1},
            "The long run": {"studies": MOST_STUDIES},
            "Few people, long tail": {"studies": MOST_STUDIES, "n": 12, "tested": 6},
        },
        start=start,
        seed=13,
    )

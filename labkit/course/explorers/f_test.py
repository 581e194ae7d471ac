"""How sample size and effect size move F, p and power."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from labkit.course.explorers.shared import f_panels
from labkit.course.explorers.shared.study import (
    MOST_PEOPLE,
    REPEATS,
    Sample,
    Study,
    critical_f,
    own_study,
    repeated_f,
    simulated_study,
)
from labkit.explore import controls
from labkit.explore.axes import FixedAxes
from labkit.explore.frame import Explorer
from labkit.explore.panel import Panel
from labkit.explore.scene import FirstPanel, ReadOut
from labkit.models.linear import LinearModel
from labkit.page import colours
from labkit.page.errors import LabkitError
from labkit.page.figure import wrapped
from labkit.page.wording import chance, level, name, number, percent, precise
from labkit.topics.comparing import f_test as inference
from labkit.topics.power.power import rejection_rate

LARGEST_F = 16
MOST_OWN_ROWS = 10_000
MOST_OWN_COEFFICIENTS = 100


@dataclass(frozen=True, eq=False)
class State(Sample):
    true_f2: float
    alpha: float
    critical: float
    power: float
    repeats: np.ndarray
    sizes: tuple[int, ...]
    p_by_size: np.ndarray


def compute(study: Study, sizes: tuple[int, ...], n: int, f2: float, alpha: float) -> State:
    sample = study.sample(n, f2)
    df_num, df_den = max(sample.df_num, 1), sample.df_den
    sizes = tuple(sorted({*sizes, n}))
    return State(
        **vars(sample),
        true_f2=f2,
        alpha=alpha,
        critical=float(critical_f(alpha, df_num, df_den)),
        power=float(rejection_rate(f2 * n, df_num, df_den, alpha)),
        repeats=repeated_f(f2 * n, df_num, df_den),
        sizes=sizes,
        p_by_size=study.p_as_n_grows(sizes, f2),
    )


def set_up(
    null: FixedAxes,
    sample: FixedAxes,
    growth: FixedAxes,
    *,
    sizes: tuple[int, ...],
    own: inference.FTest | None,
) -> None:
    top = max(1.15, 0.45 * np.sqrt(own.df_num)) if own else 1.15  # more slopes make a taller curve
    null.frame(
        "Is this sample's F large?",
        ("F", 0, LARGEST_F),
        ("how common", 0, top),
        range(0, LARGEST_F + 1, 2),
        [],
    )
    null.key("F if there is no effect", colours.NULL)
    null.key("rejection region", colours.REJECT, "", "s")
    outcome = wrapped(own.full.outcome, 22, 1) + "\n(reduced model's residuals, scaled)" if own else "outcome"
    f_panels.set_up_sample(sample, "This sample", "predictors, combined", outcome)
    sample.axes.yaxis.label.set_fontsize(8 if own else 9.5)
    sample.key("reduced", colours.NULL, "--")
    sample.key("full", colours.MODEL)
    if not own:
        sample.key("truth", colours.TRUTH, ":")
    low, high = sizes[0], sizes[-1]
    growth.frame(
        "Its p, as people join",
        ("sample size, n", low / 1.1, high * 1.1),
        ("", f_panels.SMALLEST_P_SHOWN, 1.6),
        xticks=f_panels.size_ticks(low, high),
        yticks=f_panels.P_TICKS,
        log="xy",
    )
    growth.key("so far", colours.MODEL)
    growth.key("to come", colours.DATA, ":")
    growth.key("α", colours.REJECT, "--")


def draw_repeats(state: State, null: Panel) -> None:
    """The F values of many such studies, darker where they are significant."""
    width = 0.4
    edges = np.arange(state.critical % width - width, LARGEST_F + width, width).clip(0)
    heights = np.histogram(state.repeats, edges)[0] / REPEATS / np.diff(edges).clip(width / 4)
    is_significant = edges[1:] > state.critical + width / 2
    null.bars(edges, heights * ~is_significant, colours.REPEATS, 0.4)
    null.bars(edges, heights * is_significant, colours.REPEATS, 0.95)
    words = f"bars: {REPEATS:,} repeats\n{percent((state.repeats > state.critical).mean())} significant"
    if (beyond := float(np.mean(state.repeats > LARGEST_F))) >= 0.01:
        words += f"\n{percent(beyond)} off the scale →"
    null.text(LARGEST_F, 0.55 * null.ylim[1], words, colours.NULL, "right top")


def draw(state: State, null: Panel, sample: Panel, growth: Panel, *, truth: bool) -> None:
    if np.isnan(state.f):
        null.note("No test is possible\nwith these rows", corner="center center")
    else:
        if not null.is_alone:
            draw_repeats(state, null)
        f_panels.draw_null(null, state.df_num, state.df_den, state.critical)
        f_panels.mark_f(null, state.f, "this sample's F" if null.is_alone else "F")

    f_panels.draw_sample(sample, state, truth)

    sizes = np.array(state.sizes)
    growth.area(growth.xlim, state.alpha, colours.REJECT, 0.07, low=f_panels.SMALLEST_P_SHOWN)
    growth.across(state.alpha, colours.REJECT)
    growth.line(sizes[sizes >= state.n], state.p_by_size[sizes >= state.n], colours.DATA, ":", 1.5)
    growth.line(sizes[sizes <= state.n], state.p_by_size[sizes <= state.n], colours.MODEL)
    growth.highlight(state.n, state.p)


def rows_used(state: State, own: inference.FTest) -> str:
    rows = f"all {state.n:,} rows" if state.n == own.full.n else f"{state.n:,} random rows"
    scaled = "as fitted" if state.true_f2 == own.f2 else "rescaled" if state.true_f2 else "subtracted out"
    return f"This is {name(own.full.outcome)} in {rows} of the data, with the effect {scaled}."


def what_happened(state: State) -> str:
    is_significant = state.p < state.alpha
    if state.true_f2:
        return "The effect is real, and this sample " + ("detects it." if is_significant else "misses it.")
    return "There is no effect, so this is " + ("a false positive." if is_significant else "the right call.")


def first_read_out(state: State, *, own: inference.FTest | None) -> ReadOut:
    numbers = f_panels.test_numbers(state.f, state.df_num, state.df_den, state.p)
    if np.isnan(state.f):
        return ReadOut(
            numbers, f"These {state.n} rows vary too little to tell the two models apart. Raise *n*."
        )
    numbers[f"critical *F* at α = {level(state.alpha)}"] = number(state.critical)
    if state.p < state.alpha:
        verdict = f"*F* is beyond the critical value, so *p* is below {level(state.alpha)}: significant."
    else:
        verdict = (
            f"*F* is short of the critical value, so *p* is above {level(state.alpha)}: not significant."
        )
    return ReadOut(
        numbers, f"{rows_used(state, own)} {verdict}" if own else f"{verdict} {what_happened(state)}"
    )


def read_out(state: State, *, own: inference.FTest | None) -> ReadOut:
    first = first_read_out(state, own=own)
    if np.isnan(state.f):
        return first
    numbers = {
        **first.numbers,
        "this sample's *f*²": number(state.f2, 3),
        "power (long run)" if state.true_f2 else "false-positive rate": chance(state.power),
    }
    if own:
        long_run = (
            "Power and the repeats suppose normal noise, and that the slider's *f*² is the truth; "
            "they add nothing to this result."
        )
    else:
        long_run = (
            f"In the long run, {chance(state.power)} of such studies of {state.n:,} people are significant."
        )
    return ReadOut(numbers, f"{first.sentence} {long_run}")


def f_test(reduced: LinearModel | None = None, full: LinearModel | None = None, **start: Any) -> Explorer:
    """Watch F and p respond to sample size and effect size.

    Parameters
    ----------
    reduced, full
        Your own nested models, or one model for its overall test. The explorer then draws subsamples of your
        rows and rescales your fitted effect. Without them it simulates a study.
    start
        Starting values: ``n``, ``f2``, ``alpha``, ``seed`` and, for a simulated study, ``tested``.
    """
    own = None if reduced is None and full is None else inference.f_test(reduced or full, reduced and full)  # type: ignore[arg-type]
    sliders, sizes, from_sliders = _own_data(own) if own else _simulation()
    return Explorer(
        "The F-test: sample size, effect size and p" + (f", for {own.full.outcome}" if own else ""),
        controls=sliders | {"alpha": controls.significance_level()},
        compute=from_sliders,
        widths=(1.5, 1, 1),
        set_up=partial(set_up, sizes=sizes, own=own),
        draw=partial(draw, truth=not own),
        read_out=partial(read_out, own=own),
        first_panel=FirstPanel(("n", "f2"), partial(first_read_out, own=own)),
        presets={
            "No effect": {"n": sizes[len(sizes) // 2], "f2": 0.0},
            "Tiny effect, huge sample": {"n": sizes[-1], "f2": 0.02},
            "Large effect, small sample": {"n": sizes[1], "f2": 0.35, "seed": 7},
        },
        start=start,
        seed=7117,
    )


_Setting = tuple[dict[str, controls.Control], tuple[int, ...], Callable[..., State]]


def _simulation() -> _Setting:
    n = controls.sample_size(60, high=MOST_PEOPLE)
    sizes = tuple(map(int, n.stops))

    def from_sliders(n: int, f2: float, tested: int, alpha: float, seed: int) -> State:
        return compute(simulated_study(seed, tested), sizes, n, f2, alpha)

    return (
        {"n": n, "f2": controls.effect_size(0.15), "tested": controls.tested_predictors(3)},
        sizes,
        from_sliders,
    )


def _own_data(test: inference.FTest) -> _Setting:
    rank, most = test.full.solution.rank, min(test.full.n, MOST_OWN_ROWS)
    if rank > MOST_OWN_COEFFICIENTS or most < rank + 3:
        raise LabkitError(
            f"The explorer takes models of up to {MOST_OWN_COEFFICIENTS} coefficients, with at least 3 more rows "
            f"than coefficients, but this one has {rank} and {test.full.n:,} rows. Use lk.plot(test) instead."
        )
    n = controls.sample_size(most, low=min(max(12, 2 * rank), most - 1), high=most)
    sizes = tuple(map(int, n.stops))
    f2 = controls.effect_size(test.f2)
    f2 = replace(f2, stops=[*f2.stops, test.f2], write=lambda value: precise(value, 2, 2) if value else "0")
    study = lru_cache(maxsize=1)(partial(own_study, test, most=most))

    def from_sliders(n: int, f2: float, alpha: float, seed: int) -> State:
        return compute(study(seed), sizes, n, f2, alpha)

    return {"n": n, "f2": f2}, sizes, from_sliders

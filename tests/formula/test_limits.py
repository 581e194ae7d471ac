"""A request past a limit is refused before its memory is taken."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import labkit as lk
from labkit.formula.design import MOST_CELLS
from labkit.topics.power.power import MOST_SIMULATED_CELLS

NAMES = [f"x{position}" for position in range(20)]


def total(count):
    return f"({' + '.join(NAMES[:count])})"


def frame(rows, predictors=20):
    values = np.random.default_rng(1).normal(size=(rows, predictors + 1))
    return pd.DataFrame(values, columns=["y", *NAMES[:predictors]])


def assert_refused_cheaply(message, call, *arguments, **named):
    tracemalloc.start()
    try:
        with pytest.raises(lk.LabkitError, match=message):
            call(*arguments, **named)
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("right", "message"),
    [
        (f"{total(20)}^20", "over 2,000 terms"),
        (".^1000000000", "over 2,000 terms"),
        (" * ".join(NAMES), "over 2,000 terms"),
        (f"({total(10)}^10)^1000", "crosses too many"),
        (":".join([f"{total(10)}^10"] * 50), "crosses too many"),
        (":".join(f"poly({name}, 20)" for name in NAMES), "coefficients"),
        ("poly(x0, 1e9)", "from 1 to 25"),
        (" + ".join(["x0"] * 3000), "too long"),
        ("x" * 10**6, "too long"),
        ("(" * 1000 + "x0" + ")" * 1000, "nested too deeply"),
        ("I(" + "-" * 1000 + "x0)", "nested too deeply"),
        ("I(" + " * ".join(["x0"] * 1000) + ")", "nested too deeply"),
    ],
    ids=lambda value: value[:24],
)
def test_an_outsize_formula(right, message):
    assert_refused_cheaply(message, lk.lm, f"y ~ {right}", frame(100))


def test_too_many_levels():
    assert_refused_cheaply(r"4,999 for factor\(x0\)", lk.lm, "y ~ factor(x0)", frame(5000))
    assert_refused_cheaply("limits are 2,000", lk.lm, "y ~ factor(x0) * factor(x1)", frame(1000))


def test_too_many_cells_are_refused_before_any_column_is_worked_out():
    formula = "y ~ " + " + ".join(f"I(x0 + {shift})" for shift in range(500))
    assert_refused_cheaply("200,000,000 rows × coefficients", lk.lm, formula, frame(500_000, 1))


def test_far_more_coefficients_than_rows():
    with pytest.raises(lk.LabkitError, match="1,024 coefficients and only 30 complete rows"):
        lk.lm(f"y ~ {total(10)}^10", frame(30))


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ({"n": 50, "draws": 10**6 + 1}, "draws must be a whole number from 1 to 1,000,000"),
        ({"n": 10**6, "draws": 10**4}, "draws must be a whole number from 1 to 1,000,"),
        ({"n": 10**7, "tested": 20, "draws": 1}, "n must"),
    ],
)
def test_an_outsize_simulation(study, message):
    assert_refused_cheaply(message, lk.simulate_f, f2=0.1, **study)


def test_the_limits_are_well_above_a_million_rows_by_twenty_columns():
    assert min(MOST_CELLS, MOST_SIMULATED_CELLS) > 2 * 21 * 10**6

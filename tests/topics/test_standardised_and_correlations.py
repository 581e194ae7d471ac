import numpy as np
import pandas as pd
import pytest

import labkit as lk
from tests.reference import assert_agrees, reference

R = reference("coefficients")


@pytest.mark.parametrize("case", R["standardised"], ids=lambda case: case["formula"])
def test_standardised_slopes_agree_with_r(case):
    model = lk.lm(case["formula"], lk.load(case["set"]), coding=case["coding"])
    assert_agrees(lk.standardise(model).table, case["table"])


@pytest.mark.parametrize("seed", range(5))
def test_standardised_slopes_do_not_depend_on_units_or_origins(seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(size=(30, 3)), columns=["y", "x", "z"])
    moved = data * 10 ** rng.uniform(-1, 3, 3) + rng.uniform(-20, 20, 3)
    first, second = (lk.standardise(lk.lm("y ~ x * z + I(x^2)", each)).table for each in (data, moved))
    np.testing.assert_allclose(first, second, rtol=1e-6)


@pytest.mark.parametrize(
    ("formula", "message"),
    [("health ~ age:N", "lower-order"), ("health ~ 0 + age", "intercept"), ("health ~ 1", "no slopes")],
)
def test_a_model_that_standardising_would_change_is_refused(formula, message):
    with pytest.raises(lk.LabkitError, match=message):
        lk.standardise(lk.lm(formula, lk.load("big_five")))


def test_the_display_names_the_groups_and_the_changed_comparisons():
    text = str(lk.standardise(lk.lm("health ~ age * sex", lk.load("big_five"))))
    assert "Groups (sex) are not standardised" in text
    assert "and the test, for sex[male]." in text


@pytest.mark.parametrize("case", R["correlations"], ids=lambda case: case["set"])
def test_correlations_agree_with_r(case):
    result = lk.correlations(lk.load(case["set"])[case["columns"]])
    assert_agrees(result.table.to_numpy().ravel(), case["r"])
    assert result.n == case["n"]
    assert f"{case['n']:,}" in str(result)


def test_correlations_say_what_they_leave_out():
    data = {"x": [1, 2, 3, 5, None], "y": [2, 1, 4, 3, 9], "group": [None, "a", "b", "a", "b"]}
    text = str(lk.correlations(data))
    assert "same 4 complete rows; 1 dropped for missing values (x 1)" in text
    assert "not numeric: group" in text


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"x": [1, 2, 3], "y": [0.1, 0.1, 0.1]}, "none in y"),
        ({"x": [1, 2, 3], "y": [1, None, 2]}, "Leave out y"),
        ({"x": [1, 2, 3], "y": [1, np.inf, 2]}, "infinite"),
        ({"x": [1, 2, 3], "y": list("abc")}, "numeric columns"),
    ],
)
def test_impossible_correlations_are_refused(data, message):
    with pytest.raises(lk.LabkitError, match=message):
        lk.correlations(data)

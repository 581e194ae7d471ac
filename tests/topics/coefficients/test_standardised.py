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

import re

import numpy as np
import pandas as pd
import pytest

import labkit as lk
from labkit.data.missing_codes import suspected_codes
from labkit.data.shipped import catalogue


@pytest.mark.parametrize(
    ("column", "codes"),
    [
        ([1, 5, 3, -99], [-99]),
        ([-3, 3, 0, -99], [-99]),
        ([350, 1900, -9], [-9]),
        ([18, 25, 99], [99]),
        ([18, 85, 99, 999, None], [999]),
        ([1, 5, 98, 99], [98, 99]),
        ([18, 55, 99, 99, 99], [99]),
        ([65, 80, 99], []),  # ages
        ([18, 60, 99], []),
        ([120, 125, 99], []),  # IQs
        ([85, 88, 99], []),
        ([400, 650, 999], []),  # reaction times
        ([-5, -3, -9], []),
        ([1, 5, 88], []),
        ([99, 99], []),
    ],
)
def test_what_counts_as_far(column, codes):
    assert suspected_codes(pd.Series(column)) == codes


def test_no_shipped_column_is_suspected():
    assert not [
        (name, label) for name in catalogue() for label, x in lk.load(name).items() if suspected_codes(x)
    ]


@pytest.fixture
def data():
    return pd.DataFrame({"x": [1, 2, 3, 4, 5, -99], "y": [2, 1, 4, 3, 7, 3], "ok": [0, 1, 0, 1, 1, 0]})


def answer(data, which):
    with pytest.raises(lk.LabkitError) as refusal:
        lk.lm("y ~ x", data)
    exec(re.search(f"If it is a {which}, run: (.*)", str(refusal.value))[1], {"data": data})


@pytest.mark.parametrize("formula", ["y ~ x", "x ~ y", "y ~ center(x)", "y - x ~ 1", "y ~ factor(x)"])
def test_a_fit_refuses_a_code(data, formula):
    with pytest.raises(lk.LabkitError, match=r"x is -99 in 1 row, far from its other values \(1 to 5\)"):
        lk.lm(formula, data)


def test_so_do_logistic_and_correlations_but_looking_is_allowed(data):
    for refused in (lambda: lk.logistic("ok ~ x", data), lambda: lk.correlations(data)):
        with pytest.raises(lk.LabkitError, match="x is -99"):
            refused()
    assert "-99" in str(lk.describe(data).table)
    assert lk.lm("y ~ ok", data).n == 6


def test_saying_that_it_is_a_code(data):
    answer(data, "code")
    assert lk.lm("y ~ x", data).coefficients["estimate"]["x"] == pytest.approx(12 / 10)


def test_saying_that_it_is_real_lasts_and_covers_only_that_column(data):
    answer(data, "real value")
    for later in (data.copy(), data[data["y"] > 1], data.dropna()[["x", "y"]], data.assign(z=1)):
        assert lk.lm("y ~ x", later).coefficients["estimate"]["x"] == pytest.approx(
            np.polyfit(later["x"], later["y"], 1)[0]
        )
    assert lk.anova(lk.lm("y ~ x + ok", data)) and lk.correlations(data)
    with pytest.raises(lk.LabkitError, match="z is -99"):
        lk.lm("y ~ z", data.assign(z=data["x"]))


def test_a_refit_does_not_ask_about_a_value_that_had_passed():
    data = pd.DataFrame({"age": [20, 25, 30, 35, 70, 99], "y": [2, 1, 4, 3, 7, 3]})
    assert lk.sensitivity(lk.lm("y ~ age", data), without=[4]).refitted.n == 5
    assert not data.attrs

import numpy as np
import pandas as pd
import pytest

import labkit as lk
from labkit.topics.diagnostics import envelope
from labkit.topics.diagnostics.lowess import lowess
from labkit.topics.diagnostics.vif import vif
from labkit.topics.influence.influence import deletion
from tests.reference import assert_agrees, reference

R = reference("diagnostics")


def fit(case):
    return lk.lm(case["formula"], lk.load(case["set"]), coding=case["coding"])


def noise(n, seed=1):
    return pd.DataFrame(np.random.default_rng(seed).standard_normal((n, 3)), columns=["y", "x", "z"])


@pytest.mark.parametrize("case", R["vif"], ids=lambda case: case["formula"])
def test_vif_agrees_with_car(case):
    result = vif(fit(case))
    assert list(result.table.index) == case["terms"]
    assert_agrees(result.table, case["table"])
    assert ("An interaction" in repr(result)) == ("*" in case["formula"])


@pytest.mark.parametrize(
    ("formula", "message"),
    [("y ~ x", "fewer than two"), ("y ~ 0 + x + z", "intercept"), ("y ~ x + z + I(x + z)", "infinite")],
)
def test_vif_refuses_what_has_no_answer(formula, message):
    with pytest.raises(lk.LabkitError, match=message):
        vif(lk.lm(formula, noise(20)))


@pytest.mark.parametrize("case", R["lowess"], ids=lambda case: case["set"])
def test_the_smoother_is_rs_lowess(case):
    x, y = lk.load(case["set"])[[case["x"], case["y"]]].dropna().to_numpy(dtype=float).T
    assert_agrees(lowess(x, y)[1], case["smooth"])


@pytest.mark.parametrize(("n", "is_simulated"), [(25, True), (2001, False)])
def test_the_envelope_holds_each_dot_95_times_in_100(n, is_simulated):
    model = lk.lm("y ~ x + z", noise(n))
    if is_simulated:
        low, high = envelope.simulated_envelope(deletion(model).geometry)
    else:
        low, high = envelope.large_sample_envelope(np.arange(n), n, has_intercept=True)
    q = np.linalg.qr(model.design)[0]
    errors = np.random.default_rng(7).standard_normal((1500, n))
    residuals = errors - errors @ q @ q.T
    variances = (residuals**2).sum(axis=1, keepdims=True) / (n - 3) * (1 - (q**2).sum(axis=1))
    dots = np.sort(residuals / np.sqrt(variances), axis=1)
    inside = ((low <= dots) & (dots <= high)).mean(axis=0)
    assert inside.mean() == pytest.approx(0.95, abs=0.01)
    assert np.abs(inside - 0.95).max() < 0.035

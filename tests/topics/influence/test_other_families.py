"""Deletion and resampling take their weights and deviances from the family, so they hold for one never shipped."""

import numpy as np
import pandas as pd
import statsmodels.api as sm

import labkit as lk
from tests.poisson import Poisson, poisson

RANDOM = np.random.default_rng(4)
X = RANDOM.normal(size=60)
COUNTS = pd.DataFrame({"x": X, "y": RANDOM.poisson(np.exp(0.5 + 0.6 * X))})


def peer(data):
    return sm.GLM(data["y"], sm.add_constant(data["x"]), sm.families.Poisson()).fit(tol=1e-13)


def test_leverage_and_cooks_distance_are_statsmodels():
    table, expected = lk.influence(poisson("y ~ x", COUNTS)).table, peer(COUNTS).get_influence()
    np.testing.assert_allclose(table["leverage"], expected.hat_matrix_diag, rtol=1e-6)
    np.testing.assert_allclose(table["cooks_d"], expected.cooks_distance[0], rtol=1e-6)


def test_the_draws_are_those_of_a_plain_loop():
    random = np.random.default_rng(1)
    expected = [peer(COUNTS.iloc[random.integers(60, size=60)]).params for _ in range(10)]
    np.testing.assert_allclose(lk.bootstrap(poisson("y ~ x", COUNTS), 10, 1).draws, expected, atol=1e-8)


def test_a_resample_with_no_maximum_is_left_out_and_not_called_separation(monkeypatch):
    def require_maximum(self, x, y):
        if not (y @ x).all():
            raise lk.LabkitError("A group's counts are all 0.")

    monkeypatch.setattr(Poisson, "require_maximum", require_maximum)
    data = pd.DataFrame({"g": ["a"] * 20 + ["b"] * 10, "y": [1, 2, 3, 4] * 5 + [0] * 9 + [2]})
    random = np.random.default_rng(1)
    without_the_one_count = sum(29 not in random.integers(30, size=30) for _ in range(20))
    result = lk.bootstrap(poisson("y ~ g", data), 20, 1)
    assert result.separated == without_the_one_count > 0
    assert "did not converge" in repr(result) and "separat" not in repr(result)

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import labkit as lk
from tests.reference import assert_agrees, reference

R = reference("linear")


def test_power_agrees_with_r():
    studies = pd.DataFrame(R["power"]).drop(columns="power").to_dict("records")
    # R sums the noncentral F's series only to within 1e-9.
    assert_agrees([lk.power(**study) for study in studies], R["power"]["power"], atol=2e-9)


def test_sample_size_agrees_with_r():
    studies = pd.DataFrame(R["sample_size"]).drop(columns="n").to_dict("records")
    assert [lk.sample_size(**study) for study in studies] == R["sample_size"]["n"]


@pytest.mark.parametrize(("tested", "alpha"), [(1, 0.05), (5, 1e-8), (200, 0.5)])
def test_power_climbs_from_alpha_to_one(tested, alpha):
    sizes, effects = [tested + 2, tested + 10, 1000, 10**8], [0, 1e-15, 1e-6, 0.02, 1, 1000]
    grid = np.array([[lk.power(f2=f2, n=n, tested=tested, alpha=alpha) for f2 in effects] for n in sizes])
    assert (grid[:, 0] == alpha).all() and grid[-1, -1] == 1
    assert (np.diff(grid, axis=0) > -1e-8).all() and (np.diff(grid, axis=1) > -1e-8).all()


@pytest.mark.parametrize("f2", [0, 0.02, 0.35])
@pytest.mark.parametrize(("n", "tested", "predictors"), [(5, 1, 3), (20, 2, 2), (100, 3, 8)])
def test_simulated_rejection_rates_match_alpha_and_power(f2, n, tested, predictors):
    study = {"f2": f2, "n": n, "tested": tested, "predictors": predictors}
    p = lk.simulate_f(**study, draws=20_000, seed=n)["p"]
    for alpha in (0.01, 0.05):
        expected = lk.power(**study, alpha=alpha) if f2 else alpha
        assert stats.binomtest((p < alpha).sum(), 20_000, expected).pvalue > 0.001


def test_fitted_models_reject_a_true_null_at_the_rate_alpha():
    random = np.random.default_rng(4)
    p = []
    for x, z, noise in random.normal(size=(200, 3, 12)):
        data = pd.DataFrame({"x": x, "z": x + z, "y": x + noise})
        p.append(lk.f_test(lk.lm("y ~ x", data), lk.lm("y ~ x * z", data)).p)
    assert stats.kstest(p, "uniform").pvalue > 0.01


def test_a_seed_repeats_a_simulation():
    first, again, other = (lk.simulate_f(f2=0.1, n=30, draws=50, seed=seed) for seed in (1, 1, 2))
    assert first.shape == (50, 2) and first.equals(again) and not first.equals(other)


def test_f_stays_positive_when_the_effect_dwarfs_the_noise():
    assert (lk.simulate_f(f2=1000, n=3, draws=1_000_000, seed=0)["f"] > 0).all()


@pytest.mark.parametrize(
    ("call", "arguments", "message"),
    [
        (lk.power, {"f2": -0.1, "n": 50}, "f2 must"),
        (lk.power, {"f2": np.nan, "n": 50}, "f2 must"),
        (lk.power, {"f2": 0.1, "n": 50.5}, "n must"),
        (lk.power, {"f2": 0.1, "n": 4, "tested": 3}, "n must be a whole number from 5"),
        (lk.power, {"f2": 0.1, "n": 50, "alpha": 5}, "alpha must"),
        (lk.power, {"f2": 0.1, "n": 50, "tested": 5, "predictors": 2}, "predictors=7"),
        (lk.sample_size, {"f2": 0.1, "power": 80}, "power must"),
        (lk.sample_size, {"f2": 0}, "no sample"),
        (lk.simulate_f, {"f2": 0, "n": 50, "draws": 10**9}, "draws must"),
        (lk.simulate_f, {"f2": 0, "n": 50, "seed": -1}, "seed must"),
    ],
)
def test_impossible_studies_are_refused(call, arguments, message):
    with pytest.raises(lk.LabkitError, match=message):
        call(**arguments)

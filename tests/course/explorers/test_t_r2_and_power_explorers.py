"""The numbers behind `t_test`, `r_squared` and `power`, against statsmodels and plain simulations."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import labkit as lk
from labkit.course.explorers import power, r_squared, t_test


@pytest.mark.parametrize(("n", "slope", "noise", "alpha"), [(10, -0.8, 2, 0.001), (40, 0.3, 1, 0.05)])
def test_the_t_test_and_every_interval_agree_with_statsmodels(n, slope, noise, alpha):
    state = t_test.compute(n, slope, noise, alpha, seed=3)
    fit = sm.OLS(state.y, sm.add_constant(state.x)).fit()
    assert (state.se, state.t, state.p, state.df) == pytest.approx(
        (fit.bse[1], fit.tvalues[1], fit.pvalues[1], fit.df_resid)
    )
    for x, errors, estimate, margin in zip(
        *t_test.people(3)[:, :, :n], state.slopes, state.margins, strict=True
    ):
        interval = sm.OLS(slope * x + noise * errors, sm.add_constant(x)).fit().conf_int(alpha)[1]
        assert [estimate - margin, estimate + margin] == pytest.approx(interval)


def test_the_intervals_miss_the_truth_at_the_rate_alpha():
    misses = [t_test.compute(10, 0.3, 1, 0.1, seed).misses for seed in range(200)]
    assert np.mean(misses) == pytest.approx(0.1, abs=0.015)


def test_the_curve_is_the_t_distribution():
    t = np.linspace(-7, 7, 15)
    assert t_test.t_density(t, 8) == pytest.approx(stats.t.pdf(t, 8))


@pytest.mark.parametrize("useless", [0, 7, 20])
def test_r_squared_agrees_with_statsmodels(useless):
    state = r_squared.compute(useless, 30, 0.4, seed=2)
    fit = sm.OLS(state.y, sm.add_constant(r_squared.people(2)[:30, 1 : useless + 2])).fit()
    assert (state.r2[useless], state.adjusted[useless]) == pytest.approx((fit.rsquared, fit.rsquared_adj))
    assert state.fitted == pytest.approx(fit.fittedvalues)


@pytest.mark.parametrize(("true_r2", "k"), [(0, 1), (0.2, 6), (0.8, 21)])
def test_repeated_r_squared_matches_fitting_many_samples(true_r2, k):
    random, fitted = np.random.default_rng(1), []
    for _ in range(1500):
        x = np.column_stack([np.ones(30), random.standard_normal((30, k))])
        y = np.sqrt(true_r2) * x[:, 1] + np.sqrt(1 - true_r2) * random.standard_normal(30)
        fitted.append(1 - np.linalg.lstsq(x, y)[1][0] / (30 * y.var()))
    assert stats.ks_2samp(fitted, r_squared.repeated_r2(true_r2, 30, k)).pvalue > 0.001


def test_in_the_first_sample_r_squared_climbs_while_adjusted_stays_near_the_truth():
    state = lk.explore.r_squared().state
    assert state.r2[-1] > state.true_r2 + 0.3
    assert state.adjusted == pytest.approx(state.true_r2, abs=0.07)


def power_at(f2, n):
    return stats.ncf.sf(stats.f.isf(0.05, 2, n - 3), 2, n - 3, f2 * n)


def test_power_and_the_sample_size_agree_with_the_noncentral_f():
    state = power.compute(60, 0.05, 2, 0.05, 0.9, seed=1)
    assert (state.power, state.observed_power) == pytest.approx((power_at(0.05, 60), power_at(state.f2, 60)))
    assert power_at(0.05, state.needed - 1) < 0.9 <= power_at(0.05, state.needed)
    assert state.power_by_size == pytest.approx(power_at(0.05, power.SIZES))
    assert np.mean(state.repeated_f2 > state.critical_f2) == pytest.approx(state.power, abs=0.025)


@pytest.mark.parametrize("f2", [0, 0.02, 0.1])
def test_observed_power_depends_on_p_and_not_on_the_truth(f2):
    state = power.compute(60, f2, 2, 0.05, 0.8, seed=3)
    on_the_curve = np.interp(np.log(state.p), np.log(power.P_VALUES), state.observed_power_by_p)
    assert state.observed_power == pytest.approx(on_the_curve, abs=0.005)
    assert (state.p < 0.05) == (state.f2 > state.critical_f2)

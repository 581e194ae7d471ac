"""The explorers of weeks 1 and 2, against statsmodels, SciPy and plain simulation."""

import itertools

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import labkit as lk
from labkit.course.explorers import adjustment, least_squares, sampling


def ols(y, *predictors):
    return sm.OLS(y, np.column_stack([np.ones(len(y)), *predictors])).fit()


@pytest.mark.parametrize("seed", range(20))
def test_the_best_line_is_the_least_squares_line_and_the_sliders_reach_it(seed):
    state = least_squares.compute(3, 0.5, "hidden", seed)
    fit = ols(state.y, state.x)
    assert (state.best_intercept, state.best_slope, state.least_rss) == pytest.approx((*fit.params, fit.ssr))
    assert state.rss == pytest.approx(
        sum((y - 3 - 0.5 * x) ** 2 for x, y in zip(state.x, state.y, strict=True))
    )
    assert state.best_intercept in least_squares.INTERCEPTS and state.best_slope in least_squares.SLOPES
    assert state.y.min() > 0 and state.y.max() < 10


@pytest.mark.parametrize("seed", range(5))
def test_only_the_best_line_is_at_the_bottom_of_both_curves(seed):
    state = least_squares.compute(3, 0.5, "hidden", seed)
    lines = np.array(list(itertools.product(least_squares.INTERCEPTS, least_squares.SLOPES)))
    rss = least_squares.rss_of(state.x, state.y, *lines.T).reshape(len(least_squares.INTERCEPTS), -1)
    is_stuck = (rss == rss.min(axis=0)) & (rss == rss.min(axis=1, keepdims=True))
    assert lines[is_stuck.ravel()].tolist() == [[state.best_intercept, state.best_slope]]


@pytest.mark.parametrize(("n", "slope", "noise"), [(10, 0, 2), (25, 0.5, 1), (500, -1, 0.5)])
def test_sampling_fits_its_sample_and_its_repeats_follow_theory(n, slope, noise):
    state = sampling.compute(n, slope, noise, seed=2)
    fit = ols(state.y, state.x)
    assert (state.intercept, state.slope, state.f) == pytest.approx((*fit.params, fit.fvalue))
    assert state.p == pytest.approx(fit.f_pvalue, rel=1e-6, abs=0)
    theory = stats.t(n - 1, slope, noise / np.sqrt(n - 1))  # with a normal x, redrawn each time
    assert stats.kstest(state.repeated_slopes, theory.cdf).pvalue > 0.01


@pytest.mark.parametrize("setting", [(10, 0.2, 0.9, -1), (100, -0.4, 0.5, 0.8)])
def test_adjustment_gives_both_models_slopes_and_its_repeats_match_new_samples(setting):
    state = adjustment.compute(*setting, seed=2)
    both = ols(state.y, state.x, state.z)
    assert (state.intercept, state.simple) == pytest.approx(ols(state.y, state.x).params)
    assert (state.partial, state.f, state.p) == pytest.approx(
        (both.params[1], both.tvalues[1] ** 2, both.pvalues[1])
    )

    n, slope, r, z_slope = setting
    random = np.random.default_rng(0)
    simple, partial = [], []
    for xz in random.multivariate_normal([0, 0], [[1, r], [r, 1]], (1500, n)):
        y = xz @ [slope, z_slope] + random.standard_normal(n)
        simple.append(np.polyfit(xz[:, 0], y, 1)[0])
        partial.append(np.linalg.lstsq(sm.add_constant(xz), y)[0][1])
    assert stats.ks_2samp(simple, state.repeated_simple).pvalue > 0.01
    assert stats.ks_2samp(partial, state.repeated_partial).pvalue > 0.01
    assert np.mean(simple) == pytest.approx(state.true_simple, abs=0.03)


def test_rescaling_refits_the_model_and_never_changes_a_prediction():
    students = lk.load("anxiety_depression")
    x, y = students["trait_anxiety"].to_numpy(), students["depression"].to_numpy()
    explorer = lk.explore.rescaling(subtract=20, divide=5)
    assert (explorer.state.intercept, explorer.state.slope) == pytest.approx(ols(y, (x - 20) / 5).params)
    explorer.set(**explorer.presets["Both standardised"])
    assert (explorer.state.intercept, explorer.state.slope) == pytest.approx(
        (0, stats.pearsonr(x, y).statistic)
    )
    assert explorer.state.predict(x) == pytest.approx(ols(y, x).fittedvalues)

"""centring, interaction and moderation, against statsmodels and plain simulation."""

import itertools

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import labkit as lk
from labkit.course.explorers import interaction, moderation


def ols(x, z, y):
    return smf.ols("y ~ x * z", pd.DataFrame({"x": x, "z": np.asarray(z, dtype=float), "y": y})).fit()


@pytest.mark.parametrize("example", ["conformity", "depression"])
def test_centring_moves_the_lower_order_terms_and_nothing_else(example):
    explorer = lk.explore.centring(example)
    raw, data = explorer.state.fit, explorer.state.example
    for x_zero, z_zero in itertools.product(
        *(stops[::4] + stops[-1:] for stops in explorer.scene.stops.values())
    ):
        explorer.set(x_zero=x_zero, z_zero=z_zero)
        fit, theirs = explorer.state.fit, ols(data.x.values - x_zero, data.z.values - z_zero, data.y.values)
        np.testing.assert_allclose([fit.b, fit.t], [theirs.params, theirs.tvalues], rtol=1e-7)
        np.testing.assert_allclose([fit.b[3], fit.p[3], fit.r2], [raw.b[3], raw.p[3], raw.r2], rtol=1e-7)
        assert data.t_ticks[0] - 0.9 < fit.t[1:].min() < fit.t[1:].max() < data.t_ticks[-1] + 0.9


def test_centring_refuses_an_unknown_example():
    with pytest.raises(lk.LabkitError, match="'conformity' or 'depression'"):
        lk.explore.centring("penguins")


@pytest.mark.parametrize("n", [20, 45, 400])
def test_interaction_gives_the_slopes_their_average_and_their_difference(n):
    state = interaction.compute(n, difference=0.4, average=0.2, seed=n)
    theirs = ols(state.x, state.in_b, state.y)
    tests = theirs.t_test([[0, 1, 0, 0], [0, 1, 0, 1], [0, 1, 0, 0.5], [0, 0, 0, 1]])
    np.testing.assert_allclose(state.estimates, tests.effect)
    np.testing.assert_allclose(state.estimates + state.margins, tests.conf_int()[:, 1])
    assert state.fit.p[3] == pytest.approx(theirs.pvalues["x:z"])
    assert state.margins[3] == pytest.approx(2 * state.margins[2])


@pytest.mark.parametrize("n", [21, 90])
def test_interaction_powers_match_a_simulation(n):
    state = interaction.compute(n, difference=0.5, average=0.3, seed=1)
    code = state.in_b - 0.5
    design = np.column_stack([np.ones(n), code, state.x, state.x * code])
    y = design @ [[0], [0], [0.3], [0.5]] + np.random.default_rng(1).standard_normal((n, 20_000))
    b, rss, *_ = np.linalg.lstsq(design, y)
    t = b / np.sqrt(np.outer(np.diag(np.linalg.inv(design.T @ design)), rss / (n - 4)))
    np.testing.assert_allclose(
        state.powers, (abs(t[2:]) > stats.t.ppf(0.975, n - 4)).mean(axis=1), atol=0.012
    )


@pytest.mark.parametrize(("difference", "times"), [(0.6, 1), (0.3, 4), (0.15, 16)])
def test_an_interaction_needs_four_times_the_people_of_an_equal_main_effect(difference, times):
    main, needed = interaction.compute(90, difference, 0.3, seed=1).needed
    assert needed / main == pytest.approx(times, rel=0.04)
    short, enough = (interaction.compute(n, difference, 0.3, seed=1).powers[1] for n in (needed - 2, needed))
    assert short < 0.8 <= enough


@pytest.mark.parametrize("seed", range(12))
def test_moderation_is_significant_exactly_where_it_says(seed):
    state = moderation.compute((20, 150, 600)[seed % 3], (0.3, 0, -0.15, 0.5)[seed % 4], 0.2, 1, seed)
    theirs, region = ols(state.x, state.z, state.y), state.regions[0]
    for z in np.linspace(region.low, region.high, 15):
        test = theirs.t_test([0, 1, 0, z])
        np.testing.assert_allclose(state.fit.simple_slope(z), [test.effect.item(), test.sd.item()])
        assert (test.pvalue < 0.05) == any(start <= z <= end for start, end in region.significant)
    for bound in region.bounds:
        assert theirs.t_test([0, 1, 0, bound]).pvalue == pytest.approx(0.05)

"""The numbers in the explorers of weeks 16 and 17, against statsmodels, scipy and plain simulation."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import labkit as lk
from labkit.course.explorers import likelihood, lr_test, two_proportions
from labkit.course.explorers.shared import events
from labkit.models.separation import is_separated


def peer(x, y):
    return sm.Logit(y.astype(float), sm.add_constant(x)).fit(disp=0, tol=1e-12)


def test_fits_to_counts_match_fits_to_people():
    random = np.random.default_rng(1)
    design = np.column_stack([np.ones(8), random.standard_normal((8, 3))])
    people = random.integers(5, 30, (4, 8))
    yes = random.binomial(people, 0.3)
    fits = events.fit_counts(design, yes, people)
    for row in range(4):
        y = np.concatenate([np.arange(n) < k for k, n in zip(yes[row], people[row], strict=True)])
        expected = peer(np.repeat(design, people[row], axis=0), y)
        assert fits.estimates[row] == pytest.approx(expected.params, abs=1e-5)
        assert fits.deviance[row] == pytest.approx(-2 * expected.llf, abs=1e-8)


@pytest.mark.parametrize(("n", "odds_ratio", "baseline"), [(37, 2, 0.5), (1000, 0.2, 0.05), (200, 1, 0.9)])
def test_lr_test_matches_statsmodels(n, odds_ratio, baseline):
    state = lr_test.compute(n, odds_ratio, baseline, 0.05, seed=3)
    expected = peer(state.x, state.y)
    assert state.estimates == pytest.approx(expected.params, abs=1e-5)
    assert (state.chi2, state.p) == pytest.approx((expected.llr, expected.llr_pvalue), rel=1e-5)


def test_a_separated_sample_is_shown_as_such_with_its_limiting_chi2():
    explorer, seen = lk.explore.lr_test(n=12, odds_ratio=5), 0
    for seed in range(30):
        state = lr_test.compute(12, 5, 0.5, 0.05, seed)
        separated = is_separated(sm.add_constant(state.x), state.y.astype(float))
        assert np.isnan(state.estimates[1]) == separated
        if separated:
            seen, explorer.seed = seen + 1, seed
            # In the limit each score gets its own proportion, as in a G-test of the whole table.
            table = stats.contingency.crosstab(state.x, state.y).count
            expected = stats.chi2_contingency(table, correction=False, lambda_=0).statistic
            assert state.chi2 == pytest.approx(expected, abs=1e-4)
    assert seen and "separated" in explorer.read_out.text()


def test_lr_test_power_matches_a_plain_simulation():
    random, significant = np.random.default_rng(2), []
    for _ in range(300):
        x = random.standard_normal(100)
        significant.append(peer(x, random.random(100) < 1 / (1 + 1.5**-x)).llr_pvalue < 0.05)
    assert lr_test.compute(100, 1.5, 0.5, 0.05, 1).power == pytest.approx(np.mean(significant), abs=0.08)
    assert lr_test.compute(500, 1, 0.5, 0.05, 1).power == pytest.approx(0.05, abs=0.015)
    assert np.sum(lr_test.SHARES * lr_test.SCORES**2) == pytest.approx(1, abs=0.005)


@pytest.mark.parametrize("seed", range(3))
def test_two_proportions_matches_scipy(seed):
    state = two_proportions.compute(60, 2.5, 0.3, seed)
    a, b = state.yes
    table = [[b, 60 - b], [a, 60 - a]]
    expected = stats.chi2_contingency(table, correction=False, lambda_=0)
    assert (state.chi2, state.p) == pytest.approx((expected.statistic, expected.pvalue))
    assert state.ratios[0] == pytest.approx(stats.contingency.relative_risk(b, 60, a, 60).relative_risk)
    assert state.ratios[1] == pytest.approx(stats.contingency.odds_ratio(table, kind="sample").statistic)
    assert state.true_ratios == pytest.approx([2.5 / (0.7 + 0.3 * 2.5), 2.5])


def test_two_proportions_power_matches_the_sum_over_every_table():
    counts = np.arange(21)
    chances = np.outer(stats.binom.pmf(counts, 20, 0.5), stats.binom.pmf(counts, 20, 0.75))
    power = sum(
        chances[a, b]
        for a in counts
        for b in counts
        if 0 < a + b < 40
        and stats.chi2_contingency([[a, 20 - a], [b, 20 - b]], correction=False, lambda_=0).pvalue < 0.05
    )
    assert two_proportions.compute(20, 3, 0.5, 1).power == pytest.approx(power, abs=0.03)


def test_an_empty_cell_gives_no_usable_odds_ratio():
    states = (two_proportions.compute(10, 5, 0.05, seed) for seed in range(50))
    state = next(each for each in states if each.yes[0] == 0 < each.yes[1])
    assert "infinite" in two_proportions.read_out(state).text()


@pytest.mark.parametrize("seed", range(8))
def test_the_sliders_reach_the_maximum_likelihood(seed):
    state = likelihood.compute(0.5, -0.3, "shown", seed)
    expected = peer(state.x, state.y)
    assert [state.best_intercept, state.best_slope] == pytest.approx(expected.params, abs=1e-7)
    assert state.best_intercept in likelihood.INTERCEPTS and state.best_slope in likelihood.SLOPES
    assert state.highest == pytest.approx(expected.llf)
    assert state.log_likelihood == pytest.approx(expected.model.loglike(np.array([0.5, -0.3])))


def test_a_step_in_log_odds_multiplies_the_odds():
    state = lk.explore.log_odds(probability=0.2, step=np.log(4)).state
    assert state.odds == pytest.approx([0.25, 1])
    assert state.probabilities == pytest.approx([0.2, 0.5])

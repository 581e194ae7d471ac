"""The week 4 explorers' numbers, against statsmodels, SciPy and plain simulation."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import labkit as lk
from labkit.course.explorers import criteria, fishing
from labkit.course.explorers.shared.study import repeated_f, simulated_study


@pytest.mark.parametrize(("n", "f2", "tested"), [(12, 0.0, 8), (60, 0.15, 3), (137, 0.02, 1)])
def test_the_f_shown_is_that_of_the_people_drawn(n, f2, tested):
    state = lk.explore.f_test(n=n, f2=f2, tested=tested, seed=3).state
    fit = sm.OLS(state.y, simulated_study(3, tested).full[:n]).fit()
    assert (state.f, state.p) == pytest.approx((fit.fvalue, fit.f_pvalue))
    assert np.sum((state.y - state.slope * state.x) ** 2) == pytest.approx(fit.ssr)
    assert state.critical == pytest.approx(stats.f.isf(0.05, tested, n - tested - 1))
    assert state.p_by_size[state.sizes.index(n)] == pytest.approx(state.p)


def test_a_larger_n_adds_people_to_the_same_sample():
    small, large = (lk.explore.f_test(n=n, f2=0, tested=1).state for n in (20, 50))
    assert np.corrcoef(small.x, large.x[:20])[0, 1] == pytest.approx(1)
    assert np.corrcoef(small.y, large.y[:20])[0, 1] == pytest.approx(1)


@pytest.mark.parametrize(("noncentrality", "df"), [(0.001, (1, 10)), (9, (3, 56)), (30, (8, 3))])
def test_repeats_follow_the_noncentral_f_distribution(noncentrality, df):
    assert stats.kstest(repeated_f(noncentrality, *df), stats.ncf(*df, noncentrality).cdf).pvalue > 0.01


def test_new_samples_are_significant_as_often_as_the_power_says():
    share = np.mean([simulated_study(seed, 2).sample(30, 0.2).p < 0.05 for seed in range(1500)])
    assert share == pytest.approx(stats.ncf.sf(stats.f.isf(0.05, 2, 27), 2, 27, 6), abs=0.04)


def test_own_models_start_at_their_own_result():
    people = lk.load("big_five")
    reduced = lk.lm("health ~ age + sex", people.sample(frac=1, random_state=0))
    explorer = lk.explore.f_test(lk.lm("health ~ age + sex + O + C + E + A + N", people), reduced)
    assert (explorer.state.df_num, explorer.state.df_den) == (5, 3498)
    assert explorer.state.f == pytest.approx(140.7575, abs=1e-4)  # from R
    for control in explorer.controls.values():
        for index in (0, len(control.options) - 1, 1):
            control.index = index
            assert "nan" not in repr(explorer)


def test_a_subsample_that_lacks_a_level_says_so():
    random = np.random.default_rng(0)
    data = {"$y$ <b>": random.normal(size=300), "g": ["rare"] * 2 + ["usual"] * 298}
    explorer = lk.explore.f_test(lk.lm("`$y$ <b>` ~ g", data), n=12)
    assert "vary too little" in explorer.words.value


def test_each_hurdle_is_where_the_criterion_changes_its_mind():
    for seed in range(40):
        state = criteria.compute(n=25, f2=0.1, tested=2, seed=seed)
        design = simulated_study(seed, 2).full[:25]
        full, empty = sm.OLS(state.y, design).fit(), sm.OLS(state.y, design[:, :1]).fit()
        chosen = [state.f > hurdle for hurdle in state.hurdles.values()]
        assert chosen == [full.f_pvalue < 0.05, full.aic < empty.aic, full.bic < empty.bic]


def test_fishing_finds_something_as_often_as_it_claims():
    states = [fishing.compute(candidates=10, n=15, alpha=0.05, seed=seed) for seed in range(600)]
    assert states[0].false_positive_rate == pytest.approx(0.4013, abs=1e-4)
    assert np.mean([state.p < 0.05 for state in states]) == pytest.approx(0.40, abs=0.06)
    assert np.mean([state.replication_p < 0.05 for state in states]) == pytest.approx(0.05, abs=0.03)
    assert states[0].p == pytest.approx(states[0].every_p.min())


def test_the_pile_of_null_studies_is_the_f_distribution():
    state = lk.explore.f_distribution(studies=3000, n=15, tested=4).state
    assert stats.kstest(state.repeats, stats.f(4, 10).cdf).pvalue > 0.01
    assert state.repeats[-1] == pytest.approx(state.f)


@pytest.mark.parametrize("start", [{"n": 5}, {"n": 50.5}, {"f2": "big"}, {"alpha": 5}, {"seed": -1}])
def test_a_bad_starting_value_is_refused(start):
    with pytest.raises(lk.LabkitError, match=f"{next(iter(start))} must be"):
        lk.explore.f_test(**start)


def test_an_error_while_dragging_is_shown():
    explorer = lk.explore.f_test()
    explorer._compute = lambda **values: 1 / 0
    with pytest.raises(ZeroDivisionError):
        explorer.controls["n"].value = 100
    assert "out of date" in explorer.words.value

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
    assert "vary too little" in explorer.read_out.text()


def test_each_critical_value_is_where_the_criterion_changes_its_mind():
    for seed in range(40):
        state = criteria.compute(n=25, f2=0.1, tested=2, seed=seed)
        design = simulated_study(seed, 2).full[:25]
        full, empty = sm.OLS(state.y, design).fit(), sm.OLS(state.y, design[:, :1]).fit()
        chosen = [state.f > critical for critical in state.critical_values.values()]
        assert chosen == [full.f_pvalue < 0.05, full.aic < empty.aic, full.bic < empty.bic]


def test_fishing_finds_something_as_often_as_it_claims():
    states = [fishing.compute(candidates=10, n=15, alpha=0.05, seed=seed) for seed in range(600)]
    assert states[0].false_positive_rate == pytest.approx(0.4013, abs=1e-4)
    assert np.mean([state.p < 0.05 for state in states]) == pytest.approx(0.40, abs=0.06)
    assert np.mean([state.replication_p < 0.05 for state in states]) == pytest.approx(0.05, abs=0.03)
    assert states[0].p == pytest.approx(states[0].every_p.min())


def test_null_studies_follow_the_f_distribution():
    state = lk.explore.f_distribution(studies=3000, n=15, tested=4).state
    assert stats.kstest(state.repeats, stats.f(4, 10).cdf).pvalue > 0.01
    assert state.repeats[-1] == pytest.approx(state.f)


@pytest.mark.parametrize("start", [{"n": 5}, {"n": 50.5}, {"f2": "big"}, {"alpha": 5}, {"seed": -1}])
def test_a_bad_starting_value_is_refused(start):
    with pytest.raises(lk.LabkitError, match=f"{next(iter(start))} must be"):
        lk.explore.f_test(**start)


def test_f_test_opens_alone_with_sample_size_effect_size_f_and_p():
    explorer = lk.explore.f_test(panels=1)
    assert explorer.in_use == ["n", "f2"]
    assert list(explorer.read_out.numbers)[:2] == ["*F*(3, 56)", "*p*"]
    assert "off the scale" not in explorer.scene.strokes(explorer.state, 1)[0]
    explorer.set(n=1000)
    assert "off the scale" in explorer.scene.strokes(explorer.state, 1)[0]


def test_own_models_are_named_by_their_outcome():
    explorer = lk.explore.f_test(lk.lm("health ~ age", lk.load("big_five")))
    assert "health" in explorer.title
    assert "health" in explorer.read_out.text()
    assert "your" not in repr(explorer)


@pytest.mark.parametrize("f2", [0.1504, 0.15000001, 0.02004])
def test_a_value_beside_a_mark_is_written_differently(f2):
    labels = [label for label, _ in lk.explore.f_test(f2=f2).controls["f2"].options]
    assert len(set(labels)) == len(labels)


@pytest.mark.parametrize(
    ("name", "effect", "statistic"),
    [("f_test", "f2", "f"), ("criteria", "f2", "f"), ("power", "f2", "f"), ("t_test", "slope", "t")],
)
def test_more_people_or_more_effect_raises_the_statistic_at_every_step(name, effect, statistic):
    explorer = getattr(lk.explore, name)()
    most_people = 200 if name == "power" else 1000  # its weak effect lets F dip once, later on
    for control, lowest in ((effect, 0), ("n", explorer.start["n"])):
        values = []
        for stop in explorer.scene.stops[control]:
            if lowest <= stop <= most_people:
                explorer.set(**explorer.start | {control: stop})
                values.append(getattr(explorer.state, statistic))
        assert (np.diff(values) > 0).all(), control


@pytest.mark.parametrize(
    ("name", "significant", "not_significant"),
    [
        ("f_test", ["Tiny effect, huge sample"], ["No effect", "Large effect, small sample"]),
        ("criteria", ["Tiny effect, huge sample"], ["No effect"]),
        ("f_distribution", [], ["One study"]),
        ("fishing", ["Best of ten", "Best of forty, huge sample"], ["One planned test"]),
        ("power", ["Enough people"], ["Too few people"]),
        ("t_test", ["Slight slope, huge sample"], ["No effect", "Real slope, few people"]),
    ],
)
def test_each_preset_shows_its_point(name, significant, not_significant):
    explorer = getattr(lk.explore, name)()
    for preset in significant + not_significant:
        explorer.show_preset(preset)
        assert (explorer.state.p < 0.05) == (preset in significant), preset


def test_a_preset_may_carry_its_own_seed():
    explorer = lk.explore.f_test()
    usual = explorer.seed
    explorer.show_preset("Large effect, small sample")
    assert explorer.seed == explorer.presets["Large effect, small sample"]["seed"] != usual
    explorer.show_preset("No effect")
    assert explorer.seed == usual

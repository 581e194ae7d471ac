"""Models at the edges: no intercept or nothing else, codes in dropped rows, and groups numbered from 1."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import labkit as lk
from labkit.explore.controls import effect_size

EVENTS = pd.DataFrame({"g": ["a"] * 20 + ["b"] * 20, "e": [1] * 3 + [0] * 17 + [1] * 9 + [0] * 11})
RANDOM = np.random.default_rng(1)
NUMBERED = pd.DataFrame({"id": [*range(1, 21)] * 2, "g": EVENTS["g"], "y": RANDOM.normal(size=40)})


def test_a_logistic_model_of_cells_is_tested_against_the_empty_model():
    model = lk.logistic("e ~ 0 + g", EVENTS)
    g = stats.chi2_contingency([[3, 17], [9, 11]], correction=False, lambda_="log-likelihood")
    test = lk.lr_test(model)
    assert (test.chi2, test.df, test.p) == pytest.approx((g.statistic, 1, g.pvalue))
    for shown in (model, lk.report(model), lk.explain(test), lk.apa_table(model)):
        assert "probability of .5" not in str(shown)


def test_the_empty_logistic_model_reports_its_proportion():
    grid = np.linspace(0.01, 0.99, 98_001)
    fall = stats.binom.logpmf(12, 40, 0.3) - stats.binom.logpmf(12, 40, grid)
    low, high = (f"{end:.3f}"[1:] for end in grid[2 * fall < stats.chi2.ppf(0.95, 1)][[0, -1]])
    assert f"proportion of .300, 95% CI [{low}, {high}]" in str(lk.report(lk.logistic("e ~ 1", EVENTS)))


def test_a_code_in_a_dropped_row_is_refused_only_where_it_would_count():
    data = pd.DataFrame({"x": [1, 2, 3, 4, 5, -99], "y": [2, 1, 4, 3, 6, None]})
    assert lk.lm("y ~ x", data).coefficients["estimate"]["x"] == pytest.approx(1)
    for formula, table in [("y ~ center(x)", data), ("y ~ scale(x)", data), ("y ~ x", data.fillna(3))]:
        with pytest.raises(lk.LabkitError, match="code for a missing answer"):
            lk.lm(formula, table)


@pytest.mark.parametrize(
    "trait", [{"Sex": RANDOM.choice(["f", "m"], 40)}, {"age": RANDOM.integers(18, 60, 40)}]
)
def test_sex_or_age_shows_that_a_shared_number_is_not_one_person(trait):
    assert lk.lm("y ~ g", NUMBERED.assign(**trait)).reservations() == []


@pytest.mark.parametrize("trait", [{}, {"age": [*range(20, 40), *range(25, 45)]}, {"sex": ["f", "m"] * 20}])
def test_otherwise_the_note_is_true_of_both_readings(trait):
    assert "If they come from one person" in lk.lm("y ~ g", NUMBERED.assign(**trait)).reservations()[0]


@pytest.mark.parametrize("label", ["id", "who"])
@pytest.mark.parametrize("occasions", [1, 2, 12])
def test_people_are_found_in_a_large_table(label, occasions):
    rows = np.arange(12_000)
    data = pd.DataFrame({label: (rows // occasions).astype(str), "time": rows % occasions, "y": np.sin(rows)})
    assert (lk.lm("y ~ 1", data).repeats is not None) == (occasions > 1)


def test_medium_is_said_to_be_the_guide_for_regression():
    assert "guide for regression" in str(lk.explain(lk.f_test(lk.lm("y ~ g", NUMBERED))))
    assert "guide for regression" in effect_size(0.15).build([0.15], 0.15)[1][0].value

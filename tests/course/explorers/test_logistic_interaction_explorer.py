import itertools

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

import labkit as lk
from labkit.course.explorers.logistic_interaction import compute, interaction_chi2, read_out

TREATED, IN_B = np.array([0, 1, 0, 1]), np.array([0, 0, 1, 1])
FULL = np.column_stack([np.ones(4), TREATED, IN_B, TREATED * IN_B])


def glm(yes, each, columns):
    return sm.GLM(np.column_stack([yes, each - yes]), FULL[:, :columns], sm.families.Binomial()).fit(
        tol=1e-12
    )


@pytest.mark.filterwarnings("ignore")  # statsmodels warns of any model with a coefficient for each cell
@pytest.mark.parametrize(("n", "ratio", "seed"), [(200, 1, 1), (800, 0.25, 2), (10_000, 1.5, 3)])
def test_the_sample_agrees_with_statsmodels(n, ratio, seed):
    state = compute(n, ratio, 3, 0.3, seed)
    yes = (state.shares * n / 4).round()
    reduced, full = glm(yes, n / 4, 3), glm(yes, n / 4, 4)
    assert state.chi2 == pytest.approx(reduced.deviance - full.deviance, abs=1e-6)
    assert state.p == pytest.approx(stats.chi2.sf(reduced.deviance, 1), rel=1e-4)
    assert state.estimate == pytest.approx(np.exp(full.params[3]))


@pytest.mark.filterwarnings("ignore")
def test_separated_tables_get_the_limit_of_the_fall_in_deviance():
    tables = np.array(list(itertools.product([0, 2, 5], repeat=4)))
    expected = [glm(yes, 5, 3).deviance for yes in tables]
    assert interaction_chi2(tables, 5) == pytest.approx(expected, abs=1e-4)


def test_power_agrees_with_the_large_sample_formula():
    state = compute(4000, 1.5, 4, 0.1, 1)
    p = np.array([0.5, 0.8, 0.1, 0.4])
    assert state.truth == pytest.approx(p)
    z = np.log(1.5) / np.sqrt(np.sum(1 / (1000 * p * (1 - p))))
    assert state.power == pytest.approx(stats.norm.cdf(z - 1.96), abs=0.03)
    assert compute(4000, 1, 4, 0.05, 1).power == pytest.approx(0.05, abs=0.015)


@pytest.mark.parametrize(
    ("ratio", "baseline_b", "words"),
    [
        (1, 0.05, "in log-odds, but not in probability"),
        (1.5, 0.1, "in probability, but not in log-odds"),
        (1, 0.2, "on both scales"),  # .2 to .5 mirrors .5 to .8
        (3, 0.3, "on neither scale"),
    ],
)
def test_the_sentence_names_the_scale(ratio, baseline_b, words):
    assert words in read_out(compute(400, ratio, 4, baseline_b, 1)).sentence


def test_a_separated_sample_is_shown_as_such():
    shown = lk.explore.logistic_interaction(n=20).read_out
    assert "separated" in shown.sentence
    assert shown.numbers["this sample's ratio"] == "none"

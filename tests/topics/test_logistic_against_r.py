import numpy as np
import pytest

import labkit as lk
from tests.reference import assert_agrees, data_set, reference

R = reference("logistic")
TITANIC = lk.load("titanic").dropna()
CELLS = lk.logistic("survived ~ sex * ticket_class + age", TITANIC)
LINES = lk.logistic("volunteer ~ extraversion * neuroticism", lk.load("volunteering"))
SMALL = lk.logistic("b ~ x + z", data_set("awkward"))


@pytest.mark.parametrize("case", R["models"], ids=lambda case: case["formula"])
def test_fits(case):
    model = lk.logistic(case["formula"], data_set(case["data"]), coding=case["coding"])
    assert list(model.coefficients.index) == case["names"]
    assert_agrees(model.coefficients, case["coefficients"])
    assert_agrees(model.odds_ratios["ci_low"], np.exp(case["coefficients"]["ci_low"]))
    assert_agrees({each: getattr(model, each) for each in case["fit"]}, case["fit"])
    assert_agrees(model.residuals[:8], case["residuals"])
    assert_agrees(model.predict()[:8], case["predictions"])
    assert_agrees(model.fitted[:8], case["predictions"]["fit"])
    for end, rough in case["confint"].items():
        assert ((model.coefficients[end] - rough).abs() < 0.005 * model.coefficients["se"]).all()


@pytest.mark.parametrize("kind", [1, 2, 3])
def test_terms(kind):
    assert_agrees(lk.anova(CELLS, type=kind).table, R["types"][kind - 1])


def test_a_sequence_and_its_last_step():
    first, second = (lk.logistic(each, TITANIC) for each in ("survived ~ age", "survived ~ age + sex"))
    assert_agrees(lk.anova(first, second, CELLS).table[1:], R["sequence"])
    for test in (lk.lr_test(second, CELLS), lk.lr_test(CELLS, second)):
        assert_agrees([test.chi2, test.df, test.p], [R["sequence"][each][1] for each in ("chi2", "df", "p")])
    assert_agrees(lk.lr_test(CELLS).chi2, sum(R["types"][0]["chi2"]))


@pytest.mark.parametrize("scale", ["log_odds", "probability"])
def test_means_and_differences_of_differences(scale):
    assert_agrees(lk.means(CELLS, "ticket_class", by="sex", scale=scale).table, R["means"][scale])
    weights = {"sex": {"female": 1, "male": -1}, "ticket_class": {"first": 1, "third": -1}}
    assert_agrees(lk.contrast(CELLS, weights, scale=scale).table, R["gaps"][scale])


def test_other_factors_are_averaged_in_log_odds():
    assert_agrees(lk.means(CELLS, "sex", scale="probability").table, R["means"]["averaged"])


@pytest.mark.parametrize("scale", ["log_odds", "odds", "probability"])
def test_pairs(scale):
    result = lk.pairwise(CELLS, "ticket_class", by="sex", adjust="bonferroni", scale=scale)
    assert_agrees(result.table, R["pairs"][scale])


def test_tukey():
    assert_agrees(lk.pairwise(CELLS, "ticket_class", by="sex").table, R["tukey"], rtol=1e-6, atol=1e-7)


def test_slopes():
    def slopes(scale):
        return lk.slopes(
            LINES, "extraversion", by="neuroticism", at=[5, 12, 20], adjust="bonferroni", scale=scale
        )

    assert_agrees(slopes("log_odds").table, R["slopes"]["log_odds"])
    assert_agrees(slopes("odds").table["ci_low"], np.exp(R["slopes"]["log_odds"]["ci_low"]))
    assert_agrees(slopes("probability").table, R["slopes"]["probability"], rtol=1e-6)
    assert_agrees(slopes("probability").differences, R["slope_differences"], rtol=1e-6)
    assert_agrees(lk.johnson_neyman(LINES, "extraversion", by="neuroticism").bounds[0], R["bound"])


def test_diagnostics():
    assert_agrees(lk.influence(SMALL).table, R["influence"])
    assert_agrees(lk.vif(lk.logistic("survived ~ sex + ticket_class + age", TITANIC)).table, R["vif"])
    assert_agrees(lk.sensitivity(SMALL, without=[3, 19]).table["estimate_without"], R["without"])

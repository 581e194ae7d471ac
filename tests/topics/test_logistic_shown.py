import numpy as np
import pytest

import labkit as lk
from labkit.topics.diagnostics.binned import binned_residuals

TITANIC = lk.load("titanic").dropna()
SEX, ADDED, CELLS = (
    lk.logistic(f"survived ~ {terms}", TITANIC)
    for terms in ("sex", "sex + ticket_class + age", "sex * ticket_class + age")
)
RESULTS = {
    "model": lambda: CELLS,
    "lr_test": lambda: lk.lr_test(ADDED, CELLS),
    "terms": lambda: lk.anova(CELLS),
    "sequence": lambda: lk.anova(SEX, ADDED, CELLS),
    "compare": lambda: lk.compare(SEX, ADDED),
    "influence": lambda: lk.influence(ADDED),
    "vif": lambda: lk.vif(ADDED),
    "sensitivity": lambda: lk.sensitivity(ADDED, without=[0]),
    "bootstrap": lambda: lk.bootstrap(ADDED, 50, seed=1),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_nothing_speaks_of_least_squares_or_of_risk(kind):
    result = RESULTS[kind]()
    text = " ".join(map(repr, (result, lk.explain(result), lk.report(result), lk.plot(result))))
    for wrong in (
        "as likely",
        "more likely",
        "RSS",
        "normal errors",
        "residual SD",
        "predicted survived",
        "nan ",
    ):
        assert wrong not in text


@pytest.mark.parametrize(
    ("scale", "words"), [(None, "log-odds"), ("odds", "odds"), ("probability", "probability")]
)
def test_every_estimate_names_its_scale(scale, words):
    for result in (
        lk.means(CELLS, "sex", by="ticket_class", scale=scale),
        lk.pairwise(CELLS, "sex", by="ticket_class", scale=scale),
        lk.contrast(CELLS, "sex", {"female": 1, "male": -1}, scale=scale),
        lk.slopes(CELLS, "age", by="sex", scale=scale),
    ):
        assert f" {words} of survived = yes" in repr(result)
        axes = lk.plot(result).axes[0]
        for text in (lk.explain(result), lk.report(result), axes.get_xlabel() + axes.get_ylabel()):
            assert words in str(text).lower()


def test_without_an_interaction_only_odds_ratios_are_constant():
    odds, gaps = (
        lk.pairwise(ADDED, "sex", by="ticket_class", scale=each) for each in ("odds", "probability")
    )
    assert np.ptp(odds.table["estimate"]) < 1e-9 < 0.05 < np.ptp(gaps.table["estimate"])
    assert "the same at every level" in repr(odds)
    assert "the same at every level" not in repr(gaps)


def test_the_odds_ratio_is_the_cross_product_of_the_counts():
    (a, b), (c, d) = TITANIC.groupby(["sex", "survived"], observed=True).size().unstack().to_numpy()
    ratio = f"{a * d / (b * c):.3f}"
    assert f"odds of survival = yes for sex = male were {ratio} times those for female" in str(lk.report(SEX))
    assert f"\t{ratio}\t" in str(lk.apa_table(SEX))
    assert "not of probabilities" in str(lk.explain(SEX, "sex[male]"))


def test_an_interaction_is_a_ratio_of_odds_ratios():
    sentence = str(lk.report(CELLS, "sex[male]:ticket_class[third]"))
    assert "ratio of odds ratios =" in sentence
    assert "OR =" not in sentence
    assert "Model 2 against Model 1: χ²(2)" in str(lk.apa_table(lk.lr_test(ADDED, CELLS)))


def test_the_curve_is_the_models_prediction():
    model = lk.logistic("survived ~ age", TITANIC)
    (curve,) = (line for line in lk.plot(model).axes[0].lines if line.get_color() == lk.colours.MODEL)
    np.testing.assert_allclose(curve.get_ydata(), model.predict({"age": curve.get_xdata()})["fit"])


def test_binned_residuals_flag_a_missing_curve_and_not_a_right_model():
    random = np.random.default_rng(1)
    x = random.normal(size=5000)
    data = {"x": x, "y": random.logistic(size=5000) < x + x**2 - 1}
    wrong, right = (binned_residuals(lk.logistic(each, data), x, 40) for each in ("y ~ x", "y ~ x + I(x^2)"))
    assert (wrong["residual"].abs() > wrong["reach"]).sum() > 15
    assert (right["residual"].abs() > right["reach"]).sum() <= 5
    assert set(right["n"]) == {125}


@pytest.mark.parametrize(
    "kind", ["binned", "diagnostics", "leverage", "odds_ratios", "coefficients", "interaction"]
)
def test_each_picture_draws(kind):
    plot = lk.plot(CELLS, kind)
    assert plot._repr_png_()[0].startswith(b"\x89PNG")
    assert len(plot.caption) > 50

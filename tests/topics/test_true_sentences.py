"""A sentence is true of this model, or is not written. The expected figures are R's."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import labkit as lk

FAULTS = Path(__file__).parents[1] / "cases" / "faults"
GROUPS = pd.read_csv(FAULTS / "07_no_intercept.csv")
STRESS = pd.read_csv(FAULTS / "09_handmade_column.csv")
FILMS = lk.load("film_mood")


def made_up(seed=1, n=80):
    random = np.random.default_rng(seed)
    x, z = random.normal(50, 9, n), random.normal(3, 1, n)
    groups = {"a": random.choice(list("pqr"), n), "b": random.choice(list("uv"), n)}
    outcomes = {"y": x + random.normal(0, 5, n), "e": random.integers(0, 2, n)}
    return pd.DataFrame({"x": x, "z": z} | groups | outcomes)


DATA = made_up()


def test_cells_alone_are_not_called_the_interaction():
    tests = lk.anova(lk.lm("negative_post ~ film:study", FILMS))
    text = str(lk.report(tests))
    assert (
        "The term film × study (in a model without film or study) was significant, F(7, 322) = 16.55" in text
    )
    assert "interaction was" not in text
    whole = str(lk.report(lk.anova(lk.lm("negative_post ~ film * study", FILMS))))
    assert "The film × study interaction was not significant, F(3, 322) = 0.09" in whole


@pytest.mark.parametrize(("fit", "outcome"), [(lk.lm, "y"), (lk.logistic, "e")])
@pytest.mark.parametrize("terms", ["a + a:x", "x + x:a", "x:z", "a / b", "a * b + x + a:b:x"])
def test_a_product_without_its_lower_terms_is_not_called_the_interaction(fit, outcome, terms):
    model = fit(f"{outcome} ~ {terms}", made_up(n=300))
    tests = lk.anova(model, type=1)
    last = str(lk.report(tests, tests.comparisons[-1].label))
    assert "interaction was" not in last and "main effect" not in str(lk.report(tests))
    for text in (last, repr(model), repr(tests), str(lk.explain(tests)), str(lk.apa_table(model))):
        assert "not the usual test of an interaction" in " ".join(text.split())


def test_lower_terms_count_however_they_are_centred():
    model = lk.lm("y ~ x + z + center(x):center(z)", DATA)
    assert "interaction was" in str(lk.report(lk.anova(model)))


def test_group_means_with_no_intercept_are_tested_against_the_mean():
    model = lk.lm("score ~ 0 + group", GROUPS)
    for shown in (lk.report(model), repr(model), lk.apa_table(model)):
        assert "F(2, 27) = 6.32" in str(shown) and "R² = .319" in str(shown)
    explained = str(lk.explain(lk.f_test(model)))
    assert "= 6.32" in explained and "31.9%" in explained and "slope" not in explained
    assert "31.9%" in str(lk.explain(model, part="r2"))
    assert "b_3" in lk.explain(model)._repr_html_().replace("{", "")


def test_dummies_made_by_hand_hold_a_constant_too():
    model = lk.lm("score ~ 0 + a + b + c", GROUPS.join(pd.get_dummies(GROUPS["group"], dtype=int)))
    assert "F(2, 27) = 6.32" in str(lk.report(model))
    with pytest.raises(lk.LabkitError, match="no intercept"):
        lk.anova(model)


def test_with_no_constant_nothing_is_said_of_variance_or_an_empty_model():
    small, model = lk.lm("y ~ 0 + x", DATA), lk.lm("y ~ 0 + x + z", DATA)
    results = [lk.f_test(model), lk.f_test(small, model), lk.anova(small, model)]
    results.append(lk.f_test(small, lk.lm("y ~ x", DATA)))
    texts = [str(verb(each)) for each in [model, *results] for verb in (repr, lk.report, lk.explain)]
    for text in [*texts, str(lk.apa_table(model))]:
        assert not any(claim in text for claim in ("null model", "R² =", "R² change", "accounts for", "r2"))
    logistic = lk.logistic("e ~ 0 + x", DATA)
    for shown in (lk.report(logistic), lk.explain(lk.lr_test(logistic)), lk.apa_table(logistic)):
        assert "null model" not in str(shown)


def test_the_mean_alone_is_reported_as_a_t_test():
    model = lk.lm("post - pre ~ 1", pd.read_csv(FAULTS / "10_intercept_only.csv"))
    text = str(lk.report(model))
    assert "✓" in repr(lk.check_report(text, model))
    assert "differed significantly from zero, b = 2.42, 95% CI [0.85, 3.98], t(11) = 3.39, p = .006" in text


@pytest.mark.parametrize(
    "call",
    [
        lambda model: lk.slopes(model, "stress", by="support"),
        lambda model: lk.slopes(model, "stress"),
        lambda model: lk.johnson_neyman(model, "stress", by="support"),
        lambda model: lk.means(model, "stress", at={"stress": [2, 6]}),
        lambda model: lk.plot(model, "interaction"),
        lambda model: lk.plot(model, "interaction", "stress", by="support"),
        lambda model: lk.plot(model, "bands", "stress"),
        lambda model: lk.plot(model, "components"),
    ],
)
def test_a_product_made_by_hand_is_not_held_still(call):
    with pytest.raises(lk.LabkitError, match="stress:support in the formula in place of sxs"):
        call(lk.lm("mood ~ stress + support + sxs", STRESS))


def test_the_advice_gives_the_right_slopes():
    assert "holding" not in str(lk.report(lk.lm("mood ~ stress + support + sxs", STRESS)))
    slopes = lk.slopes(lk.lm("mood ~ stress + support + stress:support", STRESS), "stress", by="support")
    assert list(slopes.table["estimate"]) == pytest.approx([-0.409, 0.572, 1.553], abs=5e-4)


@pytest.mark.parametrize(("fit", "outcome"), [(lk.lm, "y"), (lk.logistic, "e")])
@pytest.mark.parametrize(
    ("make", "term"),
    [
        (lambda d: d.x**2, r"I\(x\^2\)"),
        (lambda d: ((d.x - d.x.mean()) ** 2).round(1), r"I\(x\^2\)"),
        (lambda d: ((d.x - 50) / 9 * (d.z - 3)).round(2), "x:z"),
        (lambda d: d.x * (d.b == "v"), "x:b"),
        (lambda d: np.log10(d.x), r"log\(x\)"),
    ],
)
def test_other_columns_made_by_hand_are_found(fit, outcome, make, term):
    model = fit(f"{outcome} ~ x + z + b + a + made", DATA.assign(made=make))
    with pytest.raises(lk.LabkitError, match=f"{term} in the formula in place of made"):
        lk.slopes(model, "x")
    if term != "x:b":  # a mean is averaged over b, which moves it
        assert len(lk.means(model, "a").table) == 3


@pytest.mark.parametrize("seed", range(10))
def test_ordinary_columns_are_not_taken_for_products(seed):
    data = made_up(seed, n=12 + 8 * seed)
    data["near"] = data["x"] + np.random.default_rng(seed).normal(0, 0.05, len(data))
    data["line"], data["bend"] = (
        data["a"].map(dict(zip("pqr", codes, strict=True))) for codes in ([-1, 0, 1], [1, -2, 1])
    )
    assert not lk.lm("y ~ x * z + I(x^2) + near + b + line + bend", data).design_info.handmade


def test_a_centre_that_is_not_the_mean_of_the_rows_used_is_given():
    data = DATA.assign(z=DATA["z"].where(DATA["x"] < 55))
    model, centre = lk.lm("y ~ center(x) * z", data), f"{DATA['x'].mean():.2f} (its mean before rows"
    for text in (
        lk.report(model),
        lk.explain(model),
        lk.report(lk.anova(model, type=3)),
        lk.apa_table(model),
    ):
        assert centre in str(text) and "x is at its mean" not in str(text)
    by_hand = lk.lm("y ~ x * z", data.assign(x=data["x"] - data["x"].mean()))
    np.testing.assert_allclose(model.coefficients, by_hand.coefficients)
    assert "x is at its mean" in str(lk.report(lk.lm("y ~ center(x) * z", DATA)))

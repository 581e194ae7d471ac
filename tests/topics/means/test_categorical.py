"""What must not change means, contrasts and term tests, and what they refuse."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from pytest import approx

import labkit as lk
from labkit import contrast, means

pytestmark = pytest.mark.filterwarnings("error")
FILMS = lk.load("film_mood")
MODEL = lk.lm("tension_post ~ film + study + tension_pre", FILMS)
FORMULAS = [
    "y ~ a * b * x",
    "y ~ a * b + log(x)",
    "y ~ a / b + factor(k)",
    "y ~ a * poly(x, 2) + b * factor(k)",
]


def unbalanced(rng, n=150):
    a, b = rng.choice(list("pqr"), n, p=[0.5, 0.3, 0.2]), rng.choice(list("uv"), n, p=[0.6, 0.4])
    x = rng.uniform(1, 9, n)
    y = rng.normal(size=n) + 0.3 * x * (a == "p") + (b == "u")
    return pd.DataFrame({"a": a, "b": b, "k": rng.choice([1, 2, 10], n), "x": x, "y": y})


def tables(model, types=(1, 2, 3)):
    cells = {("p", "u"): 1, ("p", "v"): -0.5, ("r", "v"): -0.5}
    return [
        means(model, "a").table,
        means(model, "a", by="b").table,
        contrast(model, "a", {"p": 1, "q": -1}, by="b").table,
        contrast(model, ["a", "b"], cells).table,
        *(lk.anova(model, type=each).table for each in types),
    ]


@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize("seed", range(3))
def test_coding_reference_and_row_order_change_nothing(formula, seed):
    rng = np.random.default_rng(seed)
    data = unbalanced(rng)
    coding = {each: str(rng.choice(["sum", "treatment"])) for each in "ab"}
    reference = {each: rng.choice(data[each]) for each in "ab"}
    other = lk.lm(formula, data.sample(frac=1, random_state=seed), coding=coding, reference=reference)
    for ours, theirs in zip(tables(lk.lm(formula, data)), tables(other), strict=True):
        assert_frame_equal(ours, theirs, rtol=1e-8, atol=1e-11)


def test_centring_changes_only_type_3():
    data = unbalanced(np.random.default_rng(5))
    raw, centred = (lk.lm(f"y ~ a * b * {x}", data) for x in ("x", "center(x)"))
    for ours, theirs in zip(tables(raw, (1, 2)), tables(centred, (1, 2)), strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-8)
    assert lk.anova(raw, type=3).table.loc["a", "f"] < 0.2 * lk.anova(centred, type=3).table.loc["a", "f"]
    assert "a is tested where x = 0" in repr(lk.anova(raw, type=3))


@pytest.mark.parametrize("kind", [1, 2])
@pytest.mark.parametrize("formula", FORMULAS)
def test_each_row_compares_the_two_models_that_it_names(formula, kind):
    data = unbalanced(np.random.default_rng(1))
    tests = lk.anova(lk.lm(formula, data), type=kind)
    for each in tests.comparisons:
        reduced, full = (lk.lm(formula, data) for formula in (each.formula(), each.formula(each.term)))
        assert tests.table.loc[each.label, "ss"] == approx(reduced.rss - full.rss)


def test_forty_factors_need_no_full_grid():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(
        {f"f{i}": rng.choice(list("abc"), 300) for i in range(40)} | {"y": rng.normal(size=300)}
    )
    model = lk.lm("y ~ .", data, coding=dict.fromkeys(data.columns[:40], "sum"))
    b = model.coefficients["estimate"]
    assert means(model, "f7").table.loc["a", "estimate"] == approx(b["Intercept"] + b["f7[a]"])
    with pytest.raises(lk.LabkitError, match="the limit is 5,000"):
        means(model, list(data.columns[:40]))


def test_a_comparison_in_the_formula_is_a_factor():
    table = means(lk.lm("tension_post ~ I(neuroticism > 10)", FILMS), "I(neuroticism > 10)").table
    assert list(table["estimate"]) == approx(
        list(FILMS.groupby(FILMS["neuroticism"] > 10)["tension_post"].mean())
    )


def test_orthogonality():
    first = {"sad": 0.5, "horror": 0.5, "comedy": -1}
    assert contrast(MODEL, "film", {"a": first, "b": {"sad": 1, "horror": -1}}).orthogonal
    overlapping = contrast(MODEL, "film", {"a": first, "b": {"sad": 1, "nature": -1}})
    assert not overlapping.orthogonal and "not orthogonal" in repr(lk.explain(overlapping))
    balanced = lk.lm("rating ~ instruction", lk.load("expectancy"))
    weights = {"a": {"control": 2, "good": -1, "scientific": -1}, "b": {"good": 1, "scientific": -1}}
    assert "correlated" not in repr(lk.explain(contrast(balanced, "instruction", weights)))


CROSSED = {("sad", "flat"): 1, ("sad", "maps"): -1, ("comedy", "flat"): -1, ("comedy", "maps"): 1}
PENGUINS = lk.lm("body_mass ~ species * island", lk.load("penguins"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: contrast(MODEL, "film", [1, -1, 0, 0]), "with its level's name"),
        (lambda: contrast(MODEL, "film", {"a": [1, -1, 0, 0]}), "its own dictionary"),
        (lambda: contrast(MODEL, "film", {"sadd": 1, "comedy": -1}), "Did you mean 'sad'"),
        (lambda: contrast(MODEL, "film", {"sad": 0}), "all 0"),
        (lambda: contrast(MODEL, "film", {"sad": 1, "horror": 1, "comedy": -1}), "add up to 1, and"),
        (
            lambda: contrast(MODEL, "film", {"sad": 0.33, "horror": 0.33, "nature": 0.33, "comedy": -1}),
            "1/3 in",
        ),
        (lambda: contrast(MODEL, "film", {"sad": "1", "comedy": -1}), "must be a number"),
        (lambda: contrast(MODEL, "film", {"sad": np.nan, "comedy": -1}), "must be a number"),
        (lambda: contrast(MODEL, "film"), "Give each weight with its level's name"),
        (lambda: contrast(MODEL, ["film", "study"], {"sad": 1, "comedy": -1}), "one level of film"),
        (lambda: contrast(MODEL, ["film", "study"], CROSSED), "needs the interaction"),
        (lambda: means(MODEL, "flim"), "Did you mean 'film'"),
        (lambda: means(MODEL, "sad"), "a level of 'film'"),
        (lambda: means(MODEL, "film:study"), "['film', 'study']"),
        (lambda: means(MODEL, []), "Name a predictor"),
        (lambda: means(MODEL, "tension_pre"), "factor(tension_pre)"),
        (lambda: means(MODEL, "film", by="film"), "named twice"),
        (lambda: means(MODEL, "film", at={"tension_pre": "high"}), "must give it numbers"),
        (lambda: means(FILMS, "film"), "needs a fitted model"),
        (lambda: lk.anova(MODEL, type="III"), "1, 2 or 3"),
        (lambda: lk.anova(MODEL, 3), "type=2"),
        (lambda: lk.anova(MODEL, typ=3), "Did you mean type="),
        (lambda: lk.anova(MODEL, MODEL, type=3), "leave it out"),
        (lambda: lk.anova(PENGUINS, type=3), "no rows have"),
        (lambda: lk.anova(lk.lm("tension_post ~ 1", FILMS)), "no terms"),
        (lambda: lk.anova(lk.lm("tension_post ~ 0 + film", FILMS)), "no intercept"),
        (lambda: lk.anova(lk.lm("tension_post ~ neuroticism:(energy_pre + film)", FILMS)), "Add neuroticism"),
        (lambda: lk.report(lk.anova(MODEL), "flim"), "Did you mean 'film'"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(lk.LabkitError) as refusal:
        call()
    assert message in str(refusal.value)

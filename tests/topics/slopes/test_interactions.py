"""Properties of comparisons, slopes and bounds, and what they refuse."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import labkit as lk
from labkit.topics.contrasts.multiplicity import critical_value, tukey_p
from labkit.topics.slopes.johnson_neyman import crossings

pytestmark = pytest.mark.filterwarnings("error")


def sample(seed, n=90):
    random = np.random.default_rng(seed)
    data = pd.DataFrame({"x": random.uniform(1, 9, n), "z": random.normal(20, 3, n)})
    data["a"], data["b"] = random.choice(list("pqr"), n), random.choice(list("uv"), n)
    data["y"] = data["x"] * (data["z"] - 19) / 5 + (data["a"] == "p") * data["x"] + random.normal(size=n)
    return data


def answers(model):
    slopes = lk.slopes(model, "x", by="a", adjust="holm")
    pairs = lk.pairwise(model, "a", by="b", adjust="holm", family="all")
    results = [
        slopes.table,
        slopes.differences,
        pairs.table,
        pairs.joint,
        lk.slopes(model, "x", by="z").table,
        lk.means(model, "a", by="x").table,
        lk.contrast(model, {"a": {"p": 1, "r": -1}, "b": {"u": 1, "v": -1}}).table,
        lk.johnson_neyman(model, "x", by="z").bounds,
    ]
    return np.concatenate([np.ravel(each) for each in results])


@pytest.mark.parametrize("seed", range(3))
def test_nothing_depends_on_coding_reference_centring_or_row_order(seed):
    data, formula = sample(seed), "y ~ {x} * {z} + {x} * a + a * b"
    plain = formula.format(x="x", z="z")
    expected = answers(lk.lm(plain, data))
    for model in (
        lk.lm(plain, data, coding={"a": "sum", "b": "sum"}),
        lk.lm(plain, data.sample(frac=1, random_state=seed), reference={"a": "r", "b": "v"}),
        lk.lm(formula.format(x="center(x)", z="scale(z)"), data, coding={"a": "sum"}),
        lk.lm(formula.format(x="I(2 * x - 7)", z="I((z - 1000) / 3)"), data),
    ):
        assert answers(model) == approx(expected, rel=1e-7, abs=1e-12)


@pytest.mark.parametrize(
    "term",
    [
        "sqrt(x)",
        "exp(x / 4)",
        "log2(x)",
        "log(x, base = 3)",
        "I(1 / x)",
        "abs(x - 5)",
        "I(x^z / 1e20)",
        "I(-x * x * z)",
    ]
    + ["poly(x, 3, raw = TRUE)", "poly(log(x), 2)", "x:log10(x)", "I(scale(x)^2)", "x * I(x > 5)"],
)
def test_a_slope_is_the_steepness_of_the_predictions(term):
    model = lk.lm(f"y ~ ({term}) * b + z", sample(0))
    low, high = model.predict({"x": [6 - 1e-5, 6 + 1e-5], "z": [21, 21], "b": ["v", "v"]})["fit"]
    slope = lk.slopes(model, "x", by="b", at={"x": 6, "z": 21}).table.loc["v", "estimate"]
    assert slope == approx((high - low) / 2e-5, rel=1e-5, abs=1e-9)


@pytest.mark.parametrize("variable", ["scale(x)", "log(x)"])
def test_a_slope_per_unit_of_a_transform_is_its_coefficient(variable):
    model = lk.lm(f"y ~ {variable} * a", sample(1))
    assert list(lk.slopes(model, variable, by="a").table.loc["p"]) == approx(
        list(model.coefficients.loc[variable])
    )


def test_p_is_05_at_each_bound_and_values_outside_the_data_are_marked():
    model = lk.lm("y ~ x * z", sample(2))
    z, bounds = sample(2)["z"], lk.johnson_neyman(model, "x", by="z").bounds
    result = lk.slopes(model, "x", by="z", at=[*bounds, 99])
    assert list(result.table["p"][:2]) == approx([0.05, 0.05]) and bounds[0] < bounds[1]
    assert list(result.outside) == [not z.min() <= each <= z.max() for each in (*bounds, 99)]


def test_none_one_or_two_crossings():
    assert (crossings(1, 0, 1), crossings(0, 2, -1), crossings(-1, 1, 2)) == ([], [0.5], [-1, 2])


def test_tukey_with_infinite_df_and_far_in_the_tail():
    assert critical_value("tukey", 3, 3, np.inf) * np.sqrt(2) == approx(3.314493, abs=1e-6)  # R's qtukey
    t = np.array([6.0, 7.0, 30.0])
    p = 2 * stats.t.sf(t, 300)
    adjusted = tukey_p(t, p, 4, 300)
    assert (p < adjusted).all() and (adjusted <= 6 * p * (1 + 1e-12)).all()


DATA = sample(0)
MODEL = lk.lm("y ~ x * z + a * b", DATA)
MANY = pd.DataFrame({"y": np.sin(np.arange(120)), "g": [f"g{i % 40}" for i in range(120)]})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lk.pairwise(MODEL, "a", adjust="bonferoni"), "Did you mean 'bonferroni'"),
        (lambda: lk.pairwise(MODEL, "a", family="each"), 'family can be "by"'),
        (lambda: lk.pairwise(MODEL, "a", "b"), "The call looks like this"),
        (lambda: lk.pairwise(MODEL, "x"), "lk.slopes"),
        (lambda: lk.pairwise(MODEL, "a", at={"a": "p"}), "two levels"),
        (lambda: lk.pairwise(lk.lm("y ~ g", MANY), "g"), "limit for Tukey"),
        (lambda: lk.contrast(MODEL, "a", {"p": 1, "q": -1}, adjust="tukey"), "use lk.pairwise"),
        (lambda: lk.contrast(MODEL, {"p": 1, "q": -1}), "Name the factor"),
        (lambda: lk.contrast(MODEL, {"a": {"p": 1}, "b": {"u": 1}}), "add up to 1"),
        (lambda: lk.slopes(MODEL, "a", by="x"), "holds groups"),
        (lambda: lk.slopes(MODEL, "x").differences, "only one slope"),
        (
            lambda: lk.slopes(lk.lm("y ~ x * log(z)", DATA.assign(z=np.exp(DATA["z"]))), "x", by="z"),
            "quartiles",
        ),
        (lambda: lk.slopes(lk.lm("y ~ abs(x - 5)", DATA), "x", at={"x": 5}), "no slope"),
        (lambda: lk.johnson_neyman(MODEL, "x", by="a"), "holds groups"),
        (lambda: lk.johnson_neyman(MODEL, "x", by="z", at={"z": 3}), "leave it out"),
        (lambda: lk.johnson_neyman(lk.lm("y ~ x + z", DATA), "x", by="z"), "does not depend"),
        (lambda: lk.johnson_neyman(lk.lm("y ~ x * log(z)", DATA), "x", by="z"), "straight line"),
        (lambda: lk.johnson_neyman(lk.lm("y ~ x * poly(z, 2)", DATA), "x", by="z"), "straight line"),
        (lambda: lk.adjust_p([0.2, 1.5]), "between 0 and 1"),
        (lambda: lk.adjust_p(0.2), "one list"),
        (lambda: lk.adjust_p([0.2], "tukey"), "use lk.pairwise"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(lk.LabkitError, match=message):
        call()

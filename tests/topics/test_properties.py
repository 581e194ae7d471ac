"""What must hold on any data."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import labkit as lk

REDUCED, FULL = "y ~ a + g", "y ~ a * g + b"


@pytest.fixture(params=range(12))
def data(request):
    random = np.random.default_rng(request.param)
    n = random.integers(15, 200)
    a, other, noise = random.normal(size=(3, n))
    g = random.permutation(np.resize(["p", "q", "r"], n))
    return pd.DataFrame({"a": a, "b": a + other, "g": g, "y": 5 + random.normal() * a + (g == "q") + noise})


def f_of(data, **options):
    return lk.f_test(lk.lm(REDUCED, data), lk.lm(FULL, data, **options)).f


def test_f_is_t_squared_for_one_coefficient(data):
    full = lk.lm("y ~ a + g + b", data)
    test, row = lk.f_test(lk.lm(REDUCED, data), full), full.coefficients.loc["b"]
    assert (test.f, test.p) == approx((row["statistic"] ** 2, row["p"]), rel=1e-8)


@pytest.mark.parametrize("unit", [1e-12, -3, 1e12])
def test_f_ignores_units(data, unit):
    rescaled = data.assign(y=(data["y"] + 100) * unit, a=(data["a"] - 1000) / unit, b=data["b"] * unit)
    assert f_of(rescaled) == approx(f_of(data), rel=1e-8)


def test_f_ignores_row_order_and_coding(data):
    assert f_of(data.sample(frac=1, random_state=0)) == approx(f_of(data), rel=1e-9)
    assert f_of(data, coding={"g": "sum"}, reference={"g": "q"}) == approx(f_of(data), rel=1e-9)


def test_sums_of_squares_add_up(data):
    models = [lk.lm(formula, data) for formula in ("y ~ 1", "y ~ a", REDUCED, FULL)]
    full, table = models[-1], lk.anova(*models).table
    total = ((data["y"] - data["y"].mean()) ** 2).sum()
    assert (full.tss, full.rss) == approx((total, (full.residuals**2).sum()))
    assert ((full.fitted - data["y"].mean()) ** 2).sum() + full.rss == approx(total)
    assert table["ss"].sum() + full.rss == approx(total)
    assert table["r2_change"].sum() == approx(full.r2)
    assert lk.f_test(full).f == approx(lk.f_test(models[0], full).f)

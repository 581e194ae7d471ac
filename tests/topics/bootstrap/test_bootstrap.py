import tracemalloc

import numpy as np
import pandas as pd
import pytest

import labkit as lk
from labkit.page import progress_bar as progress
from labkit.topics.bootstrap import bootstrap as module
from labkit.topics.bootstrap import resampling
from labkit.topics.bootstrap.bootstrap import bootstrap
from tests.reference import assert_agrees, reference

R = reference("bootstrap")


@pytest.fixture(scope="module")
def model():
    return lk.lm("conformity ~ authoritarianism * partner_status", lk.load("conformity"))


def groups(**sizes):
    labels = np.repeat(list(sizes), list(sizes.values()))
    x, error = np.random.default_rng(1).standard_normal((2, len(labels)))
    return pd.DataFrame({"g": labels, "x": x, "y": 100 * pd.factorize(labels)[0] + x + error})


def picks(n, draws, seed):
    random = np.random.default_rng(seed)
    return [random.integers(n, size=n) for _ in range(draws)]


@pytest.mark.parametrize("method", ["percentile", "bca"])
def test_the_same_resamples_give_rs_intervals(model, method, monkeypatch):
    counts = np.array([list(row) for row in R["counts"]], dtype=float)
    monkeypatch.setattr(module, "resamples", lambda *_: [counts])
    result = bootstrap(model, draws=len(counts), method=method)
    assert_agrees(result.draws.head(20), R["first_draws"])
    assert_agrees(result.table["se"], [each["se"] for each in R["intervals"]])
    assert_agrees(result.table[["ci_low", "ci_high"]], [each[method] for each in R["intervals"]])
    if method == "bca":  # boot.ci gives the ranks of its ends, to two decimals
        ranks = result.percentiles[["low", "high"]] * (len(counts) + 1)
        assert_agrees(ranks, [each["boot_ranks"] for each in R["intervals"]], atol=0.00501)


@pytest.mark.parametrize("most_products", [0, 10**6])
def test_the_draws_are_those_of_a_plain_loop(most_products, monkeypatch):
    monkeypatch.setattr(resampling, "_MOST_PRODUCTS", most_products)
    model = lk.lm("depression_post ~ hardship + education", lk.load("job_search"))
    x, y = model.design.to_numpy(), model.y.to_numpy()
    expected = [np.linalg.lstsq(x[rows], y[rows])[0] for rows in picks(model.n, 150, seed=3)]
    assert_agrees(bootstrap(model, draws=150, seed=3).draws, expected, atol=1e-12)


@pytest.mark.parametrize(
    ("sizes", "coding", "affected"),
    [
        ({"a": 15, "b": 15, "c": 2}, "treatment", ["g[c]"]),
        ({"a": 2, "b": 15, "c": 15}, "treatment", ["Intercept", "g[b]", "g[c]"]),
        ({"a": 15, "b": 2, "c": 15}, "sum", ["Intercept", "g[a]", "g[b]"]),
    ],
)
def test_a_lost_level_costs_only_the_coefficients_that_need_it(sizes, coding, affected):
    data = groups(**sizes)
    result = bootstrap(lk.lm("y ~ g + x", data, coding={"g": coding}), draws=200, seed=1)
    samples = [data.iloc[rows] for rows in picks(len(data), 200, seed=1)]
    lacking = [draw for draw, sample in enumerate(samples) if sample["g"].nunique() < 3]
    assert len(lacking) > 10
    assert result.lost.to_dict() == {each: len(lacking) * (each in affected) for each in result.draws}
    assert (result.draws - result.table["estimate"]).abs().max().max() < 5  # the groups are 100 apart
    slope = lk.lm("y ~ g + x", samples[lacking[0]]).coefficients.at["x", "estimate"]
    assert result.draws.at[lacking[0], "x"] == pytest.approx(slope)
    assert f"{len(lacking)} of the 200 resamples" in repr(result)


@pytest.mark.parametrize("method", ["percentile", "bca"])
def test_a_group_of_one_gets_no_interval(method):
    result = bootstrap(lk.lm("y ~ g + x", groups(a=15, b=15, c=1)), draws=200, seed=1, method=method)
    assert list(result.table.dropna().index) == ["Intercept", "g[b]", "x"]
    assert "no interval for g[c]" in repr(result)


def test_an_aliased_column_is_missing_and_spoils_nothing():
    data = groups(a=20)
    result = bootstrap(lk.lm("y ~ x + I(2 * x)", data), draws=100, seed=1)
    assert_agrees(result.table.iloc[:2], bootstrap(lk.lm("y ~ x", data), draws=100, seed=1).table.to_numpy())
    assert result.table.iloc[2].isna().all()
    assert result.incomplete == 0


def test_a_huge_offset_does_not_change_a_slope():
    data = groups(a=30)
    near, far = (bootstrap(lk.lm(f"y ~ {x}", data), 100, 1, "bca").table.iloc[1] for x in ("x", "I(x + 1e7)"))
    assert_agrees(far, near.to_numpy(), rtol=1e-6)


def test_a_run_with_no_seed_shows_one_that_repeats_it(model):
    first = bootstrap(model, draws=50)
    assert f"seed={first.seed}" in repr(first)
    assert first.draws.equals(bootstrap(model, draws=50, seed=first.seed).draws)
    assert not first.draws.equals(bootstrap(model, draws=50, seed=first.seed + 1).draws)


def test_memory_does_not_grow_with_draws_times_rows():
    model = lk.lm("y ~ x", groups(a=5000))
    tracemalloc.start()
    bootstrap(model, draws=1000, seed=1, method="bca")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.15 * 1000 * 5000 * 8


def test_only_a_slow_run_shows_progress(model, monkeypatch, capsys):
    for seconds_a_step, last_line in ((0, ""), (2, f"[{'#' * 30}] 5,000 of 5,000 resamples\n")):
        clock = iter(seconds_a_step * np.arange(100))
        monkeypatch.setattr(progress, "monotonic", clock.__next__)
        bootstrap(model, draws=5000, seed=1)
        assert capsys.readouterr().out.split("\r")[-1] == last_line


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"draws": 10**9}, "from 10 to 1,000,000"),
        ({"draws": 20.5}, "whole number"),
        ({"seed": -1}, "seed must be"),
        ({"method": "percentil"}, "Did you mean 'percentile'"),
        ({"level": 95}, "level=0.95"),
        ({"level": 0.05}, "level=0.95"),
        ({"R": 100}, "no argument called R"),
    ],
)
def test_slips_are_answered(model, options, message):
    with pytest.raises(lk.LabkitError, match=message):
        bootstrap(model, **options)


def test_a_large_model_has_a_lower_limit():
    with pytest.raises(lk.LabkitError, match="the limit is 500,000 draws"):
        bootstrap(lk.lm("y ~ g", groups(**{f"group {each}": 5 for each in range(40)})), draws=600_000)

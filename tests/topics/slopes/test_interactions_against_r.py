"""Comparisons, corrections, slopes and bounds against emmeans and car."""

import numpy as np
import pandas as pd
import pytest

import labkit as lk
from tests.reference import assert_agrees, data_set, reference

R = reference("interactions")
pytestmark = pytest.mark.filterwarnings("error")


def cases(topic):
    return pytest.mark.parametrize(
        "case", R[topic], ids=lambda case: case["formula"] + case.get("adjust", "")
    )


def fitted(case):
    return lk.lm(case["formula"], data_set(case["set"]))


def assert_agrees_with_tukey(table, from_r):
    """R's ptukey is good to about 1e-8 absolute, and its qtukey stops searching at about four digits."""
    assert_agrees(table, {column: from_r[column] for column in ("estimate", "se", "statistic")})
    assert_agrees(table["p"], from_r["p"], atol=1e-8)
    width = np.array(from_r["ci_high"], dtype=float) - np.array(from_r["ci_low"], dtype=float)
    assert_agrees(table["ci_high"] - table["ci_low"], width, rtol=1e-6)


@cases("pairwise")
def test_pairwise(case):
    options = {key: case[key] for key in ("by", "at", "adjust", "family")}
    result = lk.pairwise(fitted(case), case["factor"], **options)
    is_tukey = result.correction.is_made and result.correction.method == "tukey"
    if is_tukey:
        assert_agrees_with_tukey(result.table, case["table"])
    else:  # R's 1 - (1 - p)^m for Šidák's method has an absolute rounding error
        assert_agrees(result.table, case["table"], atol=1e-15 * (result.correction.method == "sidak"))
    assert_agrees(result.joint, case["joint"])


def test_empty_cells():
    model = lk.lm("body_mass ~ species * island", lk.load("penguins"))
    result = lk.pairwise(model, "island", by="species")
    assert_agrees_with_tukey(result.table, R["empty_cells"])
    assert list(result.joint["df_num"]) == [2, 0, 0]
    assert "not estimable" in repr(result)


def test_only_estimable_comparisons_count():
    model = lk.lm("body_mass ~ species * island", lk.load("penguins"))
    raw = lk.pairwise(model, "species", by="island", adjust="none").table["p"]
    together = lk.pairwise(model, "species", by="island", adjust="bonferroni", family="all").table["p"]
    assert raw.count() == 2
    assert_agrees(together, np.minimum(2 * raw, 1))
    assert_agrees(lk.pairwise(model, "species", by="island").table["p"], raw)


def test_difference_of_differences():
    model = lk.lm("conformity ~ partner_status * auth_group", lk.load("conformity"))
    weights = {"partner_status": {"high": -1, "low": 1}, "auth_group": {"low": 1, "high": -1}}
    assert_agrees(lk.contrast(model, weights).table, R["crossed"])


@pytest.mark.parametrize(("family", "adjust"), [("by", "holm"), ("all", "bonferroni")])
def test_adjusted_contrasts(family, adjust):
    model = lk.lm("tension_post ~ film * study", lk.load("film_mood"))
    weights = {"a": {"comedy": -1, "horror": 0.5, "sad": 0.5}, "b": {"horror": -1, "sad": 1}}
    result = lk.contrast(model, "film", weights, by="study", adjust=adjust, family=family)
    assert_agrees(result.table, R["planned"][family])


@cases("slopes")
def test_slopes(case):
    def slopes(**options):
        return lk.slopes(fitted(case), case["x"], by=case["by"], at=case["at"], **options)

    assert_agrees(slopes().table, case["table"])
    assert_agrees(slopes(adjust="none").differences, case["differences"])
    if slopes().is_one_test:
        assert_agrees(slopes().differences, case["differences"])
    else:
        assert_agrees_with_tukey(slopes().differences, case["tukey"])


@cases("bounds")
def test_johnson_neyman(case):
    result = lk.johnson_neyman(fitted(case), case["x"], by=case["by"])
    assert_agrees(result.bounds, case["bounds"])
    assert result.table.query("slope != 'not significant'")["cases"].sum() == case["significant"]
    assert result.table["share"].sum() == pytest.approx(1)


@pytest.mark.parametrize("method", ["holm", "bonferroni"])
def test_adjust_p(method):
    assert_agrees(lk.adjust_p(R["p"]["given"], method), R["p"][method])
    assert list(lk.adjust_p(pd.Series({"a": 0.2, "b": 0.01}), method).index) == ["a", "b"]

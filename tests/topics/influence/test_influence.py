import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import labkit as lk
from labkit.topics.influence.influence import influence
from labkit.topics.influence.sensitivity import sensitivity
from tests.reference import assert_agrees, reference

R = reference("diagnostics")


def fit(case):
    return lk.lm(case["formula"], lk.load(case["set"]), coding=case["coding"])


def anscombe(which):
    return lk.lm("y ~ x", lk.load("anscombe").query("dataset == @which"))


def noise(n, seed=1):
    return pd.DataFrame(np.random.default_rng(seed).standard_normal((n, 3)), columns=["y", "x", "z"])


@pytest.fixture(scope="module")
def weights():
    return lk.lm("reported_weight ~ weight * sex", lk.load("self_report"))


@pytest.mark.parametrize("case", R["influence"], ids=lambda case: case["formula"])
def test_influence_agrees_with_r(case):
    result = influence(fit(case))
    assert list(result.table) == list(case["table"])
    assert_agrees(result.table.loc[case["label"]], case["table"], atol=1e-13)
    assert result.flags.sum().tolist() == case["counts"]
    assert sorted(result.flagged.index) == sorted(case["flagged"])
    assert result.flagged.index[0] == case["flagged"][0]


@pytest.mark.parametrize("seed", range(5))
def test_the_formulas_agree_with_really_dropping_the_labelled_row(seed):
    data = noise(15, seed).set_axis(list("onmlkjihgfedcba"))
    data.iloc[[0, 4], 1] = np.nan
    model = lk.lm("y ~ x * z", data)
    result = influence(model)
    label = result.table["cooks_d"].idxmax()
    without = lk.lm("y ~ x * z", data.drop(label))
    moved = model.fitted - without.predict(data.dropna())["fit"]
    assert result.table.at[label, "cooks_d"] == pytest.approx((moved**2).sum() / (4 * model.sigma**2))
    assert result.table["leverage"].sum() == pytest.approx(4)


def test_a_leverage_of_one_is_explained():
    result = influence(anscombe("IV"))
    assert_agrees(result.table, R["fourth"], atol=1e-13)
    assert result.flagged.index[0] == 40
    assert result.table.loc[40].dropna().to_dict() == {"leverage": 1}
    assert "The leverage is 1 for row 40" in repr(result)


def test_a_missing_value_code_is_not_mistaken_for_a_leverage_of_one():
    data = noise(20)
    data.loc[3, "x"] = 999_999
    without = lk.lm("y ~ x", data.drop(3))
    fit, _, high = without.predict(data.loc[[3]], "prediction").iloc[0]
    t = (data.at[3, "y"] - fit) / ((high - fit) / stats.t.ppf(0.975, 17))
    assert influence(lk.lm("y ~ x", data)).table.at[3, "studentized"] == pytest.approx(t, rel=1e-6)


def test_an_outlier_from_an_exact_line_is_infinitely_far_out():
    result = influence(lk.lm("y ~ x", pd.DataFrame({"x": range(6), "y": [0, 1, 2, 9, 4, 5]})))
    assert result.table.at[3, "studentized"] == np.inf
    assert "infinite for row 3" in repr(result)


def test_shared_labels_cannot_drop_the_wrong_person():
    data = pd.concat([noise(10, 1), noise(12, 2)])
    data.iloc[13, 0] = 30
    model = lk.lm("y ~ x", data)
    result = influence(model)
    assert result.flagged.index[0] == "3 (2 of 2)"
    assert 11 in result.table.index
    assert "reset_index" in repr(result)
    with pytest.raises(KeyError):
        data.drop(result.flagged.index[0])
    with pytest.raises(lk.LabkitError, match="More than one row is labelled 3"):
        sensitivity(model, without=3)
    refitted = sensitivity(model, without="3 (2 of 2)").refitted
    assert refitted.rss == pytest.approx(lk.lm("y ~ x", data[data["y"] < 30]).rss)
    assert 3 not in influence(refitted).table.index


def test_influence_builds_no_square_matrix():
    model = lk.lm("y ~ x + z", noise(20_000))
    tracemalloc.start()
    influence(model)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * model.design_info.matrix.nbytes


def test_sensitivity_agrees_with_r_however_the_rows_are_given(weights):
    data = lk.load("self_report")
    for rows in (
        [11, 20],
        (20, 11, 11),
        np.array([11, 20]),
        data.loc[[11, 20]],
        data.index.to_series().isin([11, 20]),
    ):
        assert_agrees(sensitivity(weights, without=rows).table, R["without"])
    assert sensitivity(weights, without=11).crossed == ["sex[male]", "weight:sex[male]"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([11, 999], "no row labelled 999"),
        ("11", "no row labelled '11'"),
        ([11, 46], "already leaves out row 46"),
        ([], "names no rows"),
        ([True, False], "takes row labels"),
        ([[11]], "takes row labels"),
        (pd.Series([0.3]), "add .index"),
    ],
)
def test_sensitivity_names_labels_that_it_cannot_use(weights, rows, message):
    with pytest.raises(lk.LabkitError, match=message):
        sensitivity(weights, without=rows)


@pytest.mark.parametrize(
    "index",
    [
        pd.MultiIndex.from_product([["a", "b"], range(5)]),
        pd.date_range("2020-01-01", periods=10),
        list("abcdefghij"),
    ],
)
def test_any_kind_of_label_finds_its_row(index):
    model = lk.lm("y ~ x", noise(10).set_axis(index))
    label = influence(model).table.index[2]
    assert sensitivity(model, without=label).refitted.rss == pytest.approx(
        lk.lm("y ~ x", noise(10).drop(2)).rss
    )


def test_coefficients_that_change_their_meaning_are_not_compared():
    data = lk.load("reading")
    result = sensitivity(lk.lm("post1 ~ method + pre1", data), without=data["method"] == "basal")
    assert list(result.table["change"].dropna().index) == ["pre1"]
    assert "same meaning" in repr(result)
    with pytest.raises(lk.LabkitError, match="Without row 40, the model cannot be fitted"):
        sensitivity(anscombe("IV"), without=40)

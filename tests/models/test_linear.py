import numpy as np
import pytest

import labkit as lk
from tests.reference import assert_agrees, data_set, reference

R = reference("linear")


def formula_of(case):
    return case["formula"]


@pytest.mark.parametrize("case", R["fits"], ids=formula_of)
def test_fit_agrees_with_r(case):
    model = lk.lm(case["formula"], data_set(case["set"]), coding=case["coding"], reference=case["reference"])
    assert list(model.coefficients.index) == list(model.design.columns) == case["names"]
    assert_agrees(model.coefficients, case["coefficients"])
    assert_agrees({key: getattr(model, key) for key in case["summary"]}, case["summary"])
    first = {"label": model.fitted.index[:6], "fitted": model.fitted[:6], "residuals": model.residuals[:6]}
    assert_agrees(first, case["first_rows"])
    if case["overall"]:
        test = lk.f_test(model)
        assert_agrees({key: getattr(test, key) for key in case["overall"]}, case["overall"])
        assert f"F({test.df_num}, {test.df_den}) = {case['overall']['f']:.2f}" in repr(model)
    assert "<table" in model._repr_html_()


@pytest.mark.parametrize("interval", ["confidence", "prediction"])
@pytest.mark.parametrize("case", R["predictions"], ids=formula_of)
def test_prediction_agrees_with_r(case, interval):
    model = lk.lm(case["formula"], data_set(case["set"]), coding=case["coding"])
    assert_agrees(model.predict(case["new"], interval=interval), case[interval])


@pytest.mark.parametrize("case", R["fits"], ids=formula_of)
def test_predicting_the_fitted_rows_gives_the_fitted_values(case):
    model = lk.lm(case["formula"], data_set(case["set"]), coding=case["coding"], reference=case["reference"])
    assert model.predict().index.equals(model.fitted.index)
    np.testing.assert_allclose(model.predict()["fit"], model.fitted, rtol=1e-9)


def test_a_cell_that_no_row_has_is_not_predicted():
    model = lk.lm("body_mass ~ species * island", lk.load("penguins"))
    with pytest.raises(lk.LabkitError, match="cannot predict"):
        model.predict({"species": "Gentoo", "island": "Dream"})


def test_p_is_never_zero():
    assert (lk.lm("health ~ age", lk.load("big_five")).coefficients["p"] > 0).all()


def test_display_gives_the_rows_and_the_reference_level():
    shown = repr(lk.lm("y ~ wna + vna + g", data_set("awkward")))
    assert "18 rows used; 6 dropped for missing values (wna 3, vna 3)" in shown
    assert "The reference level of g is ctl" in shown


def test_a_model_is_untouched_by_later_edits():
    data = data_set("awkward")
    model = lk.lm("y ~ x + z", data)
    before = repr(model), model.predict(), model.residuals
    data.loc[0, ["x", "y", "z"]] = 99
    for handed_out in (model.design, model.y):
        handed_out.iloc[0] = 99
    assert repr(model) == before[0]
    assert model.predict().equals(before[1]) and model.residuals.equals(before[2])


@pytest.mark.parametrize(
    ("formula", "note"),
    [
        ("y ~ x:g", "Each level of g has its own coefficient"),
        ("y ~ g:h", "Each level of g has its own coefficient"),
        ("y ~ 0 + g", "Each level of g has its own coefficient"),
        ("y ~ x + x:g", "reference level of g is ctl."),
        ("y ~ 0 + g * h", "reference level of g is ctl, in the terms that leave a level out"),
    ],
)
def test_a_reference_level_is_claimed_only_where_there_is_one(formula, note):
    assert note in repr(lk.lm(formula, data_set("awkward")))
